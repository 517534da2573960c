#include "base/activity.h"

#include "base/machine.h"

// A job that interprets much changes tiers millions of times. After the first stretches, one stands for many; but only
// so much of it does, since a long one has most likely met a page fault or another process.
enum { EXACT_STRETCHES = 20000, STRETCHES_PER_SAMPLE = 61, LONGEST_TYPICAL_TICKS = 30000 };

_Thread_local ActivityLedger activity_ledger __attribute__((tls_model("initial-exec")));

static const ActivityLedger *account;
static int64_t start_nanos;

const char *activity_name(Activity activity) {
    static const char names[ACTIVITY_COUNT][28] = {
        [ACTIVITY_RUNNING] = "compiled and native code",
        [ACTIVITY_CLAIMING] = "claims",
        [ACTIVITY_LOADING] = "loading",
        [ACTIVITY_LINKING] = "linking",
        [ACTIVITY_INITIALIZING] = "initializers",
        [ACTIVITY_INTERPRETING] = "interpreted code",
        [ACTIVITY_COLLECTING] = "collection",
        [ACTIVITY_PAGING] = "huge page faults",
        [ACTIVITY_WAITING] = "waiting",
    };
    return names[activity];
}

// Moves the stretch's time over from the activity that it has been part of.
static void end_stretch(ActivityLedger *ledger, int64_t now) {
    int64_t ticks = now - ledger->stretch_start;
    if (ledger->stretches_timed > EXACT_STRETCHES)
        ticks += MIN(ticks, LONGEST_TYPICAL_TICKS) * (STRETCHES_PER_SAMPLE - 1);
    ledger->ticks[ACTIVITY_INTERPRETING] += ticks;
    ledger->ticks[ledger->state.activity] -= ticks;
    ledger->stretch_start = 0;
}

void activity_time_stretch(void) {
    ActivityLedger *ledger = &activity_ledger;
    if (!ledger->state.is_interpreting) {
        end_stretch(ledger, machine_ticks());
        return;
    }
    ledger->stretches_timed += ledger->stretches_timed <= EXACT_STRETCHES;
    ledger->stretches_to_skip = ledger->stretches_timed > EXACT_STRETCHES ? STRETCHES_PER_SAMPLE - 1 : 0;
    ledger->stretch_start = machine_ticks();
}

static void settle(ActivityLedger *ledger, int64_t now) {
    ledger->ticks[ledger->state.activity] += now - ledger->since;
    ledger->since = now;
}

ActivityState activity_switch(ActivityState next) {
    ActivityLedger *ledger = &activity_ledger;
    ActivityState earlier = ledger->state;
    if (ledger != account) return earlier;
    activity_set_interpreting(false);
    if (next.activity != earlier.activity) settle(ledger, machine_ticks());
    ledger->state.activity = next.activity;
    activity_set_interpreting(next.is_interpreting);
    return earlier;
}

void activities_start(void) {
    start_nanos = monotonic_nanos();
    activity_ledger = (ActivityLedger){.since = machine_ticks()};
    account = &activity_ledger;
}

void activities_so_far(int64_t nanos[ACTIVITY_COUNT]) {
    ActivityLedger ledger = account ? *account : (ActivityLedger){0};
    int64_t now = account ? machine_ticks() : 0;
    if (ledger.stretch_start) end_stretch(&ledger, now);
    settle(&ledger, now);
    double all_ticks = 1, all_nanos = (double)(monotonic_nanos() - start_nanos);
    for (int i = 0; i < ACTIVITY_COUNT; i++) all_ticks += (double)MAX(ledger.ticks[i], 0);
    for (int i = 0; i < ACTIVITY_COUNT; i++)
        nanos[i] = (int64_t)((double)MAX(ledger.ticks[i], 0) / all_ticks * all_nanos);
}
