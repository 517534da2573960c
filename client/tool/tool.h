// carafe-tool: every command of `carafe` but `run`. One file per command.
#pragma once

#include "base/common.h"

enum { EXIT_USAGE = 2 };

typedef struct Invocation {
    const char *operand;  // Or NULL.
    bool json;
} Invocation;

// Each returns the exit status.
int command_apps(Invocation invocation);
int command_classes(Invocation invocation);
int command_clean(Invocation invocation);
int command_evict(Invocation invocation);
int command_home(Invocation invocation);
int command_status(Invocation invocation);
int command_stop(Invocation invocation);
int command_verify(Invocation invocation);
int command_wait(Invocation invocation);
int command_why(Invocation invocation);

// Prints "carafe: <message>" and exits with `status`.
_Noreturn void tool_fail(int status, const char *format, ...) PRINTF_LIKE(2, 3);
