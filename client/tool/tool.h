// carafe-tool: every command of `carafe` but `run`. One file per command.
#pragma once

#include "base/common.h"

enum { EXIT_USAGE = 2 };

// Texts that were not given are NULL, and numbers 0.
typedef struct Invocation {
    const char *operand;
    bool json, all, locks;
    const char *sort, *filter, *app, *show, *method, *dump;
    double limit, count, interval;
} Invocation;

// Each returns the exit status.
int command_apps(Invocation invocation);
int command_class(Invocation invocation);
int command_classes(Invocation invocation);
int command_clean(Invocation invocation);
int command_evict(Invocation invocation);
int command_gcstat(Invocation invocation);
int command_heap(Invocation invocation);
int command_home(Invocation invocation);
int command_ps(Invocation invocation);
int command_stack(Invocation invocation);
int command_status(Invocation invocation);
int command_stop(Invocation invocation);
int command_strings(Invocation invocation);
int command_top(Invocation invocation);
int command_verify(Invocation invocation);
int command_wait(Invocation invocation);
int command_why(Invocation invocation);

// Prints "carafe: <message>" and exits with `status`.
_Noreturn void tool_fail(int status, const char *format, ...) PRINTF_LIKE(2, 3);
