// What the collector's own thread does: the low-pause collector's marking and sweeping, and keeping watch.
#include "base/futex.h"
#include "heap/card_roots.h"
#include "heap/cycle.h"
#include "heap/pauses.h"
#include "heap/prefault.h"
#include <time.h>

#define QUIET_NANOS (2 * (int64_t)NANOS_PER_SECOND)

enum { QUIET_SHARE = 20 };  // A quiet job uses less than this fraction of one processor, and causes no collection.

typedef struct Activity {
    int64_t time, processor_nanos;
    uint64_t collections;
} Activity;

static Activity last_seen;
static bool is_resting;  // The job has gone quiet, and caused no collection since.
static bool is_shrink_due;
static int64_t next_card_check;

static Activity activity(void) {
    struct timespec spent;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &spent);
    return (Activity){monotonic_nanos(), spent.tv_sec * NANOS_PER_SECOND + spent.tv_nsec, heap.demanded_collections};
}

static bool has_woken(void) { return is_resting && heap.demanded_collections != last_seen.collections; }

bool heap_has_background_work(void) {
    return has_woken() || prefault_is_due() || cycle_phase() == PHASE_MARKING || cycle_phase() == PHASE_SWEEPING ||
           cycle_wants_pause();
}

// Returns when to look again.
static int64_t watch_for_quiet(void) {
    if (is_resting && !has_woken()) return NO_DEADLINE;
    if (!is_resting && monotonic_nanos() < last_seen.time + QUIET_NANOS) return last_seen.time + QUIET_NANOS;
    Activity before = last_seen;
    last_seen = activity();
    is_resting = last_seen.collections == before.collections &&
                 (last_seen.processor_nanos - before.processor_nanos) * QUIET_SHARE < last_seen.time - before.time;
    is_shrink_due = is_resting && heap_usage().committed > options.heap_initial;
    if (is_shrink_due) heap.is_shrunk = true;
    if (is_shrink_due && heap.is_low_pause) cycle_request();
    return last_seen.time;
}

// Scanning them early can take most of such a program's time, so only one that has asked for short pauses pays that.
static bool could_cards_pile_up(void) {
    return options_want_low_pauses() && pauses_predict(space_used(&heap.old) / CARD_BYTES, 0) > pauses_young_nanos();
}

// A program that changes old objects and allocates little would otherwise leave too many cards to one pause.
static bool have_cards_piled_up(void) {
    int64_t now = monotonic_nanos();
    if (now < next_card_check) return false;
    next_card_check = now + (is_resting ? NANOS_PER_SECOND : MAX(pauses_young_nanos() / 4, NANOS_PER_MILLI));
    return pauses_predict(card_roots_sample(), 0) > pauses_young_nanos();
}

Chore heap_work_in_background(void) {
    if (cycle_wants_pause() || (could_cards_pile_up() && have_cards_piled_up()))
        return (Chore){.collection = COLLECT_STEP};
    if (prefault_is_due()) return (Chore){.memory = prefault_next()};
    if (cycle_step()) return (Chore){0};
    int64_t until = watch_for_quiet();
    if (cycle_phase() == PHASE_DEFRAGMENTING) {
        until = MIN(until, monotonic_nanos() + pauses_goal_nanos());
    } else if (is_shrink_due && !cycle_is_requested()) {
        is_shrink_due = false;
        return (Chore){.collection = COLLECT_AND_SHRINK};
    }
    return (Chore){.rest_until = could_cards_pile_up() ? MIN(until, next_card_check) : until};
}
