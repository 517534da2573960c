// A lock starts thin, in the status word. Any thread that needs more (to sleep on it, to wait, or to keep a hash beside
// it) inflates it to a Monitor by compare-and-swap, even while another holds it. Only a safepoint deflates.
#include "runtime/monitor.h"

#include "base/futex.h"
#include "base/lock.h"
#include "base/machine.h"
#include "runtime/blocking.h"
#include "runtime/exception.h"

enum {
    REENTRY = 1 << STATUS_PAYLOAD_SHIFT,
    REENTRY_MASK = ((1 << STATUS_REENTRY_BITS) - 1) << STATUS_PAYLOAD_SHIFT,
    MAX_MONITORS = 1 << (32 - STATUS_PAYLOAD_SHIFT),
    SPINS = 100,
};

// A thread in Object.wait. It lives on that thread's stack, and only the monitor's owner touches the queue.
typedef struct Waiter {
    Thread *thread;
    struct Waiter *next;
    bool interruptible;
    bool notified;  // The notified ones come first in the queue.
    bool released;  // Off the queue, and free to take the monitor again.
} Waiter;

Monitor *monitors;
static Monitor *free_monitors;
static uint32_t monitor_count;
static Lock lock = LOCK_INITIALIZER;  // Over those three.

static uint32_t *status_of(Ref object) { return &object_at(object)->status; }
static uint32_t tag_of(uint32_t status) { return status & STATUS_TAG_MASK; }
static uint32_t payload_of(uint32_t status) { return status >> STATUS_PAYLOAD_SHIFT; }
static uint32_t thin_owner(uint32_t status) { return status & ~(uint32_t)(REENTRY_MASK | STATUS_AGE_MASK); }
static bool is_bare(uint32_t status) { return !(status & ~(uint32_t)STATUS_AGE_MASK); }

static uint32_t with_payload(uint32_t status, uint32_t tag, uint32_t payload) {
    return (status & STATUS_AGE_MASK) | tag | payload << STATUS_PAYLOAD_SHIFT;
}

