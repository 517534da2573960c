#include "interpreter/interpreter.h"

#include "base/activity.h"
#include "classfile/bytecode.h"
#include "interpreter/execute.h"
#include "method_area/elementary.h"
#include "method_area/profile.h"
#include "runtime/call.h"
#include "runtime/dynamic.h"
#include "runtime/exception.h"
#include "runtime/monitor.h"
#include "runtime/resolve.h"
#include "runtime/upcalls.h"
#include <string.h>

uint32_t interpreter_heat_limit = UINT32_MAX;
bool interpreter_prefers_reserves;
static void (*call_observer)(Thread *t, const MethodFrame *frame);

// With a limit of 0 every call takes the slow path, so the fast one needs no test for this.
void interpreter_observe(void (*observer)(Thread *t, const MethodFrame *frame)) {
    call_observer = observer;
    interpreter_heat_limit = 0;
}

// A larger frame might reach past the reserve at the end of the stack before the poll notices.
enum { LARGE_FRAME_SLOTS = 512 };

// One slot more than the method asks for: a call site's appendix.
static uint32_t frame_slot_count(const Method *method) {
    return frame_first_operand(method) + method->info->max_stack + 1;
}

static void lock_method(Thread *t, MethodFrame *frame) {
    const Method *method = frame->method;
    Ref object = method->access & ACC_STATIC ? class_mirror(method->holder) : slot_ref(frame->slots);
    frame->slots[frame_lock_slot(method)] = slot_of_ref(object);
    monitor_enter(t, object);
}

// A monitor that the method no longer owns turns any outcome into IllegalMonitorStateException.
static void unlock_method(Thread *t, MethodFrame *frame) {
    Ref exception = exception_take(t);
    if (monitor_exit(t, slot_ref(&frame->slots[frame_lock_slot(frame->method)]))) t->exception = exception;
}

static Value run_and_leave(Thread *t, MethodFrame *frame) {
    INTERPRETING_SCOPE(true);
    bool unlocked = false;
    Value result = execute(t, frame, &unlocked);
    if ((frame->method->access & ACC_SYNCHRONIZED) && !unlocked) unlock_method(t, frame);
    frame_pop(t, &frame->record);
    return result;
}

static __attribute__((noinline)) Value call_without_bytecode(Thread *t, Method *method, const Slot *arguments) {
    INTERPRETING_SCOPE(false);
    if (method->linker != LINKER_NONE) {
        Method *target = linker_target(t, method, arguments);
        return target ? call_method(t, target, arguments) : NO_VALUE;
    }
    if (method->access & ACC_NATIVE) return native_call(t, method, arguments);
    if (method->elementary) {
        double last = slot_value(arguments + method->argument_slots - 2, TYPE_DOUBLE).d;
        return (Value){.d = elementary_apply(method->elementary, slot_value(arguments, TYPE_DOUBLE).d, last)};
    }
    throw_unrunnable_method(t, method, method->access & ACC_STATIC ? 0 : slot_ref(arguments));
    return NO_VALUE;
}

// Counts a call, and says whether the method has machine code for it now. Compiled code comes here only to poll.
static bool warm_up(Thread *t, const MethodFrame *frame) {
    Method *method = frame->method;
    if (UNLIKELY(method->reserve) && interpreter_prefers_reserves) code_use_reserve(method);
    if (UNLIKELY(LOAD_ACQUIRE(&method->code))) return true;
    if (UNLIKELY(!method->profile)) profile_of(method);
    method->profile[method->info->code_length + PROFILE_CALLS]++;
    method->heat += HEAT_PER_CALL;
    if (LIKELY(method->heat < interpreter_heat_limit)) return false;
    method->heat = 0;
    if (call_observer) {
        call_observer(t, frame);
        return false;
    }
    compiler_method_is_hot(t, method);
    return LOAD_ACQUIRE(&method->code) != NULL;
}

Value interpreter_call(Thread *t, Method *method, const Slot *arguments) {
    if (method->access & (ACC_NATIVE | ACC_ABSTRACT) || method->elementary)
        return call_without_bytecode(t, method, arguments);
    uint32_t slot_count = frame_slot_count(method);
    if (UNLIKELY(slot_count > LARGE_FRAME_SLOTS) &&
        (uintptr_t)__builtin_frame_address(0) < t->stack_end + slot_count * sizeof(Slot)) {
        throw_stack_overflow(t);
        return NO_VALUE;
    }
    Slot slots[slot_count];
    uint32_t first_operand = frame_first_operand(method);
    for (uint32_t i = 0; i < first_operand; i++) slots[i] = i < method->argument_slots ? arguments[i] : slot_of_int(0);
    MethodFrame frame = {.method = method, .pc = method->info->code, .slots = slots, .top = slots + first_operand};
    frame_push(t, &frame.record, FRAME_INTERPRETED);
    if (!thread_poll(t) || warm_up(t, &frame)) {
        frame_pop(t, &frame.record);
        return t->exception ? NO_VALUE : compiled_call(t, method, slots);
    }
    if (method->access & ACC_SYNCHRONIZED) lock_method(t, &frame);
    return run_and_leave(t, &frame);
}

Value interpreter_resume(Thread *t, const ResumeFrame *frames, uint32_t count, ResumeMode mode, Value result) {
    Method *method = frames->method;
    Slot slots[frame_slot_count(method)];
    memcpy(slots, frames->slots, frames->slot_count * sizeof(Slot));
    MethodFrame frame = {
        .method = method, .pc = method->info->code + frames->bci, .slots = slots, .top = slots + frames->slot_count};
    profile_of(method);
    frame_push(t, &frame.record, FRAME_INTERPRETED);
    if (count > 1) {
        result = interpreter_resume(t, frames + 1, count - 1, mode, result);
        mode = RESUME_AFTER_CALL;
    }
    if (mode == RESUME_AFTER_CALL && !t->exception) {
        frame_push_value(&frame, invoke_result_type(method, frame.pc), result);
        frame.pc += opcode_info[*frame.pc].length;
    }
    return run_and_leave(t, &frame);
}
