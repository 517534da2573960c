// The running jobs of this user, as /proc and their counters (wire/counters.h) show them.
#pragma once

#include "base/arena.h"

#include <jansson.h>

// What /proc tells of a process or a thread.
typedef struct Task {
    char name[64];
    int64_t cpu_nanos, age_nanos;
    int parent, threads;
    bool catches_quit;  // A job does once it has booted, unless it has -Xrs.
} Task;

// `thread` is 0 for the whole process. False if it has gone.
MUST_CHECK bool task_read(int pid, int thread, Task *task);

// An array of the ids of the threads of `pid`, or for 0 of all processes.
json_t *task_ids(int pid);

// An object with the figures of `pid`, of which those of a job are null for any other process. NULL if it has gone.
json_t *process_describe(int pid);

// An array of those, for all jobs.
json_t *jobs_list(void);

// The job that `operand` names. Ends the tool if there is none.
int job_named(const char *operand);
