#include "base/futex.h"
#include "base/activity.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int64_t deadline_after(int64_t count, int64_t unit_nanos) {
    int64_t nanos = 0;
    bool overflows =
        __builtin_mul_overflow(count, unit_nanos, &nanos) || __builtin_add_overflow(nanos, monotonic_nanos(), &nanos);
    return overflows ? NO_DEADLINE - 1 : nanos;
}

void futex_wait(uint32_t *word, uint32_t expected, int64_t deadline) {
    ACTIVITY_SCOPE(activity_ledger.state.activity == ACTIVITY_COLLECTING ? ACTIVITY_COLLECTING : ACTIVITY_WAITING);
    int kept = errno;
    struct timespec until = {deadline / NANOS_PER_SECOND, deadline % NANOS_PER_SECOND};
    syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected, deadline == NO_DEADLINE ? NULL : &until, NULL,
            FUTEX_BITSET_MATCH_ANY);
    errno = kept;
}

void futex_wake_one(uint32_t *word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1); }

void futex_wake_all(uint32_t *word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX); }
