#include "diagnostics/thread_dump.h"

#include "base/futex.h"
#include "jdk/properties.h"
#include "runtime/backtrace.h"
#include "runtime/blocking.h"
#include "runtime/held_locks.h"
#include "runtime/java_string.h"
#include "runtime/java_thread.h"
#include "runtime/known.h"
#include <inttypes.h>
#include <string.h>
#include <time.h>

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

typedef struct Dump {
    FILE *out;
    bool with_synchronizers;
    HandleRun synchronizers;
    Arena *arena;
    VECTOR(Thread *) threads;  // The live Java threads, newest first.
} Dump;

// As Linux encodes it in the id of the thread's clock. 0 for a thread that has not needed a pthread yet.
static int native_id(const Thread *peer) { return peer->cpu_clock ? ~(peer->cpu_clock >> 3) : 0; }

static void print_name(FILE *out, const Thread *peer) {
    Ref name = THREAD_FIELD(Ref, peer, "name");
    AUTO_FREE char *text = name ? string_to_utf8(name) : NULL;
    fprintf(out, "\"%s\"", text ? text : "");
}

static void print_native_facts(FILE *out, const Thread *peer, const char *doing) {
    struct timespec time = {0};
    if (peer->cpu_clock) clock_gettime(peer->cpu_clock, &time);
    fprintf(out, " os_prio=0 cpu=%.2fms tid=0x%016" PRIxPTR " nid=0x%x %s\n",
            (double)time.tv_sec * 1e3 + (double)time.tv_nsec / NANOS_PER_MILLI, (uintptr_t)peer, native_id(peer),
            doing);
}

static const char *activity_text(JavaStatus status) {
    if (status == JAVA_STATUS_WAITING || status == JAVA_STATUS_TIMED_WAITING) return "in Object.wait()";
    if (status == JAVA_STATUS_BLOCKED) return "waiting for monitor entry";
    return status == JAVA_STATUS_RUNNABLE ? "runnable" : "waiting on condition";
}

static void print_lock(const Dump *dump, const char *relation, Ref lock) {
    fprintf(dump->out, "\t- %s<0x%016" PRIxPTR "> (a %s)\n", relation, (uintptr_t)object_at(lock),
            class_external_name(dump->arena, object_class(lock)));
}

static void print_awaited_lock(const Dump *dump, const Thread *peer) {
    AwaitedLock lock = awaited_lock(peer);
    if (!lock.object) return;
    const char *relation = thread_status(peer) == JAVA_STATUS_BLOCKED ? "waiting to lock " : "waiting on ";
    print_lock(dump, lock.is_parked ? "parking to wait for  " : relation, lock.object);
}

static void print_frames(Thread *t, const Dump *dump, Thread *peer) {
    HANDLE_SCOPE(t);
    TraceFrame frames[TRACE_MAX_DEPTH];
    uint32_t count = trace_capture(frames_of(peer), frames);
    HeldMonitors held = held_monitors(t, dump->arena, peer);
    for (uint32_t depth = 0, next = 0; depth < count; depth++) {
        trace_frame_print(dump->out, frames[depth]);
        if (depth == 0) print_awaited_lock(dump, peer);
        for (; next < held.count && held.items[next].depth == depth; next++)
            print_lock(dump, "locked ", *held.items[next].object);
    }
}

static void print_synchronizers(const Dump *dump, const Thread *peer) {
    fputs("\n   Locked ownable synchronizers:\n", dump->out);
    bool has_any = false;
    for (int32_t i = 0; i < dump->synchronizers.count; i++) {
        if (synchronizer_owner(dump->synchronizers.first[i]) != peer->object) continue;
        print_lock(dump, "", dump->synchronizers.first[i]);
        has_any = true;
    }
    if (!has_any) fputs("\t- None\n", dump->out);
}

