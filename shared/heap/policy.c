// When to collect what, and how far the old generation may grow.
#include "base/lock.h"
#include "base/log.h"
#include "heap/cycle.h"
#include "heap/defragment.h"
#include "heap/pauses.h"
#include "heap/prefault.h"
#include "heap/report.h"
#include "heap/young_sizing.h"

#define FIRST_OLD_THRESHOLD (128 * MIB)
#define MIN_OLD_GROWTH (96 * MIB)  // Between collections of the old generation, if the limit allows.

enum {
    RESERVE_SHARE = 64,       // With less than this fraction free, the heap is full: collecting on would only thrash.
    STRESS_FULL_PERIOD = 64,  // In stress mode, one collection in so many is a full one.
};

static size_t metadata_threshold;

static size_t elder_bytes(void) { return old_used() + space_used(&heap.survivors); }

static size_t free_bytes(void) {
    size_t used = elder_bytes();
    return heap.sizes.limit - MIN(used, heap.sizes.limit);
}

static void set_old_threshold(void) {
    if (heap.is_low_pause) {
        cycle_set_threshold();
    } else {
        size_t room = heap.sizes.limit - MIN(heap.live_bytes, heap.sizes.limit);
        heap.old_threshold = heap.live_bytes + MIN(old_wanted_growth(), heap.live_bytes ? room / 4 * 3 : room / 2);
    }
}

// The low-pause collector goes on allocating past its threshold, but with a pause now and then.
static void set_large_limit(void) {
    size_t paced = old_used() + MIN(heap.eden_wanted, free_bytes() / 2);
    heap.large_limit = heap.is_low_pause ? MAX(heap.old_threshold, paced) : heap.old_threshold;
}

void heap_settle(void) {
    static Lock lock = LOCK_INITIALIZER;
    if (LOAD_ACQUIRE(&heap.is_settled)) return;
    LOCK_SCOPE(&lock);
    if (heap.is_settled) return;
    heap.sizes = sizes_in_force();
    heap.is_low_pause = options_want_low_pauses();
    young_sizing_start();
    set_old_threshold();
    set_large_limit();
    tlabs_resize();
    spaces_open();
    STORE_RELEASE(&heap.is_settled, true);
    report_collector();
}

static size_t first_metadata_threshold(void) { return options.metaspace_initial ?: DEFAULT_METASPACE_THRESHOLD; }

bool heap_is_metadata_due(void) {
    return sections_private_bytes() > (metadata_threshold ?: first_metadata_threshold());
}

static void raise_metadata_threshold(void) {
    metadata_threshold = MAX(2 * sections_private_bytes(), first_metadata_threshold());
}

void old_note_collected(size_t live_bytes) {
    heap.live_bytes = live_bytes;
    heap.usage.last_full_start = monotonic_nanos();
    raise_metadata_threshold();
}

size_t old_wanted_growth(void) {
    size_t live = heap.live_bytes;
    return MAX(MAX(live, live ? MIN_OLD_GROWTH : FIRST_OLD_THRESHOLD),
               options.heap_initial - MIN(live, options.heap_initial));
}

static void run_young(const char *cause) {
    int64_t start = monotonic_nanos();
    CyclePlan plan = heap.is_low_pause ? cycle_before_young() : (CyclePlan){0};
    Event pause = report_pause_start(report_new_id(), plan.kind ?: "Young", plan.kind ? plan.cause : cause);
    bool is_telling = !defragmentation.last_batch;
    size_t eden_bytes = space_used(&heap.eden);
    YoungOutcome outcome = collect_young(plan.promotes_all ? 0 : heap.tenure_age);
    pauses_learn(&outcome);
    report_copying(pause.id, &outcome);
    young_sizing_update(pause.id, &outcome, is_telling ? eden_bytes : 0, monotonic_nanos() - pause.start);
    pause.start = start;
    if (heap.is_low_pause) cycle_after_young(&plan, start);
    eden_resize();
    prefault_plan(outcome.copied_bytes);
    heap.usage.young_collections++;
    heap.usage.young_nanos += report_pause_end(&pause);
}

static void run_full(const char *cause, bool clear_soft) {
    Event pause = report_pause_start(report_new_id(), "Full", cause);
    cycle_abandon();
    collect_full(clear_soft || heap.live_bytes > heap.sizes.limit / 8 * 7);
    old_note_collected(old_used());
    set_old_threshold();
    if (!heap.is_low_pause) space_release(&heap.old, heap.old.start + heap.old_threshold);
    eden_resize();
    heap.usage.full_collections++;
    heap.usage.full_nanos += report_pause_end(&pause);
}

// The program has outrun the cycle. Ending that in a pause is quicker than a full collection.
static void run_rest_of_cycle(void) {
    if (cycle_phase() == PHASE_IDLE || cycle_phase() == PHASE_DEFRAGMENTING) return;
    Event pause = report_pause_start(report_new_id(), "Cleanup", "Allocation Failure");
    cycle_hurry();
    eden_resize();
    heap.usage.full_nanos += report_pause_end(&pause);
}

static bool has_room_for(size_t size) { return size + heap.sizes.limit / RESERVE_SHARE <= free_bytes(); }

