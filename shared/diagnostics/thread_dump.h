// What SIGQUIT and jstack print: each thread with its state, frames and locks, laid out as tools expect from `java`.
#pragma once

#include "runtime/thread.h"
#include <stdio.h>

// The locks of java.util.concurrent that each thread owns take a walk over the heap. May collect.
void thread_dump_print(Thread *t, FILE *out, bool with_synchronizers);
