// Tracing the heap without collecting it, for checks and dumps. Every other thread is stopped meanwhile.
#pragma once

#include "heap/object.h"

typedef struct HeapWalk {
    // Sees each place that is not null before it is followed, with the Object that it is in, or NULL for a root.
    RefVisitor on_place;
    void (*on_object)(Ref object, void *context);  // Sees each object once.
    void *context;
} HeapWalk;

// Goes through all that is pinned or reachable in any way. Either function of `walk` may be NULL.
void heap_walk(const HeapWalk *walk);
