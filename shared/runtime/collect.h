// The slow path of allocation, for runtime/allocate.c.
#pragma once

#include "runtime/thread.h"

// `size` zeroed bytes, when the thread's buffer has no room; or NULL with an OutOfMemoryError pending. May collect.
// The caller writes the header before anything else can.
MUST_CHECK void *allocate_slowly(Thread *t, size_t size);

// The same, but throws nothing.
MUST_CHECK void *allocate_if_possible(Thread *t, size_t size);
