// The VM's internal locks. They are leaves: a holder never collects, polls for a safepoint or runs Java code, so a
// thread may wait for one without leaving the running state.
#pragma once

#include <pthread.h>

typedef pthread_mutex_t Lock;
#define LOCK_INITIALIZER PTHREAD_MUTEX_INITIALIZER

static inline Lock *lock_acquire(Lock *lock) {
    pthread_mutex_lock(lock);
    return lock;
}

static inline void lock_release_pointee(Lock **lock) { pthread_mutex_unlock(*lock); }

// Holds `lock` until the end of the enclosing block.
#define LOCK_SCOPE(lock) Lock *held_lock __attribute__((cleanup(lock_release_pointee), unused)) = lock_acquire(lock)
