// ThreadMXBean: what threads are doing, what they wait for, and the processor time that they have used.
#include "jdk/management/management.h"

#include "base/vector.h"
#include "runtime/allocate.h"
#include "runtime/backtrace.h"
#include "runtime/blocking.h"
#include "runtime/call.h"
#include "runtime/java_thread.h"
#include "runtime/known.h"
#include "runtime/monitor.h"
#include "runtime/safepoint.h"

#include <time.h>

#define THREAD_FIELD(Type, peer, name) FIELD(Type, (peer)->object, KNOWN_OFFSET("java/lang/Thread", name))
#define INFO_CLASS "java/lang/management/ThreadInfo"
#define OWNABLE_CLASS "java/util/concurrent/locks/AbstractOwnableSynchronizer"

enum { STATUS_SUSPENDED_FLAG = 0x100000 };

// With the world lock. NULL if no live thread has that id.
static Thread *find_thread(int64_t id) {
    for (Thread *peer = threads_first(); peer; peer = peer->next)
        if (java_thread_is_alive(peer) && THREAD_FIELD(int64_t, peer, "tid") == id) return peer;
    return NULL;
}

// At a safepoint: who holds the monitor that `peer` waits in or for, or NULL.
static Thread *awaited_owner(const Thread *peer) {
    for (Thread *owner = threads_first(); peer->awaited && owner; owner = owner->next)
        if (java_thread_is_alive(owner) && monitor_is_held(owner, *peer->awaited)) return owner;
    return NULL;
}

typedef struct Snapshot {
    Handle thread, lock, lock_owner;  // All NULL if the thread is not alive.
    int32_t status;
    int64_t blocked_count, waited_count;
    const TraceFrame *frames;
    uint32_t depth;
} Snapshot;

typedef struct Survey {
    jlongArray ids;      // NULL for all threads.
    uint32_t max_depth;  // Java's -1 is the greatest.
    Arena *arena;
    VECTOR(Snapshot) snapshots;
} Survey;

static void note_lock(Thread *t, const Thread *peer, Snapshot *snapshot) {
    bool is_parked = snapshot->status == JAVA_STATUS_PARKED || snapshot->status == JAVA_STATUS_TIMED_PARKED;
    Ref lock = is_parked ? THREAD_FIELD(Ref, peer, "parkBlocker") : peer->awaited ? *peer->awaited : 0;
    const Thread *owner = awaited_owner(peer);
    snapshot->lock = handle_new(t, lock);
    snapshot->lock_owner = handle_new(t, owner ? owner->object : 0);
    if (is_parked && object_is_instance(lock, KNOWN_CLASS(OWNABLE_CLASS)))
        *snapshot->lock_owner = FIELD(Ref, lock, KNOWN_OFFSET(OWNABLE_CLASS, "exclusiveOwnerThread"));
}

static Snapshot snapshot_of(Thread *t, const Thread *peer, const Survey *survey) {
    if (!peer) return (Snapshot){0};
    TraceFrame frames[TRACE_MAX_DEPTH];
    uint32_t depth = trace_capture(frames_of(peer), frames);
    depth = MIN(depth, survey->max_depth);
    trace_hold_loaders(t, frames, depth);
    Snapshot snapshot = {
        .thread = handle_new(t, peer->object),
        .status = THREAD_FIELD(int32_t, peer, "threadStatus"),
        .blocked_count = (int64_t)peer->blocked_count,
        .waited_count = (int64_t)peer->waited_count,
        .frames = arena_copy(survey->arena, frames, depth * sizeof *frames),
        .depth = depth,
    };
    note_lock(t, peer, &snapshot);
    if (peer->suspended) snapshot.status |= STATUS_SUSPENDED_FLAG;
    return snapshot;
}

static void take_snapshots(Thread *t, void *context) {
    Survey *survey = context;
    Ref ids = jni_ref(survey->ids);
    for (int32_t i = 0; ids && i < array_length(ids); i++)
        VECTOR_PUSH(survey->arena, &survey->snapshots,
                    snapshot_of(t, find_thread(ARRAY_DATA(int64_t, ids)[i]), survey));
    for (const Thread *peer = threads_first(); !ids && peer; peer = peer->next)
        if (java_thread_is_alive(peer)) VECTOR_PUSH(survey->arena, &survey->snapshots, snapshot_of(t, peer, survey));
}

static Ref thread_info_new(Thread *t, const Snapshot *s) {
    Method *constructor =
        KNOWN_METHOD(INFO_CLASS, "<init>",
                     "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;)V");
    const int64_t not_timed = -1;
    Ref trace = trace_elements_new(t, s->frames, s->depth);
    if (!trace) return 0;
    return call_new(t, constructor, *s->thread, s->status, *s->lock, *s->lock_owner, s->blocked_count, not_timed,
                    s->waited_count, not_timed, trace);
}

