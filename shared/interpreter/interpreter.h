// The interpreter: runs cold code, gathers profiles, and is where deoptimization lands.
// Its ordinary entry is interpreter_call, in runtime/upcalls.h.
#pragma once

#include "runtime/frame.h"

// One activation of a method that compiled code has given up on.
typedef struct ResumeFrame {
    Method *method;
    uint32_t bci;
    uint32_t slot_count;  // Variables, the lock slot and operands, as MethodFrame has them. Dead ones are zero.
    const Slot *slots;
} ResumeFrame;

typedef enum ResumeMode {
    RESUME_EXECUTE,     // Run the instruction at bci; its operands are on the stack.
    RESUME_AFTER_CALL,  // The invoke at bci has popped its arguments and returned `result`.
    RESUME_THROW,       // The instruction at bci has thrown the pending exception.
} ResumeMode;

// Runs `frames`, outermost first, to the end of the outermost and returns as call_method does. `mode` is for the
// innermost; each of the others is in an invoke, with its arguments popped. The slots and `result` are copied before
// anything can collect. Monitors stay as they are: a synchronized method's is released when it ends.
Value interpreter_resume(Thread *t, const ResumeFrame *frames, uint32_t count, ResumeMode mode, Value result);

// What an invoke instruction of `method` pushes.
BasicType invoke_result_type(const Method *method, const uint8_t *invoke);

// The interpreter adds HEAT_PER_CALL to a method's heat for each call and 1 for each backward branch. Whenever that
// reaches interpreter_heat_limit, it sets the heat to 0 and calls up to the compiler, which defines the two below.
enum { HEAT_PER_CALL = 16 };
extern uint32_t interpreter_heat_limit;

// Whether a method's reserve is used from its first call on, because no layer will be made from this job's profiles.
extern bool interpreter_prefers_reserves;

// Defined by the compiler too. Does nothing if the method has code, or no reserve. Never collects.
void code_use_reserve(Method *method);

// For the builder: shows `observer` each interpreted call from now on. The compiler hears of no more hot methods.
void interpreter_observe(void (*observer)(Thread *t, const MethodFrame *frame));

// With the call's frame at its first instruction. If `method` has code on return, the call runs that.
// May collect; never throws.
void compiler_method_is_hot(Thread *t, Method *method);

// `method` has machine code but too thin a profile, and is about to be called from a place that is getting hot. May
// take that code out of use for a while. Never collects.
void compiler_needs_profile(Method *method);

// With frame->pc at the target of a backward branch. Returns true if compiled code has taken over and run the method
// to its end (on-stack replacement), releasing a synchronized method's monitor: then `result` or the pending exception
// is the method's. It takes `frame` off the thread's list meanwhile. May collect.
MUST_CHECK bool compiler_loop_is_hot(Thread *t, MethodFrame *frame, Value *result);
