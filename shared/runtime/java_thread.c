#include "runtime/java_thread.h"

#include "base/futex.h"
#include "base/lock.h"
#include "method_area/loader.h"
#include "runtime/allocate.h"
#include "runtime/blocking.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "runtime/monitor.h"
#include "runtime/safepoint.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define THREAD "java/lang/Thread"
#define THREAD_FIELD(Type, thread, name) FIELD(Type, thread, KNOWN_OFFSET(THREAD, name))

enum { NORMAL_PRIORITY = 5 };

static uint32_t user_thread_count;  // Of those that keep the VM alive.
static bool services_awake;         // Under the world lock.

Thread *java_thread_peer(Ref thread) { return LOAD_ACQUIRE(&THREAD_FIELD(Thread *, thread, "eetop")); }

static ThreadCounts counts;
static Lock counts_lock = LOCK_INITIALIZER;

ThreadCounts java_threads_count(void) {
    LOCK_SCOPE(&counts_lock);
    return counts;
}

void java_threads_reset_peak(void) {
    LOCK_SCOPE(&counts_lock);
    counts.peak = counts.alive;
}

static void count_thread(const Thread *peer, int change) {
    LOCK_SCOPE(&counts_lock);
    counts.started += change > 0;
    counts.alive += change;
    if (!peer->keeps_vm_alive) counts.daemons += change;
    counts.peak = MAX(counts.peak, counts.alive);
}

static void make_alive(Thread *peer, JavaStatus status) {
    peer->keeps_vm_alive = !THREAD_FIELD(bool, peer->object, "daemon");
    count_thread(peer, 1);
    if (peer->keeps_vm_alive) __atomic_add_fetch(&user_thread_count, 1, __ATOMIC_SEQ_CST);
    thread_set_status(peer, status);
    STORE_RELEASE(&THREAD_FIELD(Thread *, peer->object, "eetop"), peer);
}

static void make_dead(Thread *peer, JavaStatus status) {
    count_thread(peer, -1);
    thread_set_status(peer, status);
    STORE_RELEASE(&THREAD_FIELD(Thread *, peer->object, "eetop"), NULL);
}

static void release_vm(Thread *peer) {
    if (!peer->keeps_vm_alive) return;
    peer->keeps_vm_alive = false;
    if (__atomic_sub_fetch(&user_thread_count, 1, __ATOMIC_SEQ_CST) <= 1) futex_wake_all(&user_thread_count);
}

void java_threads_await(Thread *t) {
    thread_enter_safe(t);
    for (uint32_t count; (count = LOAD_ACQUIRE(&user_thread_count)) > t->keeps_vm_alive;)
        futex_wait(&user_thread_count, count, NO_DEADLINE);
    thread_leave_safe(t);
}

