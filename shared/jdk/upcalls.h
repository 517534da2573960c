// All that this floor asks of diagnostics/, which defines these functions.
#pragma once

#include "runtime/thread.h"

// Publishes the job's counters or brings them up to date. The process's first thread calls this, outside the running
// state, once the job is FIRST_COUNTERS_NANOS old, and then again after as many nanoseconds as it returns, until that
// is 0.
enum { FIRST_COUNTERS_NANOS = 100 * 1000 * 1000 };
int64_t diagnostics_update_counters(void);

// SIGQUIT has come: lets a tool attach if one asks to, and otherwise prints the threads. May collect.
void diagnostics_answer_quit(Thread *t);

// Writes the heap to the new file `path`, after a full collection if `collect_first`. Returns how many bytes, or -1
// with errno set. May collect.
int64_t diagnostics_dump_heap(Thread *t, const char *path, bool collect_first);
