// A mapped file may shrink, or its disk fill up, under a ByteBuffer. The access then raises SIGBUS, and the program
// gets an InternalError: at once from a native, and from compiled code at its next poll.
#pragma once

#include "runtime/thread.h"

void bus_errors_catch(void);

// Calls `access`, which may touch a mapped file, holds no lock and never collects. False if a fault has cut it short.
MUST_CHECK bool bus_errors_try(void (*access)(void *context), void *context);

// Makes the calling thread's next poll throw, for a fault where nothing can be thrown.
void bus_errors_defer(void);