static void print_thread(Thread *t, const Dump *dump, Thread *peer) {
    fputc('\n', dump->out);
    print_name(dump->out, peer);
    fprintf(dump->out, " #%" PRId64 "%s prio=%d", THREAD_FIELD(int64_t, peer, "tid"),
            THREAD_FIELD(bool, peer, "daemon") ? " daemon" : "", THREAD_FIELD(int32_t, peer, "priority"));
    print_native_facts(dump->out, peer, activity_text(thread_status(peer)));
    fprintf(dump->out, "   java.lang.Thread.State: %s\n", status_text(thread_status(peer)));
    print_frames(t, dump, peer);
    if (dump->with_synchronizers) print_synchronizers(dump, peer);
}

static void print_internal_thread(const Dump *dump, const Thread *peer) {
    FILE *file = fopen(arena_format(dump->arena, "/proc/self/task/%d/comm", native_id(peer)), "re");
    char name[32];
    if (!file) return;
    if (fgets(name, sizeof name, file)) {
        fprintf(dump->out, "\n\"%.*s\"", (int)strcspn(name, "\n"), name);
        print_native_facts(dump->out, peer, "runnable");
    }
    fclose(file);
}

// Each cycle is told once: from its member with the lowest address.
static bool leads_deadlock(const Thread *peer) {
    if (!is_deadlocked(peer, false)) return false;
    for (const Thread *next = awaited_lock(peer).owner; next != peer; next = awaited_lock(next).owner)
        if (next < peer) return false;
    return true;
}

static void print_deadlock(Thread *t, const Dump *dump, Thread *leader) {
    FILE *out = dump->out;
    fputs("\nFound one Java-level deadlock:\n=============================\n", out);
    Thread *peer = leader;
    do {
        AwaitedLock lock = awaited_lock(peer);
        print_name(out, peer);
        fprintf(out, ":\n  waiting %s 0x%016" PRIxPTR " (a %s),\n  which is held by ",
                lock.is_parked ? "for ownable synchronizer" : "to lock monitor", (uintptr_t)object_at(lock.object),
                class_external_name(dump->arena, object_class(lock.object)));
        print_name(out, lock.owner);
        fputs("\n\n", out);
        peer = lock.owner;
    } while (peer != leader);
    fputs("Java stack information for the threads listed above:\n"
          "===================================================\n",
          out);
    do {
        print_name(out, peer);
        fputs(":\n", out);
        print_frames(t, dump, peer);
        peer = awaited_lock(peer).owner;
    } while (peer != leader);
}

static void print_deadlocks(Thread *t, const Dump *dump) {
    int count = 0;
    VECTOR_EACH (peer, &dump->threads) {
        if (!leads_deadlock(*peer)) continue;
        print_deadlock(t, dump, *peer);
        count++;
    }
    if (count) fprintf(dump->out, "\nFound %d deadlock%s.\n", count, count == 1 ? "" : "s");
}

static void print_all(Thread *t, void *context) {
    HANDLE_SCOPE(t);
    Dump *dump = context;
    if (dump->with_synchronizers) dump->synchronizers = owned_synchronizers(t);
    for (Thread *peer = threads_first(); peer; peer = peer->next)
        if (java_thread_is_alive(peer)) VECTOR_PUSH(dump->arena, &dump->threads, peer);
    for (uint32_t i = dump->threads.count; i-- > 0;) print_thread(t, dump, dump->threads.items[i]);
    for (const Thread *peer = threads_first(); peer; peer = peer->next)
        if (!peer->object) print_internal_thread(dump, peer);
    print_deadlocks(t, dump);
}

void thread_dump_print(Thread *t, FILE *out, bool with_synchronizers) {
    SCRATCH_ARENA(arena);
    char date[32];
    struct tm parts;
    strftime(date, sizeof date, "%F %T", localtime_r(&(time_t){time(NULL)}, &parts));
    fprintf(out, "%s\nFull thread dump " VM_NAME " (%s %s):\n", date, jdk_version(), vm_mode());
    safepoint_run(t, print_all, &(Dump){.out = out, .with_synchronizers = with_synchronizers, .arena = &arena});
    fputc('\n', out);
    fflush(out);
}
