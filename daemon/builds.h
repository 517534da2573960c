// The queue of layers to build. It lies in the catalog, so a new daemon takes up what the last one left.
#pragma once

#include "base/common.h"

// Whether `key` may be queued. A layer whose builds keep failing, or that jobs keep rejecting, rests for a while.
bool builds_are_allowed(const char *key);

void builds_queue(const char *key);

// Queues the JDK layer `key` unless it is published and intact, or resting.
void builds_ensure_jdk(const char *key);

// Drops the layer `key`, which a job found to be of no use.
void builds_reject(const char *key, const char *reason);

// Starts the next build unless one is under way: JDK layers first, then applications in order of arrival.
void builds_advance(void);

// Ends the build that is under way, if any. It stays queued.
void builds_interrupt(void);

// The title of the layer in the making, or NULL: after builds_advance, that means that nothing is left to build.
const char *builds_current(void);

// How many builds were started, and how many wait for their turn.
uint64_t builds_started(void);
uint32_t builds_waiting(void);
