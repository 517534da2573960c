// ThreadMXBean: what threads are doing, what they wait for, and the processor time that they have used.
#include "jdk/management/management.h"

#include "base/futex.h"
#include "runtime/allocate.h"
#include "runtime/backtrace.h"
#include "runtime/blocking.h"
#include "runtime/call.h"
#include "runtime/held_locks.h"
#include "runtime/java_thread.h"
#include "runtime/known.h"
#include "runtime/safepoint.h"

#include <time.h>

#define THREAD_FIELD(Type, peer, name) FIELD(Type, (peer)->object, KNOWN_OFFSET("java/lang/Thread", name))
#define INFO_CLASS "java/lang/management/ThreadInfo"

enum { STATUS_SUSPENDED_FLAG = 0x100000 };

// With the world lock. NULL if no live thread has that id.
static Thread *find_thread(int64_t id) {
    for (Thread *peer = threads_first(); peer; peer = peer->next)
        if (java_thread_is_alive(peer) && THREAD_FIELD(int64_t, peer, "tid") == id) return peer;
    return NULL;
}

typedef struct Snapshot {
    Handle thread, lock, lock_owner;  // All NULL if the thread is not alive.
    int32_t status;
    Delays blocked, waited;
    const TraceFrame *frames;
    uint32_t depth;
    HeldMonitors monitors;
} Snapshot;

typedef struct Survey {
    jlongArray ids;      // NULL for all threads.
    uint32_t max_depth;  // Java's -1 is the greatest.
    bool with_monitors, with_synchronizers;
    Arena *arena;
    VECTOR(Snapshot) snapshots;
    HandleRun synchronizers;
    Handle synchronizer_owners;  // As many, as they were at the safepoint.
} Survey;

static Snapshot snapshot_of(Thread *t, Thread *peer, const Survey *survey) {
    if (!peer) return (Snapshot){0};
    TraceFrame frames[TRACE_MAX_DEPTH];
    uint32_t depth = trace_capture(frames_of(peer), frames);
    depth = MIN(depth, survey->max_depth);
    trace_hold_loaders(t, frames, depth);
    AwaitedLock lock = awaited_lock(peer);
    Snapshot snapshot = {
        .thread = handle_new(t, peer->object),
        .lock = handle_new(t, lock.object),
        .lock_owner =
            handle_new(t, lock.owner ? lock.owner->object : synchronizer_owner(lock.is_parked ? lock.object : 0)),
        .status = (int32_t)thread_status(peer) | (peer->suspended ? STATUS_SUSPENDED_FLAG : 0),
        .blocked = thread_delays_so_far(peer, &peer->blocked),
        .waited = thread_delays_so_far(peer, &peer->waited),
        .frames = arena_copy(survey->arena, frames, depth * sizeof *frames),
        .depth = depth,
    };
    if (survey->with_monitors) snapshot.monitors = held_monitors(t, survey->arena, peer);
    while (snapshot.monitors.count && snapshot.monitors.items[snapshot.monitors.count - 1].depth >= depth)
        snapshot.monitors.count--;
    return snapshot;
}

static void note_synchronizers(Thread *t, Survey *survey) {
    HandleRun locks = survey->synchronizers = owned_synchronizers(t);
    survey->synchronizer_owners = t->handle_top;
    for (int32_t i = 0; i < locks.count; i++) handle_new(t, synchronizer_owner(locks.first[i]));
}

static void take_snapshots(Thread *t, void *context) {
    Survey *survey = context;
    Ref ids = jni_ref(survey->ids);
    for (int32_t i = 0; ids && i < array_length(ids); i++)
        VECTOR_PUSH(survey->arena, &survey->snapshots,
                    snapshot_of(t, find_thread(ARRAY_DATA(int64_t, ids)[i]), survey));
    for (Thread *peer = threads_first(); !ids && peer; peer = peer->next)
        if (java_thread_is_alive(peer)) VECTOR_PUSH(survey->arena, &survey->snapshots, snapshot_of(t, peer, survey));
    if (survey->with_synchronizers) note_synchronizers(t, survey);
}

static Ref array_of_handles(Thread *t, Class *array_class, HandleRun run) {
    Ref array = array_new(t, array_class, run.count);
    for (int32_t i = 0; array && i < run.count; i++) array_store_ref(array, i, run.first[i]);
    return array;
}

static Ref monitor_array_new(Thread *t, HeldMonitors monitors) {
    Ref array = array_new(t, KNOWN_CLASS("[Ljava/lang/Object;"), (int32_t)monitors.count);
    for (uint32_t i = 0; array && i < monitors.count; i++)
        array_store_ref(array, (int32_t)i, *monitors.items[i].object);
    return array;
}

