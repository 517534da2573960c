// What the collector's own thread does. It watches for a job that has gone quiet.
#include "base/futex.h"
#include "heap/spaces.h"
#include <time.h>

#define QUIET_NANOS (2 * (int64_t)NANOS_PER_SECOND)

enum { QUIET_SHARE = 20 };  // A quiet job uses less than this fraction of one processor, and causes no collection.

typedef struct Activity {
    int64_t time, processor_nanos;
    uint64_t collections;
} Activity;

static Activity last_seen;
static bool is_resting;  // Until the job causes a collection.

static Activity activity(void) {
    struct timespec spent;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &spent);
    return (Activity){monotonic_nanos(), spent.tv_sec * NANOS_PER_SECOND + spent.tv_nsec, heap.demanded_collections};
}

bool heap_has_background_work(void) { return is_resting && heap.demanded_collections != last_seen.collections; }

static Chore watch_for_quiet(void) {
    if (is_resting && heap.demanded_collections == last_seen.collections) return (Chore){.rest_until = NO_DEADLINE};
    if (!is_resting && monotonic_nanos() < last_seen.time + QUIET_NANOS)
        return (Chore){.rest_until = last_seen.time + QUIET_NANOS};
    Activity before = last_seen;
    last_seen = activity();
    is_resting = last_seen.collections == before.collections &&
                 (last_seen.processor_nanos - before.processor_nanos) * QUIET_SHARE < last_seen.time - before.time;
    bool may_shrink = is_resting && heap_usage().committed > options.heap_initial;
    return (Chore){.collection = may_shrink ? COLLECT_AND_SHRINK : COLLECT_NOTHING};
}

Chore heap_work_in_background(void) { return watch_for_quiet(); }