// The constructor takes its priority from the current thread, which is the one under construction.
static bool construct_own_thread(Thread *t, Handle group, const char *name) {
    THREAD_FIELD(int32_t, t->object, "priority") = NORMAL_PRIORITY;
    if (!name) {
        Method *unnamed = KNOWN_METHOD(THREAD, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V");
        call_java(t, unnamed, t->object, *group, (Ref)0);
        return !t->exception;
    }
    Method *named = KNOWN_METHOD(THREAD, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
    Ref text = string_new(t, name);
    if (text) call_java(t, named, t->object, *group, text);
    return !t->exception;
}

// ThreadGroup.add counts a thread as started. System.initPhase1 calls it for the first thread itself.
static bool join_group(Thread *t, Handle group) {
    static bool first_attached;
    if (!__atomic_exchange_n(&first_attached, true, __ATOMIC_RELAXED)) return true;
    call_java(t, KNOWN_METHOD("java/lang/ThreadGroup", "add", "(Ljava/lang/Thread;)V"), *group, t->object);
    return !t->exception;
}

bool java_thread_attach(Thread *t, Ref group, const char *name, bool daemon) {
    HANDLE_SCOPE(t);
    Handle kept_group = handle_new(t, group);
    if (!class_initialize(t, KNOWN_CLASS(THREAD))) return false;
    t->object = object_new(t, KNOWN_CLASS(THREAD));
    if (!t->object || !construct_own_thread(t, kept_group, name) || !join_group(t, kept_group)) {
        t->object = 0;
        return false;
    }
    THREAD_FIELD(bool, t->object, "daemon") = daemon;
    make_alive(t, JAVA_STATUS_RUNNABLE);
    return true;
}

static void dispatch_uncaught(Thread *t) {
    Method *dispatch = KNOWN_METHOD(THREAD, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V");
    call_java(t, dispatch, t->object, exception_take(t));
    if (!t->exception) return;
    SCRATCH_ARENA(scratch);
    AUTO_FREE char *name = string_to_utf8(THREAD_FIELD(Ref, t->object, "name"));
    fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
            class_external_name(&scratch, object_class(exception_take(t))), name);
}

void java_thread_end(Thread *t) {
    if (t->exception) dispatch_uncaught(t);
    t->injected_exception = 0;
    call_java(t, KNOWN_METHOD(THREAD, "exit", "()V"), t->object);
    t->exception = 0;

    monitor_enter(t, t->object);
    make_dead(t, JAVA_STATUS_TERMINATED);
    CHECK(monitor_notify(t, t->object, true) && monitor_exit(t, t->object));
    WORLD_SCOPE(t);
    t->object = t->injected_exception = 0;
    release_vm(t);
}

static void run_thread(Thread *t, void *context UNUSED) {
    thread_set_status(t, JAVA_STATUS_RUNNABLE);
    if (!THREAD_FIELD(bool, t->object, "stillborn")) call_virtual(t, KNOWN_METHOD(THREAD, "run", "()V"), t->object);
    java_thread_end(t);
}

static bool launch(Thread *peer) {
    AUTO_FREE char *name = string_to_utf8(THREAD_FIELD(Ref, peer->object, "name"));
    int64_t stack_size = THREAD_FIELD(int64_t, peer->object, "stackSize");
    return thread_launch(peer, name, (size_t)MAX(stack_size, 0), run_thread, NULL);
}

// The status in which a service thread idles, or JAVA_STATUS_NEW for any other thread.
static JavaStatus idle_service_status(Ref thread) {
    const Class *klass = object_class(thread);
    if (klass->loader->kind != LOADER_BOOT) return JAVA_STATUS_NEW;
    if (strcmp(klass->name->text, "java/lang/ref/Reference$ReferenceHandler") == 0) return JAVA_STATUS_RUNNABLE;
    if (strcmp(klass->name->text, "java/lang/ref/Finalizer$FinalizerThread") == 0) return JAVA_STATUS_WAITING;
    if (strcmp(klass->name->text, "jdk/internal/misc/InnocuousThread") != 0) return JAVA_STATUS_NEW;
    AUTO_FREE char *name = string_to_utf8(THREAD_FIELD(Ref, thread, "name"));
    return strcmp(name, "Common-Cleaner") == 0 ? JAVA_STATUS_TIMED_WAITING : JAVA_STATUS_NEW;
}

static bool start_peer(Thread *t, Handle thread) {
    WORLD_SCOPE(t);
    Thread *peer = thread_new();
    if (!peer) return false;
    peer->object = *thread;
    JavaStatus idle = services_awake ? JAVA_STATUS_NEW : idle_service_status(*thread);
    peer->dormant = idle != JAVA_STATUS_NEW;
    make_alive(peer, peer->dormant ? idle : JAVA_STATUS_RUNNABLE);
    if (peer->dormant || launch(peer)) return true;
    make_dead(peer, JAVA_STATUS_NEW);
    release_vm(peer);
    thread_delete(peer);
    return false;
}

bool java_thread_start(Thread *t, Ref thread) {
    if (java_thread_peer(thread)) {
        exception_throw(t, "java/lang/IllegalThreadStateException", NULL);
        return false;
    }
    HANDLE_SCOPE(t);
    if (start_peer(t, handle_new(t, thread))) return true;
    exception_throw(t, "java/lang/OutOfMemoryError",
                    "unable to create native thread: possibly out of memory or process/resource limits reached");
    return false;
}

// One that the system refuses a pthread stays dormant until the next call.
void java_threads_wake_services(Thread *t) {
    WORLD_SCOPE(t);
    services_awake = true;
    for (Thread *peer = threads_first(); peer; peer = peer->next) {
        if (peer->dormant) peer->dormant = !launch(peer);
    }
}

bool java_thread_is_alive(const Thread *peer) { return peer->object && java_thread_peer(peer->object); }

Ref java_threads_all(Thread *t) {
    HANDLE_SCOPE(t);
    Handle first = t->handle_top;
    world_lock(t);
    for (Thread *peer = threads_first(); peer; peer = peer->next) {
        if (java_thread_is_alive(peer)) handle_new(t, peer->object);
    }
    world_unlock();
    int32_t count = (int32_t)(t->handle_top - first);
    Ref all = array_new(t, class_array_of(KNOWN_CLASS(THREAD)), count);
    for (int32_t i = 0; all && i < count; i++) array_store_ref(all, i, first[count - 1 - i]);
    return all;
}

void java_thread_stop(Thread *t, Ref thread, Ref exception) {
    HANDLE_SCOPE(t);
    Handle kept_thread = handle_new(t, thread);
    Handle kept_exception = handle_new(t, exception);
    WORLD_SCOPE(t);
    Thread *peer = java_thread_peer(*kept_thread);
    if (!peer) {
        THREAD_FIELD(bool, *kept_thread, "stillborn") = true;
    } else if (peer == t) {
        t->exception = *kept_exception;
    } else {
        STORE_RELEASE(&peer->injected_exception, *kept_exception);
        thread_request_poll(peer);
        thread_interrupt(peer);
        if (peer->dormant) java_threads_wake_services(t);
    }
}

static void suspend_at_safepoint(Thread *t UNUSED, void *thread) {
    Thread *peer = java_thread_peer(*(Handle)thread);
    if (!peer) return;
    peer->suspended = true;
    thread_request_poll(peer);
}

void java_thread_set_suspended(Thread *t, Ref thread, bool suspended) {
    HANDLE_SCOPE(t);
    Handle kept = handle_new(t, thread);
    if (suspended) {
        safepoint_run(t, suspend_at_safepoint, kept);
        return;
    }
    WORLD_SCOPE(t);
    Thread *peer = java_thread_peer(*kept);
    if (!peer) return;
    STORE_RELEASE(&peer->suspended, false);
    thread_wake(peer);
}
