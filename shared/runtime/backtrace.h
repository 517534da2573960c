// Stack traces. A Throwable keeps its frames packed in an int[]; StackTraceElements are made only when it is asked.
#pragma once

#include "runtime/frame.h"
#include <stdio.h>

enum { TRACE_MAX_DEPTH = 1024 };

typedef struct TraceFrame {
    Narrow method;
    int32_t bci;  // -1 in a native method.
} TraceFrame;

// Whether stack traces leave out the frames of `method`.
static inline bool method_is_hidden(const Method *method) {
    return method->holder->hidden || method->linker != LINKER_NONE ||
           (method->info && (method->info->hints & HINT_HIDDEN));
}

// Writes the frames that `walker` has yet to yield, hidden ones aside, up to TRACE_MAX_DEPTH. Returns how many.
// Never collects.
uint32_t trace_capture(FrameWalker walker, TraceFrame *frames);

// Keeps the methods of `frames` from being unloaded, by making consecutive handles. Returns how many. Never collects.
int32_t trace_hold_loaders(Thread *t, const TraceFrame *frames, uint32_t count);

// Makes an array, or returns 0.
typedef Ref (*ArrayMaker)(Thread *t, Class *array_class, int32_t length);

// Records the stack of `t` in `throwable`, without the frames that are constructing it. If `make_array` fails, the
// trace is left empty. Never throws.
void backtrace_fill(Thread *t, Handle throwable, ArrayMaker make_array);

// A frame that backtrace_fill recorded. `index` is below the throwable's `depth`. Never collects.
TraceFrame backtrace_frame(Ref throwable, int32_t index);

// Whether `throwable` has frames, and the first is where it arose and not a caller of hidden code. Never collects.
bool backtrace_starts_at_origin(Ref throwable);

// Fills in a StackTraceElement. Returns false with an exception pending; may collect.
MUST_CHECK bool trace_element_fill(Thread *t, Handle element, TraceFrame frame);

// Prints one line of a stack trace. Never collects.
void trace_frame_print(FILE *out, TraceFrame frame);

// A StackTraceElement[], or 0 with an exception pending. May collect.
MUST_CHECK Ref trace_elements_new(Thread *t, const TraceFrame *frames, uint32_t count);

// Prints `throwable` with its frames and causes, without running Java code. Never collects.
void throwable_print(FILE *out, Ref throwable);
