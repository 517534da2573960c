// The daemon's log: what was built and dropped, and why. It never takes more than two small files.
#pragma once

#include "base/common.h"

void log_line(const char *format, ...) PRINTF_LIKE(1, 2);

// Logs the line and ends the daemon with a failure.
_Noreturn void log_and_exit(const char *format, ...) PRINTF_LIKE(1, 2);

// Makes the log the standard error, so that it also shows a crash.
void log_open(void);
