#include "jdk/thread_dump.h"

#include "runtime/backtrace.h"
#include "runtime/blocking.h"
#include "runtime/held_locks.h"
#include "runtime/java_string.h"
#include "runtime/java_thread.h"
#include "runtime/known.h"
#include <inttypes.h>

#define THREAD_FIELD(Type, peer, name) FIELD(Type, (peer)->object, KNOWN_OFFSET("java/lang/Thread", name))

static const char *status_text(JavaStatus status) {
    switch (status) {
    case JAVA_STATUS_SLEEPING: return "TIMED_WAITING (sleeping)";
    case JAVA_STATUS_WAITING: return "WAITING (on object monitor)";
    case JAVA_STATUS_TIMED_WAITING: return "TIMED_WAITING (on object monitor)";
    case JAVA_STATUS_PARKED: return "WAITING (parking)";
    case JAVA_STATUS_TIMED_PARKED: return "TIMED_WAITING (parking)";
    case JAVA_STATUS_BLOCKED: return "BLOCKED (on object monitor)";
    default: return "RUNNABLE";
    }
}

static void print_name(const Thread *peer) {
    Ref name = THREAD_FIELD(Ref, peer, "name");
    AUTO_FREE char *text = name ? string_to_utf8(name) : NULL;
    printf("\"%s\"", text ? text : "");
}

static void print_lock(const char *relation, Ref lock) {
    SCRATCH_ARENA(arena);
    printf("\t- %s <0x%016" PRIxPTR "> (a %s)\n", relation, (uintptr_t)object_at(lock),
           class_external_name(&arena, object_class(lock)));
}

static void print_awaited_lock(const Thread *peer) {
    AwaitedLock lock = awaited_lock(peer);
    if (!lock.object) return;
    bool is_blocked = thread_status(peer) == JAVA_STATUS_BLOCKED;
    print_lock(lock.is_parked ? "parking to wait for " : is_blocked ? "waiting to lock" : "waiting on", lock.object);
}

static void print_thread(Thread *t, Thread *peer) {
    HANDLE_SCOPE(t);
    SCRATCH_ARENA(arena);
    putchar('\n');
    print_name(peer);
    printf(" #%" PRId64 "%s prio=%d\n   java.lang.Thread.State: %s\n", THREAD_FIELD(int64_t, peer, "tid"),
           THREAD_FIELD(bool, peer, "daemon") ? " daemon" : "", THREAD_FIELD(int32_t, peer, "priority"),
           status_text(thread_status(peer)));
    TraceFrame frames[TRACE_MAX_DEPTH];
    uint32_t count = trace_capture(frames_of(peer), frames);
    HeldMonitors held = held_monitors(t, &arena, peer);
    for (uint32_t depth = 0, next = 0; depth < count; depth++) {
        trace_frame_print(stdout, frames[depth]);
        if (depth == 0) print_awaited_lock(peer);
        for (; next < held.count && held.items[next].depth == depth; next++)
            print_lock("locked", *held.items[next].object);
    }
}

static void print_deadlocks(void) {
    const char *heading = "\nFound a Java-level deadlock:\n";
    for (const Thread *peer = threads_first(); peer; peer = peer->next) {
        if (!java_thread_is_alive(peer) || !is_deadlocked(peer, false)) continue;
        fputs(heading, stdout);
        heading = "";
        print_name(peer);
        fputs(" waits for a lock that is held by ", stdout);
        print_name(awaited_lock(peer).owner);
        putchar('\n');
    }
}

static void print_all(Thread *t, void *context UNUSED) {
    puts("Full thread dump Carafe:");
    for (Thread *peer = threads_first(); peer; peer = peer->next)
        if (java_thread_is_alive(peer)) print_thread(t, peer);
    print_deadlocks();
    fflush(stdout);
}

void thread_dump_print(Thread *t) { safepoint_run(t, print_all, NULL); }
