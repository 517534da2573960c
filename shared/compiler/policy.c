// When methods are compiled, and how a running loop moves to its code.
#include "compiler/policy.h"

#include "base/options.h"
#include "compiler/background.h"
#include "compiler/compile.h"
#include "compiler/frames.h"
#include "compiler/install.h"
#include "compiler/log.h"
#include <string.h>

enum { DEFAULT_THRESHOLD = 400 };  // In calls.

// A thread that compiles for itself needs this much of its stack to be left.
enum { COMPILER_STACK_BYTES = 192 << 10 };

// Code for a job must not get into a layer. The heat limit cannot tell: the builder lowers it to watch calls.
static bool makes_job_code(void) { return options.execution != EXECUTE_INTERPRETED && !options.building_layer; }

static uint32_t heat_limit(void) {
    if (!makes_job_code()) return UINT32_MAX;
    if (options.execution == EXECUTE_COMPILED) return HEAT_PER_CALL;
    uint64_t calls = options.compile_threshold ? options.compile_threshold : DEFAULT_THRESHOLD;
    return (uint32_t)MIN(calls * HEAT_PER_CALL, INT32_MAX);
}

void compiler_start(void) {
    stubs_install();
    log_start();
    interpreter_heat_limit = heat_limit();
}

void policy_ask_for_code(Thread *t, Method *method, int32_t entry_bci) {
    if (!makes_job_code() || !compile_is_worth_asking(method, entry_bci)) return;
    if (options.execution != EXECUTE_COMPILED && !options.waits_for_code) {
        background_request(method, entry_bci);
    } else if ((uintptr_t)__builtin_frame_address(0) > t->stack_end + COMPILER_STACK_BYTES) {
        if (options.execution == EXECUTE_COMPILED) compiler_prepare(t, method);
        compile_for_job(t, method, entry_bci);
    }
}

void compiler_method_is_hot(Thread *t, Method *method) {
    // A reserve was made without a profile, so it only bridges the wait.
    if (!LOAD_ACQUIRE(&method->code)) policy_ask_for_code(t, method, CODE_METHOD_ENTRY);
    code_use_reserve(method);
}

void compiler_needs_profile(Method *method) {
    if (options.execution == EXECUTE_MIXED && !options.building_layer) code_move_to_reserve(method);
}

// An interpreted frame that has moved to compiled code.
typedef struct Replacement {
    MethodFrame *frame;
    const Code *next_code;  // To run on the frame's slots, when the code under way returns.
} Replacement;

static _Thread_local Replacement *latest_replacement;

// Whether `frame` is what the code of `replacement` has been deoptimized to.
static bool is_successor(const Replacement *replacement, const MethodFrame *frame) {
    FrameRecord *exit = frame->record.older;
    CompiledCursor cursor;
    return replacement && replacement->frame->method == frame->method && exit && exit->kind == FRAME_COMPILED_EXIT &&
           exit->older == replacement->frame->record.older && !cursor_first(&cursor, (ExitFrame *)exit);
}

// Deoptimization runs the interpreter on top of the dead frame. So that a loop can go back and forth without end,
// such a successor does not call the code itself: it returns, and leaves that to the frame that first moved.
static Value run_loop(Thread *t, MethodFrame *frame, const Code *code) {
    Replacement *outer = latest_replacement, replacement = {frame, code};
    Value result = NO_VALUE;
    if (is_successor(outer, frame)) {
        memcpy(outer->frame->slots, frame->slots, frame_first_operand(frame->method) * sizeof(Slot));
        outer->next_code = code;
        return result;
    }
    latest_replacement = &replacement;
    frame_pop(t, &frame->record);
    while ((code = replacement.next_code)) {
        replacement.next_code = NULL;
        result = stub_enter_loop(t, code, frame->slots);
    }
    t->top_frame = &frame->record;
    frame->top = frame->slots;  // The collector has not been seeing these.
    latest_replacement = outer;
    return result;
}

bool compiler_loop_is_hot(Thread *t, MethodFrame *frame, Value *result) {
    Method *method = frame->method;
    int32_t bci = (int32_t)(frame->pc - method->info->code);
    bool has_operands = frame->top != frame->slots + frame_first_operand(method);
    if (!has_operands && !code_for_loop(method, bci)) policy_ask_for_code(t, method, bci);
    compiler_method_is_hot(t, method);
    const Code *code = has_operands ? NULL : code_for_loop(method, bci);
    if (code) *result = run_loop(t, frame, code);
    return code != NULL;
}