static Ref depth_array_new(Thread *t, HeldMonitors monitors) {
    Ref array = array_new(t, primitive_array_class(TYPE_INT), (int32_t)monitors.count);
    for (uint32_t i = 0; array && i < monitors.count; i++) ARRAY_DATA(uint32_t, array)[i] = monitors.items[i].depth;
    return array;
}

static Ref synchronizer_array_new(Thread *t, const Survey *survey, Ref owner) {
    HANDLE_SCOPE(t);
    Handle first = t->handle_top;
    for (int32_t i = 0; i < survey->synchronizers.count; i++)
        if (survey->synchronizer_owners[i] == owner) handle_new(t, survey->synchronizers.first[i]);
    return array_of_handles(t, KNOWN_CLASS("[Ljava/lang/Object;"),
                            (HandleRun){first, (int32_t)(t->handle_top - first)});
}

static int64_t millis_of(Delays delays) { return delays_are_timed ? delays.nanos / NANOS_PER_MILLI : -1; }

static Ref thread_info_new(Thread *t, const Survey *survey, const Snapshot *s) {
    Method *constructor = KNOWN_METHOD(INFO_CLASS, "<init>",
                                       "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
                                       "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V");
    HANDLE_SCOPE(t);
    Handle trace = handle_new(t, trace_elements_new(t, s->frames, s->depth));
    Handle monitors = handle_new(t, *trace ? monitor_array_new(t, s->monitors) : 0);
    Handle depths = handle_new(t, *monitors ? depth_array_new(t, s->monitors) : 0);
    Ref synchronizers = *depths ? synchronizer_array_new(t, survey, *s->thread) : 0;
    if (!synchronizers) return 0;
    return call_new(t, constructor, *s->thread, s->status, *s->lock, *s->lock_owner, s->blocked.count,
                    millis_of(s->blocked), s->waited.count, millis_of(s->waited), *trace, *monitors, *depths,
                    synchronizers);
}

// Fills `infos`, or a new array if that is NULL, and returns it.
static jobjectArray describe_threads(Thread *t, Survey survey, jobjectArray infos) {
    SCRATCH_ARENA(arena);
    survey.arena = &arena;
    safepoint_run(t, take_snapshots, &survey);
    int32_t count = (int32_t)survey.snapshots.count;
    if (!infos) infos = jni_local(t, array_new(t, KNOWN_CLASS("[L" INFO_CLASS ";"), count));
    for (int32_t i = 0; infos && i < count; i++) {
        const Snapshot *snapshot =
            &survey.snapshots.items[survey.ids ? i : count - 1 - i];  // The VM lists the newest first.
        Ref info = snapshot->thread ? thread_info_new(t, &survey, snapshot) : 0;
        if (t->exception) return NULL;
        array_store_ref(jni_ref(infos), i, info);
    }
    return infos;
}

static jint get_thread_info(JNIEnv *env, jlongArray ids, jint max_depth, jobjectArray infos) {
    VM_ENTRY(env);
    return describe_threads(t, (Survey){.ids = ids, .max_depth = (uint32_t)max_depth}, infos) ? JNI_OK : JNI_ERR;
}

static jobjectArray dump_threads(JNIEnv *env, jlongArray ids, jboolean monitors, jboolean synchronizers,
                                 jint max_depth) {
    VM_ENTRY(env);
    Survey survey = {
        .ids = ids, .max_depth = (uint32_t)max_depth, .with_monitors = monitors, .with_synchronizers = synchronizers};
    return describe_threads(t, survey, NULL);
}

static void hold_deadlocked(Thread *t, void *monitors_only) {
    for (const Thread *peer = threads_first(); peer; peer = peer->next)
        if (java_thread_is_alive(peer) && is_deadlocked(peer, *(bool *)monitors_only)) handle_new(t, peer->object);
}

static jobjectArray find_deadlocks(JNIEnv *env, jboolean only_monitors) {
    VM_ENTRY(env);
    Handle first = t->handle_top;
    safepoint_run(t, hold_deadlocked, &(bool){only_monitors});
    HandleRun threads = {first, (int32_t)(t->handle_top - first)};
    return threads.count ? jni_local(t, array_of_handles(t, KNOWN_CLASS("[Ljava/lang/Thread;"), threads)) : NULL;
}

static jobjectArray find_monitor_deadlocks(JNIEnv *env) { return find_deadlocks(env, true); }

void management_reset_delay_times(Thread *t) {
    WORLD_SCOPE(t);
    for (Thread *peer = threads_first(); peer; peer = peer->next) peer->blocked.nanos = peer->waited.nanos = 0;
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
    table[MANAGEMENT_DEADLOCKS] = find_deadlocks;
    table[MANAGEMENT_THREAD_CPU_TIME] = get_cpu_time;
    table[MANAGEMENT_THREAD_CPU_TIMES] = get_cpu_times;
}
