// The thread that compiles a job's hot methods, so that the program never waits for the compiler.
#pragma once

#include "runtime/thread.h"

// Asks for code for `method`, entered at the loop at `entry_bci` or at CODE_METHOD_ENTRY. Asking again for the same
// thing moves it up the queue. The first request starts the thread. May collect.
void background_request(Method *method, int32_t entry_bci);
