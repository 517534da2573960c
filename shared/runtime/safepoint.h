// What the files that implement threads share. Others use runtime/thread.h.
#pragma once

#include "runtime/thread.h"

enum { THREAD_SAFE, THREAD_RUNNING };  // Thread.state.

// The world lock guards the list of threads, and its holder is the only one who can start a safepoint. It is fair and
// nests. `t` is the calling thread, or NULL if that is not attached. Taking it may collect; while it is held, nothing
// does unless the holder asks.
void world_lock(Thread *t);
void world_unlock(void);

static inline int world_enter(Thread *t) {
    world_lock(t);
    return 0;
}
static inline void world_leave(const int *scope UNUSED) { world_unlock(); }
#define WORLD_SCOPE(t) int world_scope __attribute__((cleanup(world_leave), unused)) = world_enter(t)

// Inside an operation: says what the log is to call this safepoint.
void safepoint_name(const char *name);

// Makes `target` call thread_poll_slow soon. Any thread.
static inline void thread_request_poll(Thread *target) {
    __atomic_store_n(&target->stack_limit, UINTPTR_MAX, __ATOMIC_SEQ_CST);
}

// With the world lock: a new Thread on the list, safe and without a pthread, or NULL if there are too many; and its
// removal.
Thread *thread_new(void);
void thread_delete(Thread *thread);

// Runs `body` as `thread`, from thread_new, on a new pthread, and detaches it afterwards. False if the system refuses.
MUST_CHECK bool thread_launch(Thread *thread, const char *name, size_t java_stack_bytes,
                              void (*body)(Thread *t, void *context), void *context);

// Names the calling pthread, as far as the system has room.
void thread_set_native_name(const char *name);
