// Frame states, and the nodes that carry them.
#include "compiler/translate/translator.h"

#include <string.h>

// Past this many recompilations, a method makes do with leaving the rest to the interpreter.
enum { MAX_RESOLVING_RECOMPILATIONS = 4 * MAX_WRONG_GUESSES };

FrameState *state_at(Translator *tr, uint32_t bci, uint32_t top, ResumeMode mode) {
    const Scope *scope = tr->scope;
    FrameState *state = frame_state_new(tr->graph, scope->caller_state, top);
    state->method = scope->method;
    state->bci = bci;
    state->mode = mode;
    uint32_t variable_count = scope->method->info->max_locals;
    for (uint32_t i = 0; i < top; i++) {
        if (i >= variable_count || flow_is_live(scope->flow, bci, i)) state->slots[i] = scope->slots[i];
    }
    return state;
}

FrameState *state_before(Translator *tr) { return state_at(tr, tr->scope->bci, tr->scope->top_before, RESUME_EXECUTE); }
FrameState *state_after_call(Translator *tr) { return state_at(tr, tr->scope->bci, tr->scope->top, RESUME_AFTER_CALL); }

FrameState *state_checkpoint(Translator *tr) {
    if (!tr->checkpoint || tr->checkpoint_block != tr->s.block) {
        tr->checkpoint = state_before(tr);
        tr->checkpoint_block = tr->s.block;
    }
    return tr->checkpoint;
}

Node *add_node(Translator *tr, Node *node) {
    Node *result = emit_node(&tr->s, node);
    if (result == node && node_has(node, IRF_EFFECT)) tr->checkpoint = NULL;
    return result;
}

Node *add_throwing(Translator *tr, Node *node, FrameState *state) {
    node->state = state;
    if (exception_deoptimizes(tr->scope)) node->flags |= NODE_THROW_DEOPTIMIZES;
    return add_node(tr, node);
}

// Most checks are redundant, so the state is made only for one that stays.
static void add_check(Translator *tr, Node *node) {
    Block *block = tr->s.block;
    emit_node(&tr->s, node);
    if (!node->block) return;
    Block *after = tr->s.block;
    tr->s.block = block;
    node->state = state_checkpoint(tr);
    tr->s.block = after;
}

void check_with_flags(Translator *tr, Condition condition, Node *a, Node *b, uint16_t flags) {
    Node *node = NODE(tr->graph, IR_CHECK, IR_VOID, a, b);
    node->condition = condition;
    node->flags = flags;
    add_check(tr, node);
}

void check_that(Translator *tr, Condition condition, Node *a, Node *b) { check_with_flags(tr, condition, a, b, 0); }

void guess_that(Translator *tr, Condition condition, Node *a, Node *b) {
    check_with_flags(tr, condition, a, b, NODE_INVALIDATES);
}

void check_not_null(Translator *tr, Node *object) {
    if (!(object->flags & NODE_NOT_NULL)) add_check(tr, NODE(tr->graph, IR_CHECK_NULL, IR_VOID, object));
}

void check_cast(Translator *tr, Node *object, Node *klass) {
    add_check(tr, NODE(tr->graph, IR_CHECK_CAST, IR_VOID, object, klass));
}

uint16_t unresolved_flags(const Translator *tr) {
    const Graph *graph = tr->graph;
    if (scope_is_predicted(tr)) return NODE_INVALIDATES;  // No later layer may be able to resolve it either.
    return graph->use == CODE_FOR_JOB && graph->method->deopt_count < MAX_RESOLVING_RECOMPILATIONS ? NODE_INVALIDATES
                                                                                                   : 0;
}

void leave_to_interpreter(Translator *tr) { check_that(tr, COND_NE, int_constant(tr, 0), int_constant(tr, 0)); }

void leave_unresolved(Translator *tr) {
    check_with_flags(tr, COND_NE, int_constant(tr, 0), int_constant(tr, 0), unresolved_flags(tr));
}

void add_poll(Translator *tr) { add_throwing(tr, node_new(tr->graph, IR_POLL, IR_VOID, 0, NULL), state_before(tr)); }

void add_fence_for(Translator *tr, Fence fence, Node *object) {
    Node *node = node_new(tr->graph, IR_FENCE, IR_VOID, object != NULL, &object);
    node->constant = fence;
    add_node(tr, node);
}

Node *call_runtime(Translator *tr, RuntimeCall function, FrameState *state, Node *const *arguments) {
    const RuntimeCallInfo *info = &runtime_call_info[function];
    ASSERT((state != NULL) == (info->kind == CALL_COLLECTS));
    uint32_t count = (uint32_t)strlen(info->parameters);
    Node *node = node_new(tr->graph, IR_CALL_RUNTIME, ir_type_of(info->result), count, arguments);
    node->constant = function;
    return state ? add_throwing(tr, node, state) : add_node(tr, node);
}
