// The heap's usage by space, for tools. As stale as heap_usage, to whose figures these add up.
#pragma once

#include "heap/heap.h"

typedef struct SpaceUsage {
    size_t used, capacity;
} SpaceUsage;

typedef struct Generations {
    HeapUsage all;
    SpaceUsage eden, survivors, old;
} Generations;

Generations heap_generations(void);
