#include "runtime/safepoint.h"

#include "base/activity.h"
#include "base/futex.h"
#include "base/log.h"
#include "base/options.h"
#include "runtime/blocking.h"
#include "runtime/exception.h"
#include "runtime/upcalls.h"
#include <sched.h>

enum {
    SPINS_BEFORE_SLEEP = 200,
    BELL_COUNT = 1024,
    RECHECK_NANOS = 200000,  // thread_enter_safe has no fence, so its wake-up can be missed.
};

static uint32_t next_ticket, now_serving;
static _Thread_local uint32_t world_depth;

static uint32_t safepoint_wanted;
static const char *operation_name;
static uint32_t held_threads;  // Those that a safepoint has stopped and that have not run since.

// A waiter sleeps on the bell of its ticket. With one for all, a thousand threads that end at once would each be woken
// a thousand times.
static uint32_t *bell_of(uint32_t ticket) {
    static uint32_t bells[BELL_COUNT];
    return &bells[ticket % BELL_COUNT];
}

static void await_turn(uint32_t ticket) {
    for (;;) {
        uint32_t rings = __atomic_load_n(bell_of(ticket), __ATOMIC_SEQ_CST);
        if (__atomic_load_n(&now_serving, __ATOMIC_SEQ_CST) == ticket) return;
        futex_wait(bell_of(ticket), rings, NO_DEADLINE);
    }
}

void world_lock(Thread *t) {
    if (world_depth) {
        world_depth++;
        return;
    }
    uint32_t ticket = __atomic_fetch_add(&next_ticket, 1, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&now_serving, __ATOMIC_SEQ_CST) != ticket) {
        // Even from a critical section: the holder may be waiting for this thread to stop.
        uint32_t critical_depth = t ? __atomic_exchange_n(&t->critical_depth, 0, __ATOMIC_RELAXED) : 0;
        if (t) thread_enter_safe(t);
        await_turn(ticket);
        if (t) thread_leave_safe(t);
        if (t) t->critical_depth = critical_depth;
    }
    world_depth = 1;
}

void world_unlock(void) {
    if (--world_depth) return;
    uint32_t serving = __atomic_add_fetch(&now_serving, 1, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&next_ticket, __ATOMIC_SEQ_CST) == serving) return;
    __atomic_add_fetch(bell_of(serving), 1, __ATOMIC_SEQ_CST);
    futex_wake_all(bell_of(serving));
}

static bool is_safepoint_wanted(void) { return __atomic_load_n(&safepoint_wanted, __ATOMIC_SEQ_CST); }

// The next safepoint waits for `held_threads` to drain, so a stopped thread always gets to run in between.
COLD static void stop_for_safepoint(Thread *t) {
    ACTIVITY_SCOPE(ACTIVITY_COLLECTING);
    if (world_depth) return;
    __atomic_add_fetch(&held_threads, 1, __ATOMIC_SEQ_CST);
    if (is_safepoint_wanted()) {
        thread_enter_safe(t);
        while (is_safepoint_wanted()) futex_wait(&safepoint_wanted, true, NO_DEADLINE);
        __atomic_store_n(&t->state, THREAD_RUNNING, __ATOMIC_SEQ_CST);
    }
    __atomic_sub_fetch(&held_threads, 1, __ATOMIC_SEQ_CST);
}

void thread_enter_safe(Thread *t) {
    ASSERT(t->state == THREAD_RUNNING);
    if (UNLIKELY(t->critical_depth)) return;
    STORE_RELEASE(&t->state, THREAD_SAFE);
    if (UNLIKELY(is_safepoint_wanted())) futex_wake_one(&t->state);
}

void thread_leave_safe(Thread *t) {
    if (UNLIKELY(t->critical_depth)) return;
    ASSERT(t->state == THREAD_SAFE);
    __atomic_store_n(&t->state, THREAD_RUNNING, __ATOMIC_SEQ_CST);
    if (UNLIKELY(is_safepoint_wanted())) stop_for_safepoint(t);
}

