// Calling Java methods from C. Each returns with an exception pending if the method threw, and may collect.
// None dispatches (see class_select_method) or initializes the method's class.
#pragma once

#include "runtime/thread.h"

// `arguments` has method->argument_slots slots, and is copied before anything can collect.
Value call_method(Thread *t, Method *method, const Slot *arguments);

// Takes the receiver and arguments as C values: Ref, int32_t (for smaller types too), int64_t or double (for float
// too).
Value call_java(Thread *t, Method *method, ...);

// The same, but on a static method of a class that it first initializes, or with dispatch on the first argument,
// which is not null.
Value call_static(Thread *t, Method *method, ...);
Value call_virtual(Thread *t, Method *method, ...);

// Initializes the constructor's class, and makes an instance from the arguments after the receiver. 0 if it threw.
Ref call_new(Thread *t, Method *constructor, ...);
