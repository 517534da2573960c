// The life of a java.lang.Thread, and its tie to a Thread. Unless they say otherwise, these may collect, and return
// false with an exception pending when they fail.
#pragma once

#include "runtime/thread.h"

// Gives `t` a new, live java.lang.Thread in `group` (a ThreadGroup), with a name in modified UTF-8 or NULL for
// "Thread-N". Initializes the class Thread if need be. Serves for the main thread and for AttachCurrentThread.
MUST_CHECK bool java_thread_attach(Thread *t, Ref group, const char *name, bool daemon);

// Ends the java.lang.Thread of `t`: hands a pending exception to the uncaught-exception handler, runs Thread.exit and
// wakes those who join it. `t` stays attached and may get another, as the main thread does for DestroyJavaVM.
void java_thread_end(Thread *t);

// Returns when no live thread but `t` is left that is not a daemon.
void java_threads_await(Thread *t);

// Thread.start0.
MUST_CHECK bool java_thread_start(Thread *t, Ref thread);

// The Thread behind a java.lang.Thread. NULL unless it is alive. Only inside a safepoint operation is it sure to stay
// that thread's. Never collects.
Thread *java_thread_peer(Ref thread);

// Whether `peer` has a java.lang.Thread that is alive. With the world lock; never collects.
bool java_thread_is_alive(const Thread *peer);

// How many threads have been alive: in all, now, and at once since the peak was last reset.
typedef struct ThreadCounts {
    uint64_t started;
    uint32_t alive, daemons, peak;
} ThreadCounts;

ThreadCounts java_threads_count(void);
void java_threads_reset_peak(void);

// A Thread[] of all that are alive, or 0.
MUST_CHECK Ref java_threads_all(Thread *t);

// The JDK's service threads (Reference Handler, Finalizer, Common-Cleaner) look started, but have no pthread and no
// frames until this is called, which the first collection that has work for them does.
void java_threads_wake_services(Thread *t);

// Thread.stop, suspend and resume. They take effect at the thread's next poll.
void java_thread_stop(Thread *t, Ref thread, Ref exception);
void java_thread_set_suspended(Thread *t, Ref thread, bool suspended);
