// The bytecode loop, and the instructions that are too long to live in it.
#pragma once

#include "runtime/frame.h"

// Runs `frame`, the thread's youngest, from its pc (or from the handler of a pending exception) until the method ends.
// Returns as call_method does, with the frame still on the list. `*unlocked` is set if compiled code finished the
// method and released its monitor.
Value execute(Thread *t, MethodFrame *frame, bool *unlocked);

// Each of these runs the instruction at frame->pc on the operands below frame->top, and moves `top` but not `pc`.
// Each returns false with an exception pending, and may collect.
MUST_CHECK bool execute_constant(Thread *t, MethodFrame *frame, uint32_t index);
MUST_CHECK bool execute_field_access(Thread *t, MethodFrame *frame);
MUST_CHECK bool execute_invoke(Thread *t, MethodFrame *frame);
MUST_CHECK bool execute_allocation(Thread *t, MethodFrame *frame);
MUST_CHECK bool execute_type_check(Thread *t, MethodFrame *frame);

// Looks for the handler of the pending exception. If the method has one, moves the frame there and returns true.
MUST_CHECK bool execute_handler_search(Thread *t, MethodFrame *frame);

// The profile cells of the instruction at frame->pc.
static inline ProfileCell *frame_profile(const MethodFrame *frame) {
    return frame->method->profile + (frame->pc - frame->method->info->code);
}

static inline void frame_push_value(MethodFrame *frame, BasicType type, Value value) {
    frame->top = slot_put(frame->top, type, value);
}

// The type that the invoke at frame->pc leaves on the stack.
