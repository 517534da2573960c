#include "heap/prefault.h"

#include "heap/old.h"
#include "heap/scan.h"
#include <sys/mman.h>

typedef struct Range {
    uint8_t *start, *end;
} Range;

enum { FOR_SURVIVORS, FOR_OLD, FOR_CARDS, FOR_COVERING, FOR_MARKS, RANGE_COUNT };
static Range ranges[RANGE_COUNT];

// Of the next `size` bytes of `space`, the huge pages that have not been used. They count as used from now on, so that
// they are given back with the rest.
static Range take_fresh(Space *space, size_t size) {
    uintptr_t start = align_up((uintptr_t)MAX(space->top, space->fresh), HUGE_PAGE_BYTES);
    uintptr_t end = (uintptr_t)MIN(space->top + size, space->end) & ~(uintptr_t)(HUGE_PAGE_BYTES - 1);
    if (start < end) space->fresh = (uint8_t *)end;
    return (Range){(uint8_t *)start, (uint8_t *)end};
}

// Extends the range over the huge pages of a table with an entry for each card, as far as `top` needs them.
static void extend_table(Range *range, void *table, size_t item_size, const uint8_t *top) {
    const uint8_t *first = heap.old.start + LARGE_OLD_BYTES;
    if (!range->start)
        range->start = (uint8_t *)align_up((uintptr_t)table + card_index(first) * item_size, HUGE_PAGE_BYTES);
    range->end = (uint8_t *)table + card_index(MIN(top, heap.old.end)) * item_size;
}

void prefault_plan(size_t copied_bytes) {
    if (heap.is_shrunk) memset(ranges, 0, sizeof ranges);
    if (heap.worker_count == 1 || heap.is_shrunk) return;
    size_t survived = MIN(space_used(&heap.survivors), copied_bytes), promoted = copied_bytes - survived;
    if (heap.is_low_pause) {  // It pays memory for not being surprised.
        survived = heap.tenure_age ? copied_bytes : 0;
        promoted = 2 * copied_bytes;
    }
    promoted = MIN(promoted, heap.sizes.limit - MIN(old_used(), heap.sizes.limit));
    ranges[FOR_SURVIVORS] = take_fresh(&heap.spare, survived);
    Range undone = ranges[FOR_OLD];
    ranges[FOR_OLD] = take_fresh(&heap.old, promoted - MIN(old_swept_free_bytes(), promoted));
    if (undone.start < undone.end && undone.end <= heap.old.fresh)
        ranges[FOR_OLD] = (Range){MAX(undone.start, (uint8_t *)align_up((uintptr_t)heap.old.top, HUGE_PAGE_BYTES)),
                                  MAX(undone.end, ranges[FOR_OLD].end)};
    if (!heap.is_low_pause) return;
    extend_table(&ranges[FOR_CARDS], card_at(0), sizeof(uint8_t), heap.old.top + promoted);
    extend_table(&ranges[FOR_COVERING], heap.covering, sizeof(Ref), heap.old.top + promoted);
    extend_table(&ranges[FOR_MARKS], heap.marks, sizeof(uint64_t), heap.old.top + promoted);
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
