// The daemon's connections. A job sends one message; the tool sends one request and gets replies.
#pragma once

#include <stdbool.h>

// Serves `listener` on the default loop. A STOP request stops that loop.
void server_start(int listener);

// Takes in all that has been sent so far, without waiting.
void server_drain(void);

// Tells those who wait of a new build, or lets them go if none is left. Call after each round of events.
void server_update_waiters(void);

// Counts the connections so far.
unsigned long server_activity(void);

// Whether the tool has had an answer, which proves that this daemon works.
bool server_has_answered(void);