static bool is_exhausted(void) { return !has_room_for(heap.eden_wanted / 8); }

static void move_to_low_pauses_if_large(void) {
    if (heap.is_low_pause || options.use_serial || options.use_parallel || options.building_layer) return;
    if (old_used() < LARGE_OLD_BYTES) return;
    log_print("gc,ergo", LOG_INFO, "The old generation holds %zuM: moving to the low-pause collector",
              old_used() / MIB);
    heap.is_low_pause = true;
    set_old_threshold();
}

static bool is_full_due(void) {
    uint64_t stress_period = heap.is_low_pause ? STRESS_FULL_PERIOD * 16 : STRESS_FULL_PERIOD;
    if (old_is_overgrown() || (options.stress_gc && heap.usage.young_collections % stress_period == 0)) return true;
    return heap.is_low_pause ? is_exhausted() : elder_bytes() > heap.old_threshold;
}

static void run_young_and_more(const char *cause) {
    run_young(cause);
    move_to_low_pauses_if_large();
    if (is_exhausted() && !old_is_overgrown()) run_rest_of_cycle();
    if (is_full_due()) run_full("Allocation Failure", false);
}

static void run_old(const char *cause, bool concurrently) {
    if (concurrently && heap.is_low_pause) {
        raise_metadata_threshold();
        cycle_request();
        run_young_and_more(cause);
    } else {
        run_full(cause, false);
    }
}

// The low-pause collector has just been through a cycle, unless the job has woken up.
static void shrink(void) {
    if (!heap.is_shrunk) return;
    young_sizing_shrink();
    if (heap.is_low_pause) {
        run_young_and_more("Periodic Collection");
    } else {
        run_full("Periodic Collection", false);
    }
    spaces_release(cycle_phase() == PHASE_IDLE);
}

static void run(Collection collection) {
    switch (collection) {
    case COLLECT_NOTHING: break;
    case COLLECT_YOUNG: run_young_and_more("Allocation Failure"); break;
    case COLLECT_STEP: run_young_and_more("Preventive Collection"); break;
    case COLLECT_FULL: run_full("Allocation Failure", false); break;
    case COLLECT_EXPLICITLY: run_old("System.gc()", options.concurrent_system_gc); break;
    case COLLECT_FOR_METADATA: run_old("Metadata GC Threshold", true); break;
    case COLLECT_EVERYTHING: run_full("Last ditch collection", true); break;
    case COLLECT_AND_SHRINK: shrink(); break;
    case COLLECT_AND_PIN: collect_and_pin(); eden_resize();
    }
}

void heap_collect(Collection collection) {
    heap_settle();
    if (!heap.worker_count) heap.worker_count = sizes_worker_count();
    old_make_walkable();
    if (options.verify_heap) heap_verify("before");
    if (collection != COLLECT_AND_SHRINK && collection != COLLECT_STEP) {
        heap.demanded_collections++;
        heap.is_shrunk = false;
    }
    run(collection);
    set_large_limit();
    tlabs_resize();
    if (options.verify_heap) heap_verify("after");
}

// An object that is larger than the old generation was meant to grow leaves as much room after it as there was to be.
static void *allocate_past_threshold(size_t size) {
    void *memory = old_allocate(size, heap.sizes.limit);
    if (!memory) return NULL;
    if (!heap.is_low_pause) heap.old_threshold = MIN(heap.old_threshold + size, heap.sizes.limit - free_bytes() / 4);
    set_large_limit();
    eden_resize();
    return memory;
}

static void *try_to_allocate(size_t size, bool past_threshold) {
    if (!has_room_for(size)) return NULL;
    return heap_allocate(NULL, size) ?: past_threshold ? allocate_past_threshold(size) : NULL;
}

void *heap_collect_and_allocate(size_t size) {
    uint64_t full_collections = heap.usage.full_collections;
    heap_collect(COLLECT_YOUNG);
    void *memory = try_to_allocate(size, heap.is_low_pause);
    if (memory) return memory;
    if (heap.is_low_pause) {
        old_make_walkable();
        run_rest_of_cycle();
        memory = try_to_allocate(size, true);
        if (memory) return memory;
    }
    if (heap.is_low_pause || heap.usage.full_collections == full_collections) heap_collect(COLLECT_FULL);
    if (!has_room_for(size)) heap_collect(COLLECT_EVERYTHING);
    return try_to_allocate(size, true);
}

HeapUsage heap_usage(void) {
    HeapUsage usage = heap.usage;
    bool is_settled = LOAD_ACQUIRE(&heap.is_settled);
    Sizes sizes = is_settled ? heap.sizes : sizes_in_force();
    size_t elder = elder_bytes(), spread = space_used(&heap.old);
    size_t old =
        heap.is_shrunk ? elder : MAX(MAX(elder, spread), is_settled ? heap.old_threshold : FIRST_OLD_THRESHOLD);
    usage.limit = sizes.limit;
    usage.committed =
        MIN(MAX(old + (is_settled ? heap.eden_wanted : sizes.eden_first), options.heap_initial), usage.limit);
    usage.used = MIN(elder + space_used(&heap.eden), usage.committed);
    return usage;
}
