// Object monitors and identity hashes. `object` is never null.
#pragma once

#include "runtime/thread.h"

enum { MONITOR_CONTENDED = 2 };  // In Monitor.owner: someone may be asleep on it.

// What an inflated status word is the index of.
typedef struct Monitor {
    uint32_t owner;  // 0, or the owner's Thread.thin_lock, perhaps with MONITOR_CONTENDED.
    uint32_t users;  // Threads that are waiting in it or for it.
    uint32_t hash;
    Ref object;  // 0 while the monitor is free.
    uint64_t reentries;
    struct Waiter *waiters;
    struct Monitor *next_free;
} Monitor;

extern Monitor *monitors;

// May collect. Compiled code and its stubs repeat the paths on which nobody waits:
// - A status word with nothing but an age becomes age | t->thin_lock by compare-and-swap, and is put back the same way.
// - So does the owner of a Monitor, between 0 and t->thin_lock.
// - Entering again is counted in Thread.reentries if that is free or counts for the same object, which takes no atomic
//   instruction. An exit uses up those first.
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
