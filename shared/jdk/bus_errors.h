// A mapped file may shrink, or its disk fill up, under a ByteBuffer. The access then raises SIGBUS, and the program
// gets an InternalError: at once from a native, and from compiled code at its next poll.
#pragma once

#include "jni/jni_support.h"

void bus_errors_catch(void);

// Calls `access`, which touches memory outside the heap, holds no lock and never collects.
Value bus_errors_guard(Thread *t, Slot *arguments, Value (*access)(Thread *t, Slot *arguments));
