// What the low-pause collector aims at, and what the work of a pause has been found to cost.
#pragma once

#include "heap/spaces.h"

// -XX:MaxGCPauseMillis.
int64_t pauses_goal_nanos(void);

// What a young collection aims at. That is a small part of the goal, for a pause takes two or three times as long when
// a helper loses its processor; and a larger one in a job that has not asked to pay for short pauses.
int64_t pauses_young_nanos(void);

// What marking or defragmentation may add to one.
static inline int64_t pauses_extra_nanos(void) { return pauses_young_nanos() / 2; }

void pauses_learn(const YoungOutcome *outcome);

// How long it takes to scan so many cards and copy so many bytes.
int64_t pauses_predict(size_t cards, size_t bytes);
size_t pauses_bytes_copied_in(int64_t nanos);
