// Threads that help with a pause. They start when they are first wanted, and one that comes late is not waited for.
#pragma once

#include "heap/object.h"

// Runs `task` as worker 0, and with `parallel` lets helpers run it too. So worker 0 must be able to do it all.
void workers_run(void (*task)(uint32_t worker), bool parallel);

// Objects that one worker has yet to scan.
typedef struct WorkStack {
    Ref *base, *top;
} WorkStack;

// For a task whose workers share their stacks: each calls this before it takes on any work.
void workers_join(uint32_t worker);

extern bool workers_are_hungry;

// Gives the older half of `stack` away. For a worker that sees that others are hungry.
void workers_share(WorkStack *stack);

// Fills an empty stack from what others give away. Returns false once all have run out of work.
MUST_CHECK bool workers_take(WorkStack *stack);
