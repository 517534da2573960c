// Object monitors and identity hashes. `object` is never null.
#pragma once

#include "runtime/thread.h"

// May collect. The fast path, which compiled code repeats: a status word with nothing but an age becomes
// age | t->thin_lock by compare-and-swap, and is put back the same way.
void monitor_enter(Thread *t, Ref object);

// Returns false with IllegalMonitorStateException pending; collects only then.
MUST_CHECK bool monitor_exit(Thread *t, Ref object);

// Never 0; never collects.
int32_t object_identity_hash(Thread *t, Ref object);