static bool is_resumed(Thread *t, void *context UNUSED) { return !LOAD_ACQUIRE(&t->suspended); }

static COLD bool throw_access_fault(Thread *t) {
    t->access_faulted = false;
    exception_throw(t, "java/lang/InternalError",
                    "a fault occurred in a recent unsafe memory access operation in compiled Java code");
    if (t->injected_exception) thread_request_poll(t);
    return false;
}

bool thread_poll_slow(Thread *t) {
    if (!t->critical_depth) {
        __atomic_store_n(&t->stack_limit, t->stack_end, __ATOMIC_SEQ_CST);
        if (is_safepoint_wanted()) stop_for_safepoint(t);
        thread_block(t, is_resumed, NULL, NO_DEADLINE);
    }
    if ((uintptr_t)__builtin_frame_address(0) < t->stack_end) {
        if (t->injected_exception || t->access_faulted) thread_request_poll(t);
        throw_stack_overflow(t);
        return false;
    }
    if (t->sample_wanted && !t->critical_depth) compiler_take_sample(t);
    if (UNLIKELY(t->access_faulted)) return throw_access_fault(t);
    if (LIKELY(!LOAD_ACQUIRE(&t->injected_exception))) return true;
    t->exception = __atomic_exchange_n(&t->injected_exception, 0, __ATOMIC_ACQ_REL);
    return false;
}

static void await_safe(Thread *thread) {
    for (int spins = 0; __atomic_load_n(&thread->state, __ATOMIC_SEQ_CST) != THREAD_SAFE; spins++) {
        if (spins >= SPINS_BEFORE_SLEEP) futex_wait(&thread->state, THREAD_RUNNING, deadline_after(RECHECK_NANOS, 1));
    }
}

static void stop_others(const Thread *t) {
    while (__atomic_load_n(&held_threads, __ATOMIC_SEQ_CST)) sched_yield();
    __atomic_store_n(&safepoint_wanted, true, __ATOMIC_SEQ_CST);
    for (Thread *other = threads_first(); other; other = other->next) {
        if (other != t) thread_request_poll(other);
    }
    for (Thread *other = threads_first(); other; other = other->next) {
        if (other != t) await_safe(other);
    }
}

static void release_others(void) {
    __atomic_store_n(&safepoint_wanted, false, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&held_threads, __ATOMIC_SEQ_CST)) futex_wake_all(&safepoint_wanted);
}

void safepoint_name(const char *name) { operation_name = name; }

static void report(int64_t start, int64_t stopped, int64_t end) {
    static int64_t last_end;
    if (options.print_stopped_time) {
        log_print(
            "safepoint", LOG_INFO,
            "Total time for which application threads were stopped: %.7f seconds, Stopping threads took: %.7f seconds",
            (double)(end - start) / NANOS_PER_SECOND, (double)(stopped - start) / NANOS_PER_SECOND);
    } else {
        log_print("safepoint", LOG_INFO,
                  "Safepoint \"%s\", Time since last: %ld ns, Reaching safepoint: %ld ns, Cleanup: 0 ns, "
                  "At safepoint: %ld ns, Total: %ld ns",
                  operation_name, last_end ? start - last_end : 0, stopped - start, end - stopped, end - start);
    }
    last_end = end;
}

static int64_t time_for_log(void) { return log_is_configured() ? monotonic_nanos() : 0; }

void safepoint_run(Thread *t, void (*operation)(Thread *t, void *context), void *context) {
    ACTIVITY_SCOPE(ACTIVITY_COLLECTING);
    WORLD_SCOPE(t);
    if (is_safepoint_wanted()) {
        operation(t, context);
        return;
    }
    int64_t start = time_for_log();
    operation_name = "Other";
    stop_others(t);
    int64_t stopped = time_for_log();
    operation(t, context);
    int64_t end = time_for_log();
    release_others();
    if (start) report(start, stopped, end);
}
