// The heap as an HPROF file, which Eclipse MAT and VisualVM open.
#pragma once

#include "runtime/thread.h"
#include <stdio.h>

// diagnostics_dump_heap (jdk/upcalls.h), telling `out` of its start and outcome in HotSpot's words. May collect.
bool heap_dump_announced(Thread *t, FILE *out, const char *path, bool collect_first);
