#include "heap/prefault.h"

#include "heap/old.h"
#include <sys/mman.h>

typedef struct Range {
    uint8_t *start, *end;
} Range;

static Range ranges[2];

// Of the next `size` bytes of `space`, the huge pages that have not been used. They count as used from now on, so that
// they are given back with the rest.
static Range take_fresh(Space *space, size_t size) {
    uintptr_t start = align_up((uintptr_t)MAX(space->top, space->fresh), HUGE_PAGE_BYTES);
    uintptr_t end = (uintptr_t)MIN(space->top + size, space->end) & ~(uintptr_t)(HUGE_PAGE_BYTES - 1);
    if (start < end) space->fresh = (uint8_t *)end;
    return (Range){(uint8_t *)start, (uint8_t *)end};
}

void prefault_plan(size_t copied_bytes) {
    if (heap.worker_count == 1 || heap.is_shrunk) return;
    size_t survived = MIN(space_used(&heap.survivors), copied_bytes);
    size_t promoted = MIN(copied_bytes - survived, heap.sizes.limit - MIN(old_used(), heap.sizes.limit));
    ranges[0] = take_fresh(&heap.spare, survived);
    ranges[1] = take_fresh(&heap.old, promoted - MIN(old_swept_free_bytes(), promoted));
}

static Range *due_range(void) {
    for (Range *range = ranges; range < ranges + COUNT_OF(ranges); range++) {
        if (range->start < range->end) return range;
    }
    return NULL;
}

bool prefault_is_due(void) { return due_range(); }

Bytes prefault_next(void) {
    Range *range = due_range();
    range->start += HUGE_PAGE_BYTES;
    return (Bytes){range->start - HUGE_PAGE_BYTES, HUGE_PAGE_BYTES};
}

// This changes no byte, so it does not matter who is using the memory by now. Linux before 5.14 refuses.
void heap_prepare_memory(Bytes memory) { madvise((void *)memory.data, memory.length, MADV_POPULATE_WRITE); }
