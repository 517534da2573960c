// When to collect what, and how far the old generation may grow.
#include "base/lock.h"
#include "base/log.h"
#include "heap/report.h"
#include "heap/young_sizing.h"

#define FIRST_OLD_THRESHOLD (128 * MIB)
#define MIN_OLD_GROWTH (96 * MIB)  // Between collections of the old generation, if the limit allows.

enum {
    RESERVE_SHARE = 64,       // With less than this fraction free, the heap is full: collecting on would only thrash.
    STRESS_FULL_PERIOD = 64,  // In stress mode, one collection in so many is a full one.
};

static size_t metadata_threshold;

void heap_settle(void) {
    static Lock lock = LOCK_INITIALIZER;
    if (LOAD_ACQUIRE(&heap.is_settled)) return;
    LOCK_SCOPE(&lock);
    if (heap.is_settled) return;
    heap.sizes = sizes_in_force();
    heap.old_threshold = MIN(heap.sizes.limit / 2, MAX(options.heap_initial, FIRST_OLD_THRESHOLD));
    young_sizing_start();
    tlabs_resize();
    spaces_open();
    STORE_RELEASE(&heap.is_settled, true);
    report_collector();
}

bool heap_is_metadata_due(void) {
    return sections_private_bytes() > (metadata_threshold ?: options.metaspace_initial ?: DEFAULT_METASPACE_THRESHOLD);
}

static void raise_metadata_threshold(void) {
    metadata_threshold = MAX(2 * sections_private_bytes(), options.metaspace_initial ?: DEFAULT_METASPACE_THRESHOLD);
}

static size_t elder_bytes(void) { return old_used() + space_used(&heap.survivors); }

static size_t free_bytes(void) { return heap.sizes.limit - MIN(elder_bytes(), heap.sizes.limit); }

static void run_young(const char *cause) {
    Event pause = report_pause_start(report_new_id(), "Young", cause);
    size_t eden_bytes = space_used(&heap.eden);
    YoungOutcome outcome = collect_young();
    young_sizing_update(pause.id, &outcome, eden_bytes, monotonic_nanos() - pause.start);
    eden_resize();
    heap.usage.young_collections++;
    heap.usage.young_nanos += report_pause_end(&pause);
}

static void run_full(const char *cause, bool clear_soft) {
    Event pause = report_pause_start(report_new_id(), "Full", cause);
    collect_full(clear_soft || heap.live_bytes > heap.sizes.limit / 8 * 7);
    size_t live = heap.live_bytes = old_used();
    size_t growth = MAX(MAX(live, MIN_OLD_GROWTH), options.heap_initial - MIN(live, options.heap_initial));
    heap.old_threshold = live + MIN(growth, free_bytes() / 4 * 3);
    raise_metadata_threshold();
    space_release(&heap.old, heap.old.start + heap.old_threshold);
    eden_resize();
    heap.usage.full_collections++;
    heap.usage.last_full_start = pause.start;
    heap.usage.full_nanos += report_pause_end(&pause);
}

static bool old_is_due(void) {
    if (options.stress_gc && heap.usage.young_collections % STRESS_FULL_PERIOD == 0) return true;
    return elder_bytes() > heap.old_threshold;
}

static void shrink(void) {
    young_sizing_shrink();
    heap.is_shrunk = true;
    run_full("Periodic Collection", false);
    spaces_release();
}

static void run(Collection collection) {
    switch (collection) {
    case COLLECT_NOTHING: break;
    case COLLECT_YOUNG:
        run_young("Allocation Failure");
        if (old_is_due()) run_full("Allocation Failure", false);
        break;
    case COLLECT_FULL: run_full("Allocation Failure", false); break;
    case COLLECT_EXPLICITLY: run_full("System.gc()", false); break;
    case COLLECT_FOR_METADATA: run_full("Metadata GC Threshold", false); break;
    case COLLECT_EVERYTHING: run_full("Last ditch collection", true); break;
    case COLLECT_AND_SHRINK: shrink(); break;
    case COLLECT_AND_PIN: collect_and_pin(); eden_resize();
    }
}

void heap_collect(Collection collection) {
    heap_settle();
    if (options.verify_heap) heap_verify("before");
    if (collection != COLLECT_AND_SHRINK) {
        heap.demanded_collections++;
        heap.is_shrunk = false;
    }
    run(collection);
    tlabs_resize();
    if (options.verify_heap) heap_verify("after");
}

static bool has_room_for(size_t size) { return size + heap.sizes.limit / RESERVE_SHARE <= free_bytes(); }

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
    memory = old_allocate(size, heap.sizes.limit);
    heap.old_threshold = MIN(heap.old_threshold + size, heap.sizes.limit - free_bytes() / 4);
    eden_resize();
    return memory;
}

HeapUsage heap_usage(void) {
    HeapUsage usage = heap.usage;
    bool is_settled = LOAD_ACQUIRE(&heap.is_settled);
    Sizes sizes = is_settled ? heap.sizes : sizes_in_force();
    size_t old = !is_settled ? FIRST_OLD_THRESHOLD : MAX(elder_bytes(), heap.is_shrunk ? 0 : heap.old_threshold);
    usage.limit = sizes.limit;
    usage.committed =
        MIN(MAX(old + (is_settled ? heap.eden_wanted : sizes.eden_first), options.heap_initial), usage.limit);
    usage.used = MIN(elder_bytes() + space_used(&heap.eden), usage.committed);
    return usage;
}
