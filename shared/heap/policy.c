// When to collect what, and how large the generations are.
#include "base/options.h"
#include "heap/spaces.h"
#include <sys/mman.h>

#define MIN_OLD_GROWTH (96 * MIB)  // Between full collections, if the limit allows.

// Eden passes this only to keep up with the old generation. At 512 MiB, four long jobs spent more on fresh pages than
// they saved in collections, and took twice the memory.
#define AMPLE_EDEN_BYTES (128 * MIB)

enum {
    MAX_TENURE_AGE = 3,
    PAUSE_SHARE = 16,         // Eden grows while young collections take more than this fraction of the time.
    RESERVE_SHARE = 64,       // With less than this fraction free, the heap is full: collecting on would only thrash.
    STRESS_FULL_PERIOD = 64,  // In stress mode, one collection in so many is a full one.
};

static int64_t last_collection_end;

static size_t free_bytes(void) {
    size_t used = space_used(&heap.old) + space_used(&heap.survivors);
    return heap.limit - MIN(used, heap.limit);
}

static void grow_eden(void) {
    size_t doubled = heap.eden_wanted * 2;
    if (doubled <= MAX(AMPLE_EDEN_BYTES, space_used(&heap.old))) heap.eden_wanted = MIN(doubled, heap.eden_room);
}

static void run_young(void) {
    int64_t start = monotonic_nanos();
    size_t aged = space_used(&heap.survivors);
    size_t survived_again = collect_young();
    int64_t pause = monotonic_nanos() - start;

    // Copying objects back and forth pays only while most of them die of it.
    heap.tenure_age = survived_again > aged / 2 ? 1 : MAX_TENURE_AGE;
    if (last_collection_end && pause * PAUSE_SHARE > start - last_collection_end && !options.stress_gc) grow_eden();
    heap.usage.young_collections++;
    heap.usage.young_nanos += pause;
}

// Gives the system back what the old generation will not need before its next collection.
static void release_old_memory(void) {
    uint8_t *kept = (uint8_t *)align_up((uintptr_t)heap.old.start + heap.full_threshold, HUGE_PAGE_BYTES);
    if (kept < heap.old.fresh && madvise(kept, (size_t)(heap.old.fresh - kept), MADV_DONTNEED) == 0)
        heap.old.fresh = kept;
}

static void run_full(bool clear_soft) {
    int64_t start = monotonic_nanos();
    collect_full(clear_soft || heap.live_bytes > heap.limit / 8 * 7);
    size_t live = heap.live_bytes = space_used(&heap.old);
    size_t growth = MAX(MAX(live, MIN_OLD_GROWTH), options.heap_initial - MIN(live, options.heap_initial));
    heap.full_threshold = live + MIN(growth, free_bytes() / 4 * 3);
    release_old_memory();
    heap.usage.full_collections++;
    heap.usage.last_full_start = start;
    heap.usage.full_nanos += monotonic_nanos() - start;
}

static bool old_is_due(void) {
    if (options.stress_gc && heap.usage.young_collections % STRESS_FULL_PERIOD == 0) return true;
    return space_used(&heap.old) + space_used(&heap.survivors) > heap.full_threshold;
}

void heap_collect(Collection collection) {
    heap_settle();
    if (options.verify_heap) heap_verify("before");
    if (collection == COLLECT_YOUNG) run_young();
    if (collection == COLLECT_AND_PIN) {
        collect_and_pin();
    } else if (collection != COLLECT_YOUNG || old_is_due()) {
        run_full(collection == COLLECT_EVERYTHING);
    }
    eden_resize();
    if (options.verify_heap) heap_verify("after");
    last_collection_end = monotonic_nanos();
}

static bool has_room_for(size_t size) { return size + heap.limit / RESERVE_SHARE <= free_bytes(); }

void *heap_collect_and_allocate(size_t size) {
    uint64_t full_collections = heap.usage.full_collections;
    heap_collect(COLLECT_YOUNG);
    void *memory = has_room_for(size) ? heap_allocate(NULL, size) : NULL;
    if (memory) return memory;
    if (heap.usage.full_collections == full_collections) heap_collect(COLLECT_FULL);
    if (!has_room_for(size)) heap_collect(COLLECT_EVERYTHING);
    if (!has_room_for(size)) return NULL;
    memory = heap_allocate(NULL, size);
    if (memory) return memory;

    // Larger than the old generation was meant to grow: leave as much room after it as there was to be before.
    memory = old_allocate(size, heap.limit);
    heap.full_threshold = MIN(heap.full_threshold + size, heap.limit - free_bytes() / 4);
    eden_resize();
    return memory;
}
