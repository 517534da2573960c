#include "heap/young_sizing.h"

#include "heap/report.h"

#define QUIET_EDEN_BYTES (8 * MIB)

enum { PAUSE_SHARE = 16 };  // Eden grows while young collections take more than this fraction of the time.

static int64_t last_collection_end;
static size_t aged_bytes;  // What the last collection left in the survivor space.

static uint32_t most_age(void) { return MIN(tunable(options.tenuring_threshold, DEFAULT_TENURING_THRESHOLD), MAX_AGE); }

void young_sizing_start(void) {
    heap.eden_wanted = heap.sizes.eden_first;
    heap.tenure_age = options.tenuring_threshold.is_given ? most_age() : 1;
}

// The lowest age at which the survivors fill more than the target, as in HotSpot.
static uint32_t age_that_fits(const size_t *bytes_by_age, size_t desired_bytes) {
    uint32_t age = 0;
    for (size_t total = 0; age < most_age() && total <= desired_bytes;) total += bytes_by_age[++age];
    return age;
}

static void choose_tenure_age(uint32_t id, const YoungOutcome *outcome) {
    size_t capacity = heap.eden_wanted / heap.sizes.survivor_ratio;
    size_t desired = capacity * tunable(options.target_survivor_percent, DEFAULT_TARGET_SURVIVOR_PERCENT) / 100;
    heap.tenure_age = age_that_fits(outcome->bytes_by_age, desired);

    // Copying objects back and forth pays only while most of them die of it.
    if (!options.tenuring_threshold.is_given && outcome->survived_again > aged_bytes / 2) heap.tenure_age = 1;
    aged_bytes = space_used(&heap.survivors);
    report_ages(id, desired, most_age(), outcome->bytes_by_age);
}

static size_t eden_for_throughput(int64_t pause_nanos, int64_t period_nanos) {
    size_t doubled = heap.eden_wanted * 2;
    if (heap.eden_wanted < heap.sizes.eden_first) return MIN(doubled, heap.sizes.eden_first);
    bool is_costly = pause_nanos * (PAUSE_SHARE + 1) > period_nanos && !options.stress_gc;
    bool may_grow = heap.sizes.eden_ample == heap.sizes.eden_most || doubled <= MAX(heap.sizes.eden_ample, old_used());
    return is_costly && may_grow ? MIN(doubled, heap.sizes.eden_most) : heap.eden_wanted;
}

void young_sizing_update(uint32_t id, const YoungOutcome *outcome, size_t eden_bytes, int64_t pause_nanos) {
    int64_t now = monotonic_nanos();
    if (eden_bytes >= heap.eden_wanted / 2)
        heap.eden_wanted = eden_for_throughput(pause_nanos, now - last_collection_end);
    choose_tenure_age(id, outcome);
    last_collection_end = now;
}

void young_sizing_shrink(void) {
    heap.eden_wanted = MAX(MIN(heap.eden_wanted, QUIET_EDEN_BYTES), heap.sizes.eden_least);
}
