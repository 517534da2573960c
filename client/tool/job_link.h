// The tool's side of a conversation with a job (wire/attach.h).
#pragma once

#include "base/common.h"

typedef struct JobAnswer {
    bool succeeded;
    char *text;  // A malloc block: the answer, or else why there is none.
} JobAnswer;

// Asks the job `pid` for `operation`, with up to two arguments, and waits `seconds` at most for each step; 0 is for an
// operation that may take any time.
JobAnswer job_ask(int pid, int seconds, const char *operation, const char *first, const char *second);

// The answer's text, however long that takes. Ends the tool if there is none.
char *job_demand(int pid, const char *operation, const char *first, const char *second);
