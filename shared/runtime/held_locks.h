// Which locks a thread holds and which it waits for, for thread dumps. All inside a safepoint operation only.
#pragma once

#include "base/vector.h"
#include "runtime/thread.h"

// A monitor, and the place in the thread's stack trace of the frame that locked it.
typedef struct HeldMonitor {
    Handle object;
    uint32_t depth;
} HeldMonitor;

typedef VECTOR(HeldMonitor) HeldMonitors;

// Those of the synchronized methods and blocks of `peer`, youngest first, in new handles of `t`.
HeldMonitors held_monitors(Thread *t, Arena *arena, Thread *peer);

// Consecutive handles.
typedef struct HandleRun {
    Handle first;
    int32_t count;
} HandleRun;

// The locks of java.util.concurrent that some thread owns, in new handles of `t`. It traces the whole heap.
HandleRun owned_synchronizers(Thread *t);

// The java.lang.Thread that owns `lock` if that is a lock of java.util.concurrent; else 0.
Ref synchronizer_owner(Ref lock);

typedef struct AwaitedLock {
    Ref object;     // The monitor that the thread waits in or for, what it has parked on, or 0.
    Thread *owner;  // Or NULL.
    bool is_parked;
} AwaitedLock;

AwaitedLock awaited_lock(const Thread *peer);

// Whether `peer` is in a cycle of threads that each wait for a monitor, or for any lock, that the next holds.
bool is_deadlocked(const Thread *peer, bool monitors_only);