// Fills `infos`, or a new array if that is NULL, and returns it.
static jobjectArray describe_threads(Thread *t, jlongArray ids, jint max_depth, jobjectArray infos) {
    SCRATCH_ARENA(arena);
    Survey survey = {.ids = ids, .max_depth = (uint32_t)max_depth, .arena = &arena};
    safepoint_run(t, take_snapshots, &survey);
    int32_t count = (int32_t)survey.snapshots.count;
    if (!infos) infos = jni_local(t, array_new(t, KNOWN_CLASS("[L" INFO_CLASS ";"), count));
    for (int32_t i = 0; infos && i < count; i++) {
        const Snapshot *snapshot = &survey.snapshots.items[ids ? i : count - 1 - i];  // The VM lists the newest first.
        Ref info = snapshot->thread ? thread_info_new(t, snapshot) : 0;
        if (t->exception) return NULL;
        array_store_ref(jni_ref(infos), i, info);
    }
    return infos;
}

static jint get_thread_info(JNIEnv *env, jlongArray ids, jint max_depth, jobjectArray infos) {
    VM_ENTRY(env);
    return describe_threads(t, ids, max_depth, infos) ? JNI_OK : JNI_ERR;
}

// The class library never asks for the locks that threads hold, which the VM does not claim to know.
static jobjectArray dump_threads(JNIEnv *env, jlongArray ids, UNUSED jboolean monitors, UNUSED jboolean synchronizers,
                                 jint max_depth) {
    VM_ENTRY(env);
    return describe_threads(t, ids, max_depth, NULL);
}

static bool is_in_deadlock(const Thread *start) {
    const Thread *peer = start;
    for (uint32_t steps = java_threads_count().alive; steps; steps--) {
        peer = THREAD_FIELD(int32_t, peer, "threadStatus") == JAVA_STATUS_BLOCKED ? awaited_owner(peer) : NULL;
        if (!peer || (peer == start && peer == awaited_owner(peer))) return false;  // It has just got the monitor.
        if (peer == start) return true;
    }
    return false;
}

static void hold_deadlocked(Thread *t, UNUSED void *context) {
    for (const Thread *peer = threads_first(); peer; peer = peer->next)
        if (java_thread_is_alive(peer) && is_in_deadlock(peer)) handle_new(t, peer->object);
}

static jobjectArray find_monitor_deadlocks(JNIEnv *env) {
    VM_ENTRY(env);
    Handle first = t->handle_top;
    safepoint_run(t, hold_deadlocked, NULL);
    int32_t count = (int32_t)(t->handle_top - first);
    Ref threads = count ? array_new(t, KNOWN_CLASS("[Ljava/lang/Thread;"), count) : 0;
    for (int32_t i = 0; threads && i < count; i++) array_store_ref(threads, i, first[i]);
    return jni_local(t, threads);
}

// In nanoseconds, or -1 if the thread is not alive. The id 0 is the caller's.
static int64_t cpu_time(Thread *t, int64_t id, bool with_system) {
    enum { CLOCK_KIND_MASK = 3, CLOCK_KIND_USER = 1 };  // How Linux encodes what a CPU clock counts.
    WORLD_SCOPE(t);
    const Thread *peer = id ? find_thread(id) : t;
    if (!peer || !peer->cpu_clock) return peer ? 0 : -1;
    struct timespec time;
    if (clock_gettime(with_system ? peer->cpu_clock : (peer->cpu_clock & ~CLOCK_KIND_MASK) | CLOCK_KIND_USER, &time))
        return -1;
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static jlong get_cpu_time(JNIEnv *env, jlong id, jboolean with_system) {
    VM_ENTRY(env);
    return cpu_time(t, id, with_system);
}

static void get_cpu_times(JNIEnv *env, jlongArray ids, jlongArray times, jboolean with_system) {
    VM_ENTRY(env);
    for (int32_t i = 0; i < array_length(jni_ref(ids)); i++) {
        int64_t time = cpu_time(t, ARRAY_DATA(int64_t, jni_ref(ids))[i], with_system);
        ARRAY_DATA(int64_t, jni_ref(times))[i] = time;
    }
}

void management_add_thread_functions(void **table) {
    table[MANAGEMENT_THREAD_INFO] = get_thread_info;
    table[MANAGEMENT_DUMP_THREADS] = dump_threads;
    table[MANAGEMENT_MONITOR_DEADLOCKS] = find_monitor_deadlocks;
    table[MANAGEMENT_THREAD_CPU_TIME] = get_cpu_time;
    table[MANAGEMENT_THREAD_CPU_TIMES] = get_cpu_times;
}
