// What SIGQUIT prints: each thread with its state, frames and locks, laid out as tools expect from `java`.
#pragma once

#include "runtime/thread.h"

// Prints on standard output. May collect.
void thread_dump_print(Thread *t);
