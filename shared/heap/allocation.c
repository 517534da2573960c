// Where a program's objects go: its threads' buffers, eden, or straight to the old generation.
#include "heap/old.h"
#include "heap/paging.h"

#define MIN_TLAB_BYTES KIB
#define MAX_TLAB_BYTES (4 * MIB)

// A buffer is zeroed just before use, so it should fit the first-level cache.
#define CACHED_TLAB_BYTES (32 * KIB)

static size_t tlab_bytes = CACHED_TLAB_BYTES;
static TlabTotals totals;
static uint32_t allocating_threads;  // Since the last collection.

void tlab_retire(Tlab *tlab) {
    const TlabCounts *counts = &tlab->counts;
    size_t unused = (size_t)(tlab->end - tlab->top);
    allocating_threads += counts->refills != 0;
    totals.threads += counts->refills != 0;
    totals.unused += unused;
    totals.most_unused = MAX(totals.most_unused, unused);
    totals.sum = (TlabCounts){totals.sum.refills + counts->refills, totals.sum.bypasses + counts->bypasses,
                              totals.sum.wasted + counts->wasted};
    totals.most = (TlabCounts){MAX(totals.most.refills, counts->refills), MAX(totals.most.bypasses, counts->bypasses),
                               MAX(totals.most.wasted, counts->wasted)};
    *tlab = (Tlab){0};
}

TlabTotals tlab_totals_take(void) {
    TlabTotals taken = totals;
    totals = (TlabTotals){0};
    return taken;
}

// A collection finds each thread's buffer half empty, on average. No buffer holds an object that is to be pretenured.
void tlabs_resize(void) {
    size_t waste = heap.eden_wanted / 100 * tunable(options.tlab_waste_percent, DEFAULT_TLAB_WASTE_PERCENT);
    size_t most = options.tlab_waste_percent.is_given ? MAX_TLAB_BYTES : CACHED_TLAB_BYTES;
    most = MIN(MIN(most, heap.eden_wanted / 2), options.pretenure_bytes ?: SIZE_MAX);
    tlab_bytes = MAX(MIN(2 * waste / MAX(allocating_threads, 1), most), MIN_TLAB_BYTES) & ~(size_t)7;
    allocating_threads = 0;
}

static uint8_t *eden_allocate(size_t size) {
    uint8_t *top = __atomic_load_n(&heap.eden.top, __ATOMIC_RELAXED);
    do {
        if (top + size > LOAD_ACQUIRE(&heap.eden.end)) return NULL;
    } while (!__atomic_compare_exchange_n(&heap.eden.top, &top, top + size, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    paging_prepare_eden(top + size - 1);
    return space_zero(&heap.eden, top, size);
}

// An object that would waste much of a buffer is allocated beside it.
static void *young_allocate(Tlab *tlab, size_t size) {
    if (!tlab) return eden_allocate(size);
    size_t buffer_bytes = __atomic_load_n(&tlab_bytes, __ATOMIC_RELAXED);
    uint8_t *buffer = size <= buffer_bytes / 8 ? eden_allocate(buffer_bytes) : NULL;
    if (!buffer) {
        tlab->counts.bypasses++;
        return eden_allocate(size);
    }
    tlab->counts.refills++;
    tlab->counts.wasted += (size_t)(tlab->end - tlab->top);
    tlab->top = buffer + size;
    tlab->end = buffer + buffer_bytes;
    return buffer;
}

void *heap_allocate(Tlab *tlab, size_t size) {
    if (!LOAD_ACQUIRE(&heap.is_settled)) {
        void *memory = young_allocate(tlab, size);
        if (memory) return memory;
        heap_settle();
    }
    bool large = size > MIN(heap.eden_wanted / 4, options.pretenure_bytes ?: SIZE_MAX);
    return large ? old_allocate(size, heap.large_limit) : young_allocate(tlab, size);
}

void *heap_allocate_tenured(size_t size) { return old_allocate(align_up(size, 8), heap.old_room); }
