// The types of the operand stack and the variables, as instructions change them.
#include "verifier/checker.h"

bool stack_has(Checker *c, uint32_t slots) {
    if (LIKELY(c->state.stack_count >= slots)) return true;
    reject(c, "Attempt to pop empty stack.", "Operand stack underflow");
    return false;
}

bool stack_has_room(Checker *c, uint32_t slots) {
    if (LIKELY(c->state.stack_count + slots <= c->method->max_stack)) return true;
    reject(c, "Exceeded max stack size.", "Operand stack overflow");
    return false;
}

void stack_push(Checker *c, VType type) {
    if (type == VT_VOID || !stack_has_room(c, 1 + vtype_is_wide(type))) return;
    c->state.stack[c->state.stack_count++] = type;
    if (vtype_is_wide(type)) c->state.stack[c->state.stack_count++] = type + 1;
}

static VType pop_slot(Checker *c, VType expected) {
    if (!stack_has(c, 1)) return VT_TOP;
    VType type = c->state.stack[--c->state.stack_count];
    if (LIKELY(is_assignable(c, type, expected))) return type;
    reject(c, reason_mismatch_at(c, type, "stack", c->state.stack_count, expected), "Bad type on operand stack");
    return VT_TOP;
}

VType stack_pop(Checker *c, VType expected) {
    if (vtype_is_wide(expected)) pop_slot(c, expected + 1);
    return pop_slot(c, expected);
}

static COLD VType reject_local(Checker *c, uint32_t index, const char *message) {
    reject(c, arena_format(&c->method_arena, "Local index %u is invalid", index), "%s", message);
    return VT_TOP;
}

// The halves of a long or double are only ever found together, so the first tells enough.
VType local_load(Checker *c, uint32_t index, VType expected) {
    if (vtype_is_wide(expected) && index + 1 >= c->state.local_count)
        return reject_local(c, index, "get long/double overflows locals");
    if (index >= c->method->max_locals) return reject_local(c, index, "Local variable table overflow");
    VType type = c->state.locals[index];
    if (LIKELY(is_assignable(c, type, expected))) return type;
    reject(c, reason_mismatch_at(c, type, "locals", index, expected), "Bad local variable type");
    return VT_TOP;
}

void local_store(Checker *c, uint32_t index, VType type) {
    uint32_t last = index + vtype_is_wide(type);
    if (last >= c->method->max_locals) {
        reject_local(c, index, "Local variable table overflow");
        return;
    }
    VType *locals = c->state.locals;
    if (locals[index] == type) return;
    if (vtype_is_high(locals[index])) locals[index - 1] = VT_TOP;
    if (vtype_is_wide(locals[last])) locals[last + 1] = VT_TOP;
    locals[last] = type + 1;
    locals[index] = type;
    c->state.local_count = MAX(c->state.local_count, last + 1);
    c->locals_version++;
}

void state_replace(Checker *c, VType old, VType replacement) {
    for (uint32_t i = 0; i < c->state.stack_count; i++) {
        if (c->state.stack[i] == old) c->state.stack[i] = replacement;
    }
    for (uint32_t i = 0; i < c->state.local_count; i++) {
        if (c->state.locals[i] != old) continue;
        c->state.locals[i] = replacement;
        c->locals_version++;
    }
}

void state_set(Checker *c, const TypeState *frame) {
    TypeState *state = &c->state;
    for (uint32_t i = 0; i < frame->local_count; i++) state->locals[i] = frame->locals[i];
    for (uint32_t i = frame->local_count; i < state->local_count; i++) state->locals[i] = VT_TOP;
    for (uint32_t i = 0; i < frame->stack_count; i++) state->stack[i] = frame->stack[i];
    state->local_count = frame->local_count;
    state->stack_count = frame->stack_count;
    state->this_is_uninitialized = frame->this_is_uninitialized;
    c->locals_version++;
}

static const char *area_mismatch(Checker *c, const char *area, const VType *from, const VType *to, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (is_assignable(c, from[i], to[i])) continue;
        return arena_format(&c->method_arena, "%s (stack map, %s[%u])", reason_mismatch_at(c, from[i], area, i, to[i]),
                            area, i);
    }
    return NULL;
}

const char *state_mismatch(Checker *c, const TypeState *state, const TypeState *frame) {
    if (state->stack_count != frame->stack_count) return "Current frame's stack size doesn't match stackmap.";
    const char *reason = area_mismatch(c, "locals", state->locals, frame->locals, frame->local_count);
    if (!reason) reason = area_mismatch(c, "stack", state->stack, frame->stack, frame->stack_count);
    if (!reason && state->this_is_uninitialized && !frame->this_is_uninitialized)
        reason = "Current frame's flags are not assignable to stack map frame's.";
    return reason;
}
