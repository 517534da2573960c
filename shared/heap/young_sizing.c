#include "heap/young_sizing.h"

#include "base/futex.h"
#include "heap/old.h"
#include "heap/pauses.h"
#include "heap/report.h"

#define QUIET_EDEN_BYTES (8 * MIB)

// For each millisecond of the pause goal. Eden starts at the first; it never passes the second, so that a pause is
// near the goal even if everything in it suddenly survives; below the third, pauses would hardly get shorter.
#define FIRST_EDEN_PER_MILLI (128 * KIB)
#define MOST_EDEN_PER_MILLI MIB
#define LEAST_EDEN_PER_MILLI (32 * KIB)

enum {
    PAUSE_SHARE = 16,        // Eden grows while young collections take more than this fraction of the time.
    HASTY_COLLECTIONS = 30,  // So many promote all that lives, once it has been seen that hardly any survivor dies.
};

static int64_t last_collection_end;
static size_t aged_bytes;  // What the last collection left in the survivor space.
static uint32_t hasty_collections_left;
static double
    eden_byte_nanos;  // What pauses have lately cost for each byte of eden; it rises at once and falls slowly.

static uint32_t most_age(void) { return MIN(tunable(options.tenuring_threshold, DEFAULT_TENURING_THRESHOLD), MAX_AGE); }

static size_t for_goal(size_t bytes_per_milli) {
    return bytes_per_milli * (size_t)(pauses_goal_nanos() / NANOS_PER_MILLI);
}

static void set_eden(size_t bytes) {
    if (heap.is_low_pause) {
        double affordable = eden_byte_nanos > 0 ? (double)pauses_young_nanos() / eden_byte_nanos
                                                : (double)for_goal(FIRST_EDEN_PER_MILLI);
        size_t most =
            MAX((size_t)MIN(affordable, (double)for_goal(MOST_EDEN_PER_MILLI)), for_goal(LEAST_EDEN_PER_MILLI));
        if (!options_want_low_pauses())
            most = MAX(most, heap.sizes.eden_first / 2);  // It has not asked to pay for less.
        bytes = MIN(bytes, align_up(most, PAGE_BYTES));
    }
    heap.eden_wanted = MAX(bytes, heap.sizes.eden_least);
}

void young_sizing_start(void) {
    set_eden(heap.sizes.eden_first);
    heap.tenure_age = options.tenuring_threshold.is_given ? most_age() : 1;
}

// The lowest age at which the survivors fill more than the target, as in HotSpot.
static uint32_t age_that_fits(const size_t *bytes_by_age, size_t desired_bytes) {
    uint32_t age = 0;
    for (size_t total = 0; age < most_age() && total <= desired_bytes;) total += bytes_by_age[++age];
    return age;
}

// Copying objects back and forth pays only while most of them die of it.
static uint32_t age_that_pays(const YoungOutcome *outcome, size_t capacity) {
    if (hasty_collections_left) return --hasty_collections_left ? 0 : 1;
    if (aged_bytes > capacity / 4 && outcome->survived_again > aged_bytes / 8 * 7 && heap.is_low_pause) {
        hasty_collections_left = HASTY_COLLECTIONS;
        return 0;
    }
    return outcome->survived_again > aged_bytes / 2 ? 1 : MAX_AGE;
}

static void choose_tenure_age(uint32_t id, const YoungOutcome *outcome) {
    size_t capacity = heap.eden_wanted / heap.sizes.survivor_ratio;
    size_t desired = capacity * tunable(options.target_survivor_percent, DEFAULT_TARGET_SURVIVOR_PERCENT) / 100;
    heap.tenure_age = age_that_fits(outcome->bytes_by_age, desired);

    if (!options.tenuring_threshold.is_given) heap.tenure_age = MIN(heap.tenure_age, age_that_pays(outcome, capacity));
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
    if (eden_bytes >= heap.eden_wanted / 2) {
        double cost = (double)pause_nanos / (double)eden_bytes;
        eden_byte_nanos = MAX(cost, eden_byte_nanos + (cost - eden_byte_nanos) / 4);
        set_eden(eden_for_throughput(pause_nanos, now - last_collection_end));
    }
    choose_tenure_age(id, outcome);
    last_collection_end = now;
}

void young_sizing_shrink(void) {
    heap.eden_wanted = MAX(MIN(heap.eden_wanted, QUIET_EDEN_BYTES), heap.sizes.eden_least);
}
