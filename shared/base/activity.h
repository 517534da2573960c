// Where the main thread's time goes, for `carafe why`. Slow paths say what they are, and each moment counts for the
// innermost. A switch reads the processor's cycle counter and makes no system call.
#pragma once

#include "base/common.h"

typedef enum __attribute__((packed)) Activity {
    ACTIVITY_RUNNING,  // Compiled and native code.
    ACTIVITY_CLAIMING,
    ACTIVITY_LOADING,
    ACTIVITY_LINKING,
    ACTIVITY_INITIALIZING,
    ACTIVITY_INTERPRETING,  // Has a scope of its own, below.
    ACTIVITY_COLLECTING,
    ACTIVITY_PAGING,
    ACTIVITY_WAITING,
    ACTIVITY_COUNT
} Activity;

typedef struct ActivityState {
    Activity activity;
    bool is_interpreting;
} ActivityState;

// A stretch is the time from one entry into the interpreter until it next calls or returns to other code.
typedef struct ActivityLedger {
    ActivityState state;
    int32_t stretches_to_skip;
    uint32_t stretches_timed;
    int64_t since, stretch_start;  // In ticks. The second is 0 unless a stretch is being timed.
    int64_t ticks[ACTIVITY_COUNT];
} ActivityLedger;

extern _Thread_local ActivityLedger activity_ledger __attribute__((tls_model("initial-exec")));

// Starts the account, which is of the calling thread. That must last as long as the process.
void activities_start(void);

// Shares out the time since then. Any thread.
void activities_so_far(int64_t nanos[ACTIVITY_COUNT]);

const char *activity_name(Activity activity);

// Returns the earlier state.
ActivityState activity_switch(ActivityState next);
static inline void activity_restore(const ActivityState *earlier) { activity_switch(*earlier); }

// The rest of the enclosing block counts as `activity`, but for the bytecode that is interpreted in it.
#define ACTIVITY_SCOPE(activity)                                                                                       \
    ActivityState earlier_activity __attribute__((cleanup(activity_restore), unused)) =                                \
        activity_switch((ActivityState){activity, false})

void activity_time_stretch(void);

static inline bool activity_set_interpreting(bool now) {
    ActivityLedger *ledger = &activity_ledger;
    if (ledger->state.is_interpreting == now) return now;
    ledger->state.is_interpreting = now;
    if (UNLIKELY(now ? --ledger->stretches_to_skip < 0 : ledger->stretch_start != 0)) activity_time_stretch();
    return !now;
}
static inline void activity_restore_interpreting(const bool *earlier) { activity_set_interpreting(*earlier); }

// Says whether the rest of the enclosing block is the interpreter. Cheap enough for every call between tiers.
#define INTERPRETING_SCOPE(now)                                                                                        \
    bool was_interpreting __attribute__((cleanup(activity_restore_interpreting), unused)) =                            \
        activity_set_interpreting(now)