static bool replace(uint32_t *word, uint32_t expected, uint32_t desired) {
    return __atomic_compare_exchange_n(word, &expected, desired, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
}

static void monitor_free(Monitor *monitor) {
    *monitor = (Monitor){.next_free = free_monitors};
    free_monitors = monitor;
}

static Monitor *monitor_new(void) {
    Monitor *monitor = free_monitors;
    if (monitor) {
        free_monitors = monitor->next_free;
        return monitor;
    }
    if (!monitors) monitors = machine_reserve(MAX_MONITORS * sizeof(Monitor));
    if (monitor_count == MAX_MONITORS) fatal("too many monitors");
    return &monitors[monitor_count++];
}

static Monitor *inflate(Ref object) {
    uint32_t status = LOAD_ACQUIRE(status_of(object));
    while (tag_of(status) != STATUS_INFLATED) {
        LOCK_SCOPE(&lock);
        Monitor *monitor = monitor_new();
        monitor->object = object;
        if (tag_of(status) == STATUS_THIN) {
            monitor->owner = thin_owner(status);
            monitor->reentries = payload_of(status & REENTRY_MASK);
        } else {
            monitor->hash = payload_of(status);
        }
        if (!replace(status_of(object), status, with_payload(status, STATUS_INFLATED, (uint32_t)(monitor - monitors))))
            monitor_free(monitor);
        status = LOAD_ACQUIRE(status_of(object));
    }
    return &monitors[payload_of(status)];
}

static bool owns(const Thread *t, const Monitor *monitor) {
    return (__atomic_load_n(&monitor->owner, __ATOMIC_RELAXED) & ~(uint32_t)MONITOR_CONTENDED) == t->thin_lock;
}

// Whoever has slept takes the monitor as contended, because others may still be asleep.
static void sleep_until_acquired(Thread *t, Monitor *monitor) {
    __atomic_add_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
    t->awaited = &monitor->object;
    thread_set_status(t, JAVA_STATUS_BLOCKED);
    thread_enter_safe(t);
    while (!replace(&monitor->owner, 0, t->thin_lock | MONITOR_CONTENDED)) {
        uint32_t owner = LOAD_ACQUIRE(&monitor->owner);
        if (owner && replace(&monitor->owner, owner, owner | MONITOR_CONTENDED))
            futex_wait(&monitor->owner, owner | MONITOR_CONTENDED, NO_DEADLINE);
    }
    thread_leave_safe(t);
    t->awaited = NULL;
    thread_set_status(t, JAVA_STATUS_RUNNABLE);
    __atomic_sub_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
}

static void acquire(Thread *t, Monitor *monitor) {
    for (int spins = 0; spins < SPINS; spins++) {
        if (!LOAD_ACQUIRE(&monitor->owner) && replace(&monitor->owner, 0, t->thin_lock)) return;
        machine_relax();
    }
    sleep_until_acquired(t, monitor);
}

// Notified threads are woken one at each release, so that none wakes only to find the monitor taken.
static void release(Monitor *monitor) {
    Waiter *waiter = monitor->waiters;
    Thread *next = waiter && waiter->notified ? waiter->thread : NULL;
    if (next) {
        monitor->waiters = waiter->next;
        STORE_RELEASE(&waiter->released, true);
    }
    if (__atomic_exchange_n(&monitor->owner, 0, __ATOMIC_SEQ_CST) & MONITOR_CONTENDED) futex_wake_one(&monitor->owner);
    if (next) thread_wake(next);
}

static bool reenter_privately(Thread *t, Ref object) {
    if ((t->reentered && t->reentered != object) || !monitor_is_held(t, object)) return false;
    t->reentered = object;
    t->reentries++;
    return true;
}

void monitor_enter(Thread *t, Ref object) {
    uint32_t status = LOAD_ACQUIRE(status_of(object));
    if (LIKELY(is_bare(status)) && replace(status_of(object), status, status | t->thin_lock)) return;
    if (reenter_privately(t, object)) return;
    bool can_reenter = thin_owner(status) == t->thin_lock && (status & REENTRY_MASK) != REENTRY_MASK;
    if (can_reenter && replace(status_of(object), status, status + REENTRY)) return;

    Monitor *monitor = inflate(object);
    if (owns(t, monitor)) {
        monitor->reentries++;
    } else {
        acquire(t, monitor);
    }
}

bool monitor_is_held(Thread *t, Ref object) {
    uint32_t status = LOAD_ACQUIRE(status_of(object));
    if (tag_of(status) == STATUS_INFLATED) return owns(t, &monitors[payload_of(status)]);
    return thin_owner(status) == t->thin_lock;
}

static bool check_held(Thread *t, Ref object) {
    if (LIKELY(monitor_is_held(t, object))) return true;
    exception_throw(t, "java/lang/IllegalMonitorStateException", "current thread is not owner");
    return false;
}

bool monitor_exit(Thread *t, Ref object) {
    if (t->reentered == object) {
        if (!--t->reentries) t->reentered = 0;
        return true;
    }
    uint32_t status = LOAD_ACQUIRE(status_of(object));
    if (LIKELY(thin_owner(status) == t->thin_lock)) {
        uint32_t after = status & REENTRY_MASK ? status - REENTRY : status & STATUS_AGE_MASK;
        if (LIKELY(replace(status_of(object), status, after))) return true;
    }
    if (!check_held(t, object)) return false;
    Monitor *monitor = inflate(object);
    if (monitor->reentries) {
        monitor->reentries--;
    } else {
        release(monitor);
    }
    return true;
}

// The link that points to `waiter`; for NULL, the end of the queue.
static Waiter **link_to(Monitor *monitor, const Waiter *waiter) {
    Waiter **link = &monitor->waiters;
    while (*link != waiter) link = &(*link)->next;
    return link;
}

static bool may_stop_waiting(Thread *t, void *context) {
    Waiter *waiter = context;
    return LOAD_ACQUIRE(&waiter->released) || (waiter->interruptible && thread_is_interrupted(t));
}

// Returns whether the thread was notified.
static bool wait_in(Thread *t, Monitor *monitor, bool interruptible, int64_t deadline) {
    Waiter waiter = {.thread = t, .interruptible = interruptible};
    *link_to(monitor, NULL) = &waiter;
    uint64_t reentries = monitor->reentries;
    monitor->reentries = 0;
    __atomic_add_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
    release(monitor);

    t->awaited = &monitor->object;
    thread_block(t, may_stop_waiting, &waiter, deadline);
    t->awaited = NULL;

    acquire(t, monitor);
    __atomic_sub_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
    monitor->reentries = reentries;
    if (!waiter.released) *link_to(monitor, &waiter) = waiter.next;
    return waiter.notified;
}

bool monitor_wait(Thread *t, Ref object, int64_t millis) {
    if (!check_held(t, object) || !thread_check_interrupt(t, NULL)) return false;
    thread_set_status(t, millis ? JAVA_STATUS_TIMED_WAITING : JAVA_STATUS_WAITING);
    bool notified = wait_in(t, inflate(object), true, millis ? deadline_after(millis, NANOS_PER_MILLI) : NO_DEADLINE);
    thread_set_status(t, JAVA_STATUS_RUNNABLE);

    // A notification is never lost to an interrupt (JLS 17.2.4): that stays pending.
    return notified || thread_check_interrupt(t, NULL);
}

void monitor_wait_uninterruptibly(Thread *t, Ref object) { wait_in(t, inflate(object), false, NO_DEADLINE); }

bool monitor_notify(Thread *t, Ref object, bool all) {
    if (!check_held(t, object)) return false;
    if (tag_of(LOAD_ACQUIRE(status_of(object))) != STATUS_INFLATED) return true;
    for (Waiter *waiter = inflate(object)->waiters; waiter; waiter = waiter->next) {
        if (waiter->notified) continue;
        waiter->notified = true;
        if (waiter->interruptible) thread_set_status(waiter->thread, JAVA_STATUS_BLOCKED);
        if (!all) break;
    }
    return true;
}

// Marsaglia's xorshift. Each thread has a seed of its own, and so has each layer's builder.
static uint32_t next_hash(Thread *t) {
    static LAYERED uint32_t seeds_taken;
    uint32_t state = t->hash_state;
    if (!state) state = __atomic_add_fetch(&seeds_taken, 1, __ATOMIC_RELAXED) * 0x9e3779b9U;
    do {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
    } while (!payload_of(state));
    t->hash_state = state;
    return payload_of(state);
}

int32_t object_identity_hash(Thread *t, Ref object) {
    uint32_t status = LOAD_ACQUIRE(status_of(object));
    if (is_bare(status)) {
        replace(status_of(object), status, with_payload(status, STATUS_UNLOCKED, next_hash(t)));
        status = LOAD_ACQUIRE(status_of(object));
    }
    if (LIKELY(tag_of(status) == STATUS_UNLOCKED && !is_bare(status))) return (int32_t)payload_of(status);
    Monitor *monitor = inflate(object);
    if (!LOAD_ACQUIRE(&monitor->hash)) replace(&monitor->hash, 0, next_hash(t));
    return (int32_t)LOAD_ACQUIRE(&monitor->hash);
}

// Free monitors at the end are forgotten, so that a burst of them does not slow every later collection.
void monitors_deflate(void) {
    uint32_t count = monitor_count;
    monitor_count = 0;
    free_monitors = NULL;
    for (uint32_t index = count; index-- > 0;) {
        Monitor *monitor = &monitors[index];
        if (monitor->users || LOAD_ACQUIRE(&monitor->owner)) {
            monitor_count = MAX(monitor_count, index + 1);
            continue;
        }
        if (monitor->object)
            *status_of(monitor->object) = with_payload(*status_of(monitor->object), STATUS_UNLOCKED, monitor->hash);
        *monitor = (Monitor){0};
        if (monitor_count) monitor_free(monitor);
    }
}

void monitors_visit(RefVisitor visit, void *context) {
    for (uint32_t index = 0; index < monitor_count; index++) visit(&monitors[index].object, context);
}
