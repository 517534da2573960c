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

// Whether `t` holds the monitor. Never collects.
bool monitor_is_held(Thread *t, Ref object);

// Object.wait, for `millis` or without end if that is 0; Object.notify and notifyAll. They return false with an
// exception pending. The first may collect, the second only when it fails.
MUST_CHECK bool monitor_wait(Thread *t, Ref object, int64_t millis);
MUST_CHECK bool monitor_notify(Thread *t, Ref object, bool all);

// Waits to be notified as the VM does, on class initialization for one: interrupts neither end the wait nor are
// cleared, and the thread's status stays as it is. `t` holds the monitor. May collect.
void monitor_wait_uninterruptibly(Thread *t, Ref object);

// Before a collection: turns idle monitors back into status words. The objects of the others are roots.
void monitors_deflate(void);
void monitors_visit(RefVisitor visit, void *context);
