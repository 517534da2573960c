// What an attached tool can ask of a job: the operations of wire/attach.h, and through one of them jcmd's commands.
#pragma once

#include "runtime/thread.h"
#include <stdio.h>

// Prints the answer, or returns false after printing what went wrong. Leaves nothing pending; may collect.
bool operation_run(Thread *t, FILE *out, const char *name, const char *const *arguments);
