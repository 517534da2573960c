// Locking keeps no record of who locked what where, so this works it out from the frames and the heap when asked.
#include "runtime/held_locks.h"

#include "classfile/bytecode.h"
#include "heap/walk.h"
#include "runtime/backtrace.h"
#include "runtime/blocking.h"
#include "runtime/java_thread.h"
#include "runtime/known.h"
#include "runtime/monitor.h"

#define OWNABLE "java/util/concurrent/locks/AbstractOwnableSynchronizer"

static bool is_form_of(const uint8_t *at, Opcode general, Opcode of_variable_0) {
    return bytecode_opcode(at) == general || (*at >= of_variable_0 && *at <= of_variable_0 + 3);
}

// Compilers give each synchronized block a handler that may put the exception aside, and then loads the lock from a
// variable and unlocks it. Returns what that variable holds, or 0 for any other handler.
static Ref block_lock(const FrameWalker *frame, const ExceptionHandler *handler) {
    if (handler->catch_type || frame->bci < handler->start || frame->bci >= handler->end) return 0;
    const uint8_t *code = frame->method->info->code;
    uint32_t bci = handler->handler;
    if (is_form_of(code + bci, OP_astore, OP_astore_0)) bci += bytecode_length(code, bci);
    if (!is_form_of(code + bci, OP_aload, OP_aload_0) || code[bci + bytecode_length(code, bci)] != OP_monitorexit)
        return 0;
    return frame_local(frame, bytecode_local(code + bci));
}

static Ref method_lock(const FrameWalker *frame) {
    const Method *method = frame->method;
    if (!(method->access & ACC_SYNCHRONIZED)) return 0;
    if (method->access & ACC_STATIC) return class_mirror(method->holder);
    return frame_local(frame, method->access & ACC_NATIVE ? 0 : frame_lock_slot(method));
}

HeldMonitors held_monitors(Thread *t, Arena *arena, Thread *peer) {
    HeldMonitors held = {0};
    uint32_t depth = 0;
    for (FrameWalker frame = frames_of(peer); depth < TRACE_MAX_DEPTH && frames_next(&frame);) {
        if (method_is_hidden(frame.method)) continue;
        const MethodInfo *info = frame.method->info;
        for (uint32_t i = 0; i <= info->handler_count; i++) {
            Ref lock = i < info->handler_count ? block_lock(&frame, &info->handlers[i]) : method_lock(&frame);
            if (lock && monitor_is_held(peer, lock))
                VECTOR_PUSH(arena, &held, (HeldMonitor){handle_new(t, lock), depth});
        }
        depth++;
    }
    return held;
}

Ref synchronizer_owner(Ref lock) {
    if (!object_is_instance(lock, KNOWN_CLASS(OWNABLE))) return 0;
    return FIELD(Ref, lock, KNOWN_OFFSET(OWNABLE, "exclusiveOwnerThread"));
}

typedef struct Found {
    Arena *arena;
    VECTOR(Ref) locks;
} Found;

static void note_if_owned(Ref object, void *context) {
    Found *found = context;
    if (synchronizer_owner(object)) VECTOR_PUSH(found->arena, &found->locks, object);
}

HandleRun owned_synchronizers(Thread *t) {
    SCRATCH_ARENA(arena);
    Found found = {.arena = &arena};
    heap_walk(&(HeapWalk){.on_object = note_if_owned, .context = &found});
    HandleRun run = {t->handle_top, (int32_t)found.locks.count};
    VECTOR_EACH (lock, &found.locks) handle_new(t, *lock);
    return run;
}

AwaitedLock awaited_lock(const Thread *peer) {
    JavaStatus status = thread_status(peer);
    if (status == JAVA_STATUS_PARKED || status == JAVA_STATUS_TIMED_PARKED) {
        Ref blocker = FIELD(Ref, peer->object, KNOWN_OFFSET("java/lang/Thread", "parkBlocker"));
        Ref owner = synchronizer_owner(blocker);
        return (AwaitedLock){blocker, owner ? java_thread_peer(owner) : NULL, true};
    }
    AwaitedLock lock = {.object = peer->awaited ? *peer->awaited : 0};
    for (Thread *other = threads_first(); lock.object && other; other = other->next) {
        // One that has just got the monitor may not have noted that yet.
        if (other != peer && java_thread_is_alive(other) && monitor_is_held(other, lock.object)) lock.owner = other;
    }
    return lock;
}

bool is_deadlocked(const Thread *peer, bool monitors_only) {
    const Thread *next = peer;
    for (uint32_t steps = java_threads_count().alive; next && steps; steps--) {
        AwaitedLock lock = awaited_lock(next);
        bool needs_it = lock.is_parked ? !monitors_only : thread_status(next) == JAVA_STATUS_BLOCKED;
        next = needs_it ? lock.owner : NULL;
        if (next == peer) return true;
    }
    return false;
}
