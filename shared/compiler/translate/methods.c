// Entering and leaving methods: the graph's own, at its start or at a loop, and those that are inlined.
#include "compiler/translate/translate.h"

#include "compiler/translate/translator.h"

const Flow *flow_of(Translator *tr, Method *method) {
    for (const Flow *flow = tr->flows; flow; flow = flow->next) {
        if (flow->method == method) return flow;
    }
    Flow *flow = flow_analyze(tr->graph->arena, method);
    if (!flow) return NULL;
    adopt_predictions(method);
    flow->next = tr->flows;
    return tr->flows = flow;
}

static void note_inlined(Graph *graph, Method *method) {
    VECTOR_EACH (known, &graph->inlined) {
        if (*known == method) return;
    }
    VECTOR_PUSH(graph->arena, &graph->inlined, method);
}

static void scope_start(Translator *tr, Scope *scope, Method *method) {
    Arena *arena = tr->graph->arena;
    scope->method = method;
    scope->flow = flow_of(tr, method);
    scope->code = method->info->code;
    scope->profile = profile_for_compiler(arena, method);
    scope->top = scope->top_before = frame_first_operand(method);
    scope->slots = ARENA_ARRAY(arena, Node *, scope->top + method->info->max_stack);
    scope->arrivals = ARENA_ARRAY(arena, Path *, scope->flow->block_count);
    note_inlined(tr->graph, method);
    tr->scope = scope;
}

static void lock_method(Translator *tr) {
    Scope *scope = tr->scope;
    Method *method = scope->method;
    Node *object =
        method->access & ACC_STATIC ? emit_mirror(&tr->s, graph_metadata(tr->graph, method->holder)) : scope->slots[0];
    scope->slots[frame_lock_slot(method)] = object;
    add_throwing(tr, NODE(tr->graph, IR_MONITOR_ENTER, IR_VOID, object), state_before(tr));
}

static void translate_body(Translator *tr, Node *const *arguments) {
    Scope *scope = tr->scope;
    for (uint32_t i = 0, slot = 0; i < scope->method->shape->length; i++) {
        scope->slots[slot] = arguments[i];
        slot += type_slots((BasicType)scope->method->shape->text[i]);
    }
    if (!(scope->method->access & ACC_STATIC)) scope->receiver = arguments[0];
    if (scope->method->access & ACC_SYNCHRONIZED) lock_method(tr);
    jump_to(tr, 0);
    translate_scope(tr);
}

void translate_inlined(Translator *tr, Method *method, Node *const *arguments, float frequency, Path **returns) {
    Scope *caller = tr->scope;
    Scope scope = {.caller = caller,
                   .caller_state = state_after_call(tr),
                   .returns = returns,
                   .frequency = frequency,
                   .depth = caller->depth + 1};
    scope_start(tr, &scope, method);
    if (tr->graph->use == CODE_FOR_JOB && frequency >= HOT_FREQUENCY && profile_is_thinner_than(method, UINT32_MAX)) {
        for (const Scope *each = &scope; each; each = each->caller)
            VECTOR_PUSH(tr->graph->arena, &tr->graph->to_profile, each->method);
    }
    translate_body(tr, arguments);
    tr->scope = caller;
}

void translate_return(Translator *tr, Node *result) {
    Scope *scope = tr->scope;
    if (!scope->caller && tr->polls_on_return) add_poll(tr);
    if (result) result = emit_narrow(&tr->s, scope->method->return_type, result);
    // JLS 17.5: whoever sees the object after its constructor sees its final fields too.
    if (scope->wrote_final) add_fence_for(tr, FENCE_RELEASE, scope->receiver);
    if (scope->method->access & ACC_SYNCHRONIZED) unlock_object(tr, scope->slots[frame_lock_slot(scope->method)]);
    if (scope->caller) {
        path_yield(tr, scope->returns, result);
    } else {
        emit_end(&tr->s, node_new(tr->graph, IR_RETURN, IR_VOID, result != NULL, &result));
    }
}

static Node *parameter_new(Translator *tr, IrType type, uint32_t number) {
    Node *parameter = node_new(tr->graph, IR_PARAMETER, type, 0, NULL);
    parameter->constant = number;
    return emit_node(&tr->s, parameter);
}

static void translate_from_start(Translator *tr, Method *method) {
    Node **parameters = ARENA_ARRAY(tr->graph->arena, Node *, method->shape->length);
    uint32_t count = 0;
    if (!(method->access & ACC_STATIC)) {
        Node *receiver = parameters[count++] = parameter_new(tr, IR_REF, 0);
        receiver->flags = NODE_NOT_NULL;
        node_declare_class(receiver, method->holder);
    }
    for (const char *type = method->descriptor->text + 1; *type != ')'; type = descriptor_skip(type), count++) {
        parameters[count] = parameter_new(tr, ir_type_of(type_of_descriptor(type)), count);
        declare_type(parameters[count], method->holder, type);
    }
    translate_body(tr, parameters);
}

static Node *load_slot(Translator *tr, Node *slots, uint32_t slot, BasicType type) {
    if (type_slots(type) == 1)
        return emit_node(&tr->s, access_new(tr, IR_LOAD, type, NULL, (Address){slots, .offset = slot * sizeof(Slot)}));
    Node *low = emit_unary(&tr->s, IR_ZERO_EXTEND, IR_I64, load_slot(tr, slots, slot, TYPE_INT));
    Node *high = emit_unary(&tr->s, IR_ZERO_EXTEND, IR_I64, load_slot(tr, slots, slot + 1, TYPE_INT));
    Node *bits = emit_binary(&tr->s, IR_OR, low, emit_with_constant(&tr->s, IR_SHL, high, 32));
    return type == TYPE_LONG ? bits : emit_unary(&tr->s, IR_BITCAST, IR_F64, bits);
}

static void translate_from_loop(Translator *tr, const Method *method, uint32_t bci) {
    Scope *scope = tr->scope;
    Node *slots = parameter_new(tr, IR_I64, 0);
    for (uint32_t i = 0; i < method->info->max_locals; i++) {
        if (!flow_is_live(scope->flow, bci, i)) continue;
        scope->slots[i] = load_slot(tr, slots, i, flow_variable_type(tr->graph->arena, scope->flow, bci, i));
    }
    if (method->access & ACC_SYNCHRONIZED)
        scope->slots[frame_lock_slot(method)] = load_slot(tr, slots, frame_lock_slot(method), TYPE_REFERENCE);
    jump_to(tr, bci);
    translate_scope(tr);
}

bool translate_method(Thread *t, Graph *graph) {
    Translator tr = {.s = {.graph = graph, .thread = t}, .graph = graph};
    const Flow *flow = flow_of(&tr, graph->method);
    if (!flow || (flow->has_subroutines && graph->osr_bci != NO_OSR)) return false;
    Scope scope = {.frequency = 1};
    scope_start(&tr, &scope, graph->method);
    simplifier_enter(&tr.s, graph->blocks.items[0]);
    if (graph->osr_bci == NO_OSR) {
        translate_from_start(&tr, graph->method);
    } else {
        translate_from_loop(&tr, graph->method, (uint32_t)graph->osr_bci);
    }
    return !tr.declined;
}
