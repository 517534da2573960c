#include "heap/pauses.h"

#include "base/futex.h"

enum { LONGEST_GOAL_MILLIS = 1000000 };

// Down to a few milliseconds, pauses of half the length cost little more in all.
enum { LARGEST_AIM_SHARE = 5, AIM_SHARE = 25, CHEAP_AIM_NANOS = 4 * NANOS_PER_MILLI };

// Less than this says more about the fixed costs.
enum { TELLING_CARDS = 10000, TELLING_BYTES = 1 << 20 };

static double card_nanos = 100, byte_nanos = 1;

int64_t pauses_goal_nanos(void) {
    return (int64_t)MIN(tunable(options.pause_millis, DEFAULT_PAUSE_MILLIS), LONGEST_GOAL_MILLIS) * NANOS_PER_MILLI;
}

int64_t pauses_young_nanos(void) {
    int64_t goal = pauses_goal_nanos();
    return MIN(goal / LARGEST_AIM_SHARE, options_want_low_pauses() ? CHEAP_AIM_NANOS + goal / AIM_SHARE : goal);
}

static void learn(double *cost, int64_t nanos, size_t count) { *cost += ((double)nanos / (double)count - *cost) / 4; }

void pauses_learn(const YoungOutcome *outcome) {
    if (outcome->cards >= TELLING_CARDS) learn(&card_nanos, outcome->card_nanos, outcome->cards);
    if (outcome->copied_bytes >= TELLING_BYTES) learn(&byte_nanos, outcome->copy_nanos, outcome->copied_bytes);
}

int64_t pauses_predict(size_t cards, size_t bytes) {
    return (int64_t)((double)cards * card_nanos + (double)bytes * byte_nanos);
}

size_t pauses_bytes_copied_in(int64_t nanos) { return (size_t)((double)nanos / byte_nanos); }
