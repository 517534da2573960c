// How a thread waits: for a condition, in Thread.sleep and in LockSupport.park; and how it is interrupted.
#pragma once

#include "runtime/thread.h"

// The values of Thread.threadStatus, which are JVMTI's thread states.
typedef enum JavaStatus {
    JAVA_STATUS_NEW = 0,
    JAVA_STATUS_TERMINATED = 0x002,
    JAVA_STATUS_RUNNABLE = 0x005,
    JAVA_STATUS_SLEEPING = 0x0e1,
    JAVA_STATUS_WAITING = 0x191,
    JAVA_STATUS_TIMED_WAITING = 0x1a1,
    JAVA_STATUS_PARKED = 0x291,
    JAVA_STATUS_TIMED_PARKED = 0x2a1,
    JAVA_STATUS_BLOCKED = 0x401,
} JavaStatus;

// Does nothing if `thread` has no java.lang.Thread. Never collects.
void thread_set_status(Thread *thread, JavaStatus status);

// Of a thread that has a java.lang.Thread.
JavaStatus thread_status(const Thread *thread);

// Whether the lengths of delays are measured, and not just their number. ThreadMXBean switches it.
extern bool delays_are_timed;

// Thread.blocked or .waited, with the time of the delay that is under way. Inside a safepoint operation.
Delays thread_delays_so_far(Thread *thread, const Delays *delays);

// Waits until `is_done`, which is asked in the running state, or until `deadline` (see base/futex.h). Returns its last
// answer. Whoever makes it true calls thread_wake afterwards. May collect.
bool thread_block(Thread *t, bool (*is_done)(Thread *t, void *context), void *context, int64_t deadline);
void thread_wake(Thread *target);

// Whether Thread.interrupted is set. Never collects.
bool thread_is_interrupted(Thread *t);

// If it is: clears it, throws InterruptedException with `message` (or none, for NULL) and returns false.
MUST_CHECK bool thread_check_interrupt(Thread *t, const char *message);

// Sets it for `target`, and ends whatever interruptible wait that is in. Never collects.
void thread_interrupt(Thread *target);

// Thread.sleep. Returns false with an exception pending. May collect.
MUST_CHECK bool thread_sleep(Thread *t, int64_t millis);

// LockSupport. Parking may collect.
void thread_park(Thread *t, int64_t deadline);
void thread_unpark(Thread *target);
