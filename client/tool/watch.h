// What the commands that take samples over time share: their pace, and the terminal.
#pragma once

#include "client/tool/tool.h"

// How many samples to take: --count, or else one, or no end for people at a terminal.
int64_t watch_count(const Invocation *invocation);

int64_t watch_interval_nanos(const Invocation *invocation);

// Flushes the output and waits. False if the user has pressed q on a screen that was taken over.
MUST_CHECK bool watch_pause(int64_t nanos);

// If the output is a terminal, fits tables to its width and returns its height; else 0.
int screen_measure(void);

// Uses the terminal's alternate screen, and single keys, until the tool ends.
void screen_take_over(void);
void screen_clear(void);
