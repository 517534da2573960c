// How a build ends when it cannot go on.
#pragma once

#include "runtime/thread.h"

// Tells the daemon why, and exits.
_Noreturn void build_fail(const char *format, ...) PRINTF_LIKE(1, 2);

// If an exception is pending, logs it and fails, saying that this happened in `what`.
void build_check(Thread *t, const char *what);
