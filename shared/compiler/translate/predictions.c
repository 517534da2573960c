// Guards in the shared code of a slot's classes (method_area/loader_slot.h), whose resolved entries are predictions.
#include "compiler/translate/translator.h"

#include "method_area/loader_slot.h"
#include "runtime/constraints.h"
#include "runtime/resolve.h"

bool scope_is_predicted(const Translator *tr) {
    const Class *holder = tr->scope->method->holder;
    return tr->graph->use != CODE_FOR_JOB && holder->loader->slot && !holder->generated_for;
}

// Whether the loader of `holder` has been asked for `klass` by the time that code of `holder` runs.
static bool is_implied_by(const Class *holder, const Class *klass) {
    for (const Narrow *next = holder->prerequisites; next && *next; next++) {
        if (widen(*next) == klass) return true;
    }
    for (const Class *heir = holder; heir->loader == holder->loader; heir = heir->super) {
        if (heir == klass || heir->super == klass) return true;
        for (uint32_t i = 0; i < heir->interface_count; i++) {
            if (heir->interfaces[i] == klass) return true;
        }
    }
    return false;
}

static uint8_t *guard_of(Loader *loader, const void *predicted) {
    uint8_t *guard = table_get(&loader->slot->guards, predicted);
    if (!guard)
        table_put(&loader->slot->guards, &loader->constant, predicted, guard = arena_allocate(&loader->guards, 1));
    return guard;
}

// The guard of a class entry; NULL if it needs none, or is not resolved.
static uint8_t *guard_of_class(const Scope *scope, uint32_t index) {
    const Class *holder = scope->method->holder, *entry = resolved_entry(holder, index);
    const Class *klass = entry ? class_element(entry) : NULL;
    if (!klass || !klass->file) return NULL;
    for (; scope; scope = scope->caller) {
        if (scope->method->holder->loader == holder->loader && is_implied_by(scope->method->holder, klass)) return NULL;
    }
    return guard_of(holder->loader, klass);
}

// `operand`, unless it is NULL, is an object that spares the resolution if it is null.
static void add_guard(Translator *tr, uint8_t *guard, uint32_t index, Node *operand) {
    if (!guard || (operand && node_is(operand, 0))) return;
    bool is_conditional = operand && !known_type(&tr->s, operand).not_null;
    Node *node = node_new(tr->graph, IR_RESOLVE, IR_VOID, is_conditional, &operand);
    node->constant = narrow(guard);
    node->location = &tr->scope->method->holder->file->constants[index];
    add_throwing(tr, node, state_before(tr));
}

static void guard_class(Translator *tr, uint32_t index, Node *operand) {
    add_guard(tr, guard_of_class(tr->scope, index), index, operand);
}

// The access check of a nestmate's private member loads the host of the nest.
static void guard_nest_host(Translator *tr, const Class *from) {
    Attribute host = attribute_find(from->file, from->file->attributes, SYMBOL("NestHost"));
    if (host.data) guard_class(tr, read_u16(host.data), NULL);
}

static void guard_member(Translator *tr, uint32_t index) {
    const Class *from = tr->scope->method->holder;
    const void *entry = resolved_entry(from, index);
    if (!entry) return;
    guard_class(tr, from->file->constants[index].member.owner, NULL);
    const Field *field = from->file->tags[index] == CONSTANT_FIELD ? entry : NULL;
    const Method *method = entry;
    const Class *holder = field ? field->holder : method->holder;
    if (((field ? field->access : method->access) & ACC_PRIVATE) && holder != from) guard_nest_host(tr, from);
    if (holder->loader != from->loader && constraints_arise_from(field ? field->descriptor : method->descriptor))
        add_guard(tr, guard_of(from->loader, entry), index, NULL);
}

void guard_predictions(Translator *tr) {
    const uint8_t *at = instruction(tr);
    const Scope *scope = tr->scope;
    switch (*at) {
    case OP_ldc:
    case OP_ldc_w: {
        uint32_t index = *at == OP_ldc ? at[1] : read_u16(at + 1);
        if (scope->method->holder->file->tags[index] == CONSTANT_CLASS) guard_class(tr, index, NULL);
        break;
    }
    case OP_getstatic ... OP_invokeinterface: guard_member(tr, read_u16(at + 1)); break;
    case OP_new:
    case OP_anewarray:
    case OP_multianewarray: guard_class(tr, read_u16(at + 1), NULL); break;
    case OP_checkcast:
    case OP_instanceof: guard_class(tr, read_u16(at + 1), scope->slots[scope->top - 1]); break;
    default: break;
    }
}

Block *branch_on_prediction(Translator *tr, uint32_t index) {
    uint8_t *guard = scope_is_predicted(tr) ? guard_of_class(tr->scope, index) : NULL;
    if (!guard) return NULL;
    Node *is_open = load_fresh(tr, TYPE_BYTE, graph_metadata(tr->graph, guard), 0);
    return branch_on(tr, COND_NE, is_open, int_constant(tr, 0), 1);
}
