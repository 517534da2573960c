// Allocating and collecting, for the runtime. Everything else goes through runtime/allocate.h.
#pragma once

#include "heap/heap.h"

// `size` zeroed bytes from the buffer, or NULL. Sizes are multiples of 8.
static inline void *tlab_allocate(Tlab *tlab, size_t size) {
    uint8_t *memory = tlab->top;
    if (UNLIKELY(size > (uintptr_t)tlab->end - (uintptr_t)memory)) return NULL;
    tlab->top = memory + size;
    return memory;
}

// The same, where the buffer has no room: may refill it, unless it is NULL. Returns NULL when it is time to collect.
// Any running thread. The caller writes the header before the next safepoint.
MUST_CHECK void *heap_allocate(Tlab *tlab, size_t size);

// Whether so many classes have been loaded that it is time for COLLECT_FOR_METADATA. Any running thread.
bool heap_is_metadata_due(void);

typedef enum Collection {
    COLLECT_NOTHING,
    COLLECT_YOUNG,         // And the old generation after it, if that has grown enough.
    COLLECT_STEP,          // The same, for the low-pause collector to get on.
    COLLECT_FULL,          // Keeps softly reachable objects unless the heap is nearly full.
    COLLECT_EXPLICITLY,    // The same, for System.gc; but see heap_awaited_cycle.
    COLLECT_FOR_METADATA,  // The same, or a cycle of the low-pause collector, to unload classes.
    COLLECT_EVERYTHING,    // Clears soft references too.
    COLLECT_AND_SHRINK,    // Gives the system back all memory that holds no object.
    COLLECT_AND_PIN,       // Moves all that is reachable in any way to the pinned space.
} Collection;

// What the collector's own thread is to do next: collect, or else prepare memory, or else rest, or else poll for a
// safepoint.
typedef struct Chore {
    Collection collection;
    Bytes memory;        // For heap_prepare_memory.
    int64_t rest_until;  // A deadline, or 0. The rest ends early if heap_has_background_work.
} Chore;

// For that thread, in the running state. Does a small piece of work.
Chore heap_work_in_background(void);

// Has the system supply pages that will soon be needed. In the safe state, for that can take milliseconds.
void heap_prepare_memory(Bytes memory);

// Any running thread. Only a collection makes it true.
bool heap_has_background_work(void);

// Under -XX:+ExplicitGCInvokesConcurrent, COLLECT_EXPLICITLY only asks for a cycle of the low-pause collector. These
// tell which, and whether that has found what is dead. Any running thread.
uint32_t heap_awaited_cycle(void);
bool heap_has_marked_cycle(uint32_t cycle);

// For the rest, all other threads are stopped.

// Each thread gives up its buffer before a collection.
void tlab_retire(Tlab *tlab);

void heap_collect(Collection collection);

// Collects as hard as it takes to allocate `size` bytes. Returns NULL if the heap's limit does not allow it.
MUST_CHECK void *heap_collect_and_allocate(size_t size);

// The references that collections have cleared or found finalizable, linked by Reference.discovered. A running
// thread may take them.
Ref *heap_pending_references(void);
