// Throwing from C. The exception waits in Thread.exception, and the thrower's result says so. All may collect.
#pragma once

#include "runtime/thread.h"

// Throws a new instance of a class of java.base, such as "java/lang/NoSuchFieldError". The message is modified UTF-8;
// a NULL format means none. If making it fails, that failure is pending instead.
void exception_throw(Thread *t, const char *class_name, const char *format, ...) PRINTF_LIKE(3, 4);

// The same, with the pending exception as the new one's cause.
void exception_wrap(Thread *t, const char *class_name, const char *format, ...) PRINTF_LIKE(3, 4);

// The errors of single instructions, with the messages that `java` gives them.
void throw_null_pointer(Thread *t);
void throw_array_index(Thread *t, int32_t index, int32_t length);
void throw_class_cast(Thread *t, const Class *from, const Class *to);
void throw_array_store(Thread *t, const Class *value);

// These two work with no heap or stack to spare. `what` is the message, such as "Java heap space".
void throw_out_of_memory(Thread *t, const char *what);
void throw_stack_overflow(Thread *t);

// Sets aside the one error that a full heap cannot make, unless a layer has brought it. Call once, before a program
// runs. Returns false with an exception pending.
MUST_CHECK bool exceptions_start(Thread *t);

// Returns the pending exception and clears it. Never collects.
static inline Ref exception_take(Thread *t) {
    Ref exception = t->exception;
    t->exception = 0;
    return exception;
}
