// Sleeping on a word of memory.
#pragma once

#include "base/common.h"

enum { NANOS_PER_MILLI = 1000000, NANOS_PER_SECOND = 1000000000 };

// Deadlines are on the clock of monotonic_nanos.
#define NO_DEADLINE INT64_MAX

// The deadline `count` units of `unit_nanos` from now, or the latest that there is.
int64_t deadline_after(int64_t count, int64_t unit_nanos);

// Sleeps if `*word` is `expected`, until woken or `deadline`. May return early for no reason. Keeps errno.
void futex_wait(uint32_t *word, uint32_t expected, int64_t deadline);

void futex_wake_one(uint32_t *word);
void futex_wake_all(uint32_t *word);
