// The generational heap; docs/memory.md describes it. From HEAP_BASE upwards: 64 KiB that are never mapped, so that a
// null access faults; the pinned space, which holds a layer's objects; then the spaces whose objects move.
#pragma once

#include "heap/object.h"

// Since the last collection.
typedef struct TlabCounts {
    uint32_t refills, bypasses;
    size_t wasted;  // Bytes that were left in a buffer when it was refilled.
} TlabCounts;

// A thread's allocation buffer. Memory between `top` and `end` is already zeroed.
typedef struct Tlab {
    uint8_t *top, *end;
    TlabCounts counts;
} Tlab;

enum { PINNED_START = 64 << 10, PINNED_LIMIT = 256 << 20 };  // Offsets from HEAP_BASE.

// A pinned object never moves or dies, so code may embed its Ref. It is scanned only through dirty cards.
static inline bool heap_is_pinned(Ref ref) { return ref < (PINNED_LIMIT >> REF_SHIFT); }

// Reserves the heap as `options` size it. `pinned_bytes` from PINNED_START on are a layer's objects, which the caller
// maps there (copy-on-write) afterwards. Returns false if the address space cannot be had.
MUST_CHECK bool heap_create(size_t pinned_bytes);

// The pinned objects, for the builder to write out. The collector needs nothing else from a layer but LAYERED state.
Bytes heap_pinned_space(void);

// Zeroed memory in the old generation, for mirrors. Never collects, and may pass the limit at which others would;
// returns NULL only when the heap is truly full. The caller writes the header before the next safepoint.
MUST_CHECK void *heap_allocate_tenured(size_t size);

// For Runtime and java.lang.management. The figures may be a little stale unless the caller is at a safepoint.
typedef struct HeapUsage {
    size_t used, committed, limit;
    uint64_t young_collections, full_collections;  // A cycle of the low-pause collector counts as a full one.
    int64_t young_nanos, full_nanos;
    int64_t last_full_start;  // By monotonic_nanos; 0 if there has been no full collection.
} HeapUsage;
HeapUsage heap_usage(void);
