#include "runtime/blocking.h"

#include "base/futex.h"
#include "runtime/exception.h"
#include "runtime/known.h"

bool delays_are_timed;

static int32_t *status_field(const Thread *thread) {
    return &FIELD(int32_t, thread->object, KNOWN_OFFSET("java/lang/Thread", "threadStatus"));
}

JavaStatus thread_status(const Thread *thread) { return (JavaStatus)LOAD_ACQUIRE(status_field(thread)); }

// Where the time in `status` is counted, or NULL.
static Delays *delays_in(Thread *thread, JavaStatus status) {
    return status == JAVA_STATUS_BLOCKED ? &thread->blocked : status > JAVA_STATUS_RUNNABLE ? &thread->waited : NULL;
}

void thread_set_status(Thread *thread, JavaStatus status) {
    if (!thread->object || thread_status(thread) == status) return;
    Delays *ending = delays_in(thread, thread_status(thread)), *starting = delays_in(thread, status);
    int64_t now = delays_are_timed ? monotonic_nanos() : 0;
    if (ending && now && thread->status_since) ending->nanos += now - thread->status_since;
    if (starting) starting->count++;
    thread->status_since = now;
    STORE_RELEASE(status_field(thread), status);
}

Delays thread_delays_so_far(Thread *thread, const Delays *delays) {
    Delays so_far = *delays;
    if (thread->status_since && delays == delays_in(thread, thread_status(thread)))
        so_far.nanos += monotonic_nanos() - thread->status_since;
    return so_far;
}

bool thread_block(Thread *t, bool (*is_done)(Thread *t, void *context), void *context, int64_t deadline) {
    for (;;) {
        uint32_t wakeups = __atomic_load_n(&t->wakeups, __ATOMIC_SEQ_CST);
        if (is_done(t, context)) return true;
        if (deadline != NO_DEADLINE && monotonic_nanos() >= deadline) return false;
        thread_enter_safe(t);
        __atomic_store_n(&t->sleeping, true, __ATOMIC_SEQ_CST);
        futex_wait(&t->wakeups, wakeups, deadline);
        __atomic_store_n(&t->sleeping, false, __ATOMIC_RELAXED);
        thread_leave_safe(t);
    }
}

void thread_wake(Thread *target) {
    __atomic_add_fetch(&target->wakeups, 1, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&target->sleeping, __ATOMIC_SEQ_CST)) futex_wake_one(&target->wakeups);
}

static bool *interrupted_field(Ref thread) {
    return &FIELD(bool, thread, KNOWN_OFFSET("java/lang/Thread", "interrupted"));
}

bool thread_is_interrupted(Thread *t) { return t->object && LOAD_ACQUIRE(interrupted_field(t->object)); }

bool thread_check_interrupt(Thread *t, const char *message) {
    if (!thread_is_interrupted(t)) return true;
    __atomic_store_n(interrupted_field(t->object), false, __ATOMIC_SEQ_CST);
    if (!thread_poll(t)) return false;  // Thread.stop interrupts too, and its exception is the one to throw.
    exception_throw(t, "java/lang/InterruptedException", message ? "%s" : NULL, message);
    return false;
}

void thread_interrupt(Thread *target) {
    __atomic_store_n(interrupted_field(target->object), true, __ATOMIC_SEQ_CST);
    thread_unpark(target);
}

static bool is_interrupted(Thread *t, void *context UNUSED) { return thread_is_interrupted(t); }

bool thread_sleep(Thread *t, int64_t millis) {
    thread_set_status(t, JAVA_STATUS_SLEEPING);
    thread_block(t, is_interrupted, NULL, deadline_after(millis, NANOS_PER_MILLI));
    thread_set_status(t, JAVA_STATUS_RUNNABLE);
    return thread_check_interrupt(t, "sleep interrupted");
}

static bool may_leave_park(Thread *t, void *context UNUSED) {
    return __atomic_exchange_n(&t->permit, false, __ATOMIC_SEQ_CST) || thread_is_interrupted(t);
}

void thread_park(Thread *t, int64_t deadline) {
    if (may_leave_park(t, NULL)) return;
    thread_set_status(t, deadline == NO_DEADLINE ? JAVA_STATUS_PARKED : JAVA_STATUS_TIMED_PARKED);
    thread_block(t, may_leave_park, NULL, deadline);
    thread_set_status(t, JAVA_STATUS_RUNNABLE);
}

void thread_unpark(Thread *target) {
    __atomic_store_n(&target->permit, true, __ATOMIC_SEQ_CST);
    thread_wake(target);
}
