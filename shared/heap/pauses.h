// What the low-pause collector aims at, and what the work of a pause has been found to cost.
#pragma once

#include "heap/spaces.h"

// -XX:MaxGCPauseMillis. Pauses vary, so a young collection aims at a part of it only.
int64_t pauses_goal_nanos(void);
static inline int64_t pauses_young_nanos(void) { return pauses_goal_nanos() / 5; }

// What marking or defragmentation may add to one.
static inline int64_t pauses_extra_nanos(void) { return pauses_goal_nanos() / 10; }

void pauses_learn(const YoungOutcome *outcome);

// How long it takes to scan so many cards and copy so many bytes.
int64_t pauses_predict(size_t cards, size_t bytes);
size_t pauses_bytes_copied_in(int64_t nanos);
