// Guards in shared code for the resolved entries that are only predictions: all those of a slot's classes
// (method_area/loader_slot.h), and those that name a restricted class (runtime/package_access.h).
#include "compiler/translate/translator.h"

#include "method_area/loader_slot.h"
#include "runtime/constraints.h"
#include "runtime/loading.h"
#include "runtime/package_access.h"
#include "runtime/resolve.h"

static bool scope_may_need_guards(const Translator *tr) {
    const Class *holder = tr->scope->method->holder;
    return tr->graph->use != CODE_FOR_JOB && holder->loader->kind >= LOADER_APP && !holder->generated_for;
}

bool scope_is_predicted(const Translator *tr) {
    return scope_may_need_guards(tr) && tr->scope->method->holder->loader->slot;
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
    if (class_is_restricted(holder, klass)) return package_access_guard(holder, index);
    if (!holder->loader->slot) return NULL;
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

// What resolving a member takes beyond its class.
typedef struct MemberNeeds {
    uint32_t nest_host;  // The class entry that the access check of a nestmate's private member resolves, or 0.
    bool constraints;
} MemberNeeds;

static MemberNeeds member_needs(const Class *from, uint32_t index, const void *entry) {
    if (!from->loader->slot) return (MemberNeeds){0};
    const Field *field = from->file->tags[index] == CONSTANT_FIELD ? entry : NULL;
    const Method *method = entry;
    const Class *holder = field ? field->holder : method->holder;
    Attribute host = {0};
    if (((field ? field->access : method->access) & ACC_PRIVATE) && holder != from)
        host = attribute_find(from->file, from->file->attributes, SYMBOL("NestHost"));
    const Symbol *descriptor = field ? field->descriptor : method->descriptor;
    return (MemberNeeds){host.data ? read_u16(host.data) : 0,
                         holder->loader != from->loader && constraints_arise_from(descriptor)};
}

static void guard_member(Translator *tr, uint32_t index) {
    const Class *from = tr->scope->method->holder;
    const void *entry = resolved_entry(from, index);
    if (!entry) return;
    MemberNeeds needs = member_needs(from, index, entry);
    guard_class(tr, from->file->constants[index].member.owner, NULL);
    if (needs.nest_host) guard_class(tr, needs.nest_host, NULL);
    if (needs.constraints) add_guard(tr, guard_of(from->loader, entry), index, NULL);
}

// The constant that an instruction resolves, or 0.
static uint32_t entry_of(const uint8_t *at) {
    switch (*at) {
    case OP_ldc: return at[1];
    case OP_ldc_w:
    case OP_getstatic ... OP_invokeinterface:
    case OP_new:
    case OP_anewarray:
    case OP_multianewarray:
    case OP_checkcast:
    case OP_instanceof: return read_u16(at + 1);
    default: return 0;
    }
}

void guard_predictions(Translator *tr) {
    if (!scope_may_need_guards(tr)) return;
    const Scope *scope = tr->scope;
    const uint8_t *at = instruction(tr);
    uint32_t index = entry_of(at);
    ConstantTag tag = constant_tag(scope->method->holder->file, index);
    bool tests_type = *at == OP_checkcast || *at == OP_instanceof;
    if (tag == CONSTANT_CLASS) guard_class(tr, index, tests_type ? scope->slots[scope->top - 1] : NULL);
    if (constant_is_member(tag)) guard_member(tr, index);
}

Block *branch_on_prediction(Translator *tr, uint32_t index) {
    uint8_t *guard = scope_may_need_guards(tr) ? guard_of_class(tr->scope, index) : NULL;
    if (!guard) return NULL;
    Node *is_open = load_fresh(tr, TYPE_BYTE, graph_metadata(tr->graph, guard), 0);
    return branch_on(tr, COND_NE, is_open, int_constant(tr, 0), 1);
}

// ---- For a job's own code.

static bool adopt_entry(Class *from, uint32_t index);

static bool member_is_confirmed(Class *from, uint32_t index, const void *entry) {
    if (!adopt_entry(from, from->file->constants[index].member.owner)) return false;
    MemberNeeds needs = member_needs(from, index, entry);
    const uint8_t *guard = needs.constraints ? table_get(&from->loader->slot->guards, entry) : NULL;
    return (!needs.nest_host || adopt_entry(from, needs.nest_host)) && (!needs.constraints || (guard && *guard));
}

static bool class_is_confirmed(const Class *from, const Class *klass) {
    klass = class_element(klass);
    return !klass->file || (class_find_loaded(from->loader, klass->name) == klass && !class_is_restricted(from, klass));
}

// Returns whether the entry is resolved as predicted.
static bool adopt_entry(Class *from, uint32_t index) {
    void *entry = from->predicted[index], *resolved = resolved_entry(from, index);
    if (!entry || resolved) return entry && entry == resolved;
    ConstantTag tag = from->file->tags[index];
    if (tag == CONSTANT_CLASS && !class_is_confirmed(from, entry)) return false;
    if (constant_is_member(tag) && !member_is_confirmed(from, index, entry)) return false;
    resolve_preset(from, index, entry);
    return true;
}

void adopt_predictions(const Method *method) {
    Class *from = method->holder;
    const MethodInfo *info = method->info;
    if (!from->predicted || from->mispredicted) return;
    BYTECODE_EACH (bci, info->code, 0, info->code_length) adopt_entry(from, entry_of(info->code + bci));
    for (uint32_t i = 0; i < info->handler_count; i++) adopt_entry(from, info->handlers[i].catch_type);
}
