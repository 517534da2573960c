// Initializing a class (JVMS 5.5). Its state byte is the lock: the thread that moves it from CLASS_LINKED to
// CLASS_INITIALIZING runs the initializer. So a job writes nothing of a cached class but that byte and the mirror.
#include "runtime/loading.h"

#include "base/activity.h"
#include "base/lock.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/failures.h"
#include "runtime/java_string.h"
#include "runtime/known.h"

#define INITIALIZER_ERROR "java/lang/ExceptionInInitializerError"

// A class that this thread is initializing.
typedef struct Initialization {
    const struct Initialization *outer;
    const Class *klass;
} Initialization;

static _Thread_local const Initialization *innermost_initialization;

// Waiting is rare, so all classes share one condition.
static Lock waiting_lock = LOCK_INITIALIZER;
static pthread_cond_t some_class_finished = PTHREAD_COND_INITIALIZER;
static uint32_t waiter_count;

static bool is_being_initialized_here(const Class *klass) {
    for (const Initialization *running = innermost_initialization; running; running = running->outer) {
        if (running->klass == klass) return true;
    }
    return false;
}

static COLD void wait_for_initializer(Thread *t, const Class *klass) {
    ACTIVITY_SCOPE(ACTIVITY_WAITING);
    thread_enter_safe(t);
    pthread_mutex_lock(&waiting_lock);
    __atomic_add_fetch(&waiter_count, 1, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(klass->state, __ATOMIC_SEQ_CST) == CLASS_INITIALIZING)
        pthread_cond_wait(&some_class_finished, &waiting_lock);
    __atomic_sub_fetch(&waiter_count, 1, __ATOMIC_SEQ_CST);
    pthread_mutex_unlock(&waiting_lock);
    thread_leave_safe(t);
}

static void finish(Class *klass, ClassState state) {
    __atomic_store_n(klass->state, state, __ATOMIC_SEQ_CST);
    if (LIKELY(!__atomic_load_n(&waiter_count, __ATOMIC_SEQ_CST))) return;
    LOCK_SCOPE(&waiting_lock);
    pthread_cond_broadcast(&some_class_finished);
}

bool class_store_constants(Thread *t, const Class *klass) {
    const ClassFile *file = klass->file;
    for (uint32_t i = 0; i < file->field_count; i++) {
        uint16_t index = file->fields[i].constant_value;
        if (!index) continue;
        const Field *field = &klass->fields[i];
        const Constant *constant = &file->constants[index];
        Value value = {.j = type_slots(field->type) == 2 ? (int64_t)constant->bits64 : constant->bits32};
        if (field->type == TYPE_REFERENCE) {
            value.ref = string_intern_symbol(t, constant->symbol);
            if (!value.ref) return false;
        }
        field_store(class_mirror(klass), field, value);
    }
    return true;
}

static bool initialize_interfaces(Thread *t, const Class *klass) {
    if (!klass->has_interfaces_to_initialize) return true;
    for (uint32_t i = 0; i < klass->interface_count; i++) {
        Class *interface = klass->interfaces[i];
        if (!initialize_interfaces(t, interface)) return false;
        if (interface->initialized_by_implementers && !class_initialize(t, interface)) return false;
    }
    return true;
}

static bool initialize_supertypes(Thread *t, const Class *klass) {
    if (!klass->super || class_is_interface(klass)) return true;
    // The poll bounds the recursion over a deep hierarchy.
    if (!class_is_initialized(klass->super) && !(thread_poll(t) && class_initialize_slow(t, klass->super)))
        return false;
    return initialize_interfaces(t, klass);
}

static const char *text_or_null(Arena *arena, Ref string) {
    if (!string) return NULL;
    AUTO_FREE char *text = string_to_utf8(string);
    return arena_format(arena, "%s", text);
}

// Throws the error that later attempts give as their cause. It describes `thrown` without keeping it alive.
static void throw_summary(Thread *t, const Ref *thrown) {
    SCRATCH_ARENA(scratch);
    const char *message =
        text_or_null(&scratch, FIELD(Ref, *thrown, KNOWN_OFFSET("java/lang/Throwable", "detailMessage")));
    const char *thread =
        t->object ? text_or_null(&scratch, FIELD(Ref, t->object, KNOWN_OFFSET("java/lang/Thread", "name"))) : NULL;
    exception_throw(t, INITIALIZER_ERROR, "Exception %s%s%s [in thread \"%s\"]",
                    class_external_name(&scratch, object_class(*thrown)), message ? ": " : "", message ? message : "",
                    thread ? thread : "");
}

static void record_failure(Thread *t, const Class *klass) {
    HANDLE_SCOPE(t);
    Handle thrown = handle_new(t, exception_take(t));
    throw_summary(t, thrown);
    Handle summary = handle_new(t, exception_take(t));
    if (object_is_instance(*summary, KNOWN_CLASS(INITIALIZER_ERROR))) {
        Method *get_trace = KNOWN_METHOD("java/lang/Throwable", "getStackTrace", "()[Ljava/lang/StackTraceElement;");
        Ref trace = call_virtual(t, get_trace, *thrown).ref;
        if (!t->exception && trace) {
            object_store_ref(*summary, KNOWN_OFFSET("java/lang/Throwable", "stackTrace"), trace);
            object_store_ref(*summary, KNOWN_OFFSET("java/lang/Throwable", "backtrace"), 0);
        }
        failure_record(klass->loader, klass, *summary);
    }
    t->exception = *thrown;
}

static COLD void fail(Thread *t, Class *klass) {
    record_failure(t, klass);
    finish(klass, CLASS_FAILED);
    if (object_is_instance(t->exception, KNOWN_CLASS("java/lang/Error"))) return;
    HANDLE_SCOPE(t);
    Handle thrown = handle_new(t, exception_take(t));
    Method *constructor = KNOWN_METHOD(INITIALIZER_ERROR, "<init>", "(Ljava/lang/Throwable;)V");
    Ref error = call_new(t, constructor, *thrown);
    if (error) t->exception = error;
}

static COLD void throw_earlier_failure(Thread *t, const Class *klass) {
    SCRATCH_ARENA(scratch);
    const Ref *cause = failure_find(klass->loader, klass);
    if (cause) t->exception = *cause;
    (cause ? exception_wrap : exception_throw)(t, "java/lang/NoClassDefFoundError", "Could not initialize class %s",
                                               class_external_name(&scratch, klass));
}

static bool run_initialization(Thread *t, Class *klass) {
    ACTIVITY_SCOPE(ACTIVITY_INITIALIZING);
    Initialization running = {innermost_initialization, klass};
    innermost_initialization = &running;
    bool ready = (!klass->has_constant_statics || class_store_constants(t, klass)) && initialize_supertypes(t, klass);
    if (ready && klass->initializer) call_java(t, klass->initializer);
    bool succeeded = ready && !t->exception;
    if (succeeded) {
        finish(klass, CLASS_INITIALIZED);
    } else {
        fail(t, klass);
    }
    innermost_initialization = running.outer;
    return succeeded;
}

static __attribute__((noinline)) bool initialize(Thread *t, Class *klass) {
    if (!class_link(t, klass)) return false;
    ClassState state = CLASS_LINKED;
    if (__atomic_compare_exchange_n(klass->state, &state, CLASS_INITIALIZING, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        return run_initialization(t, klass);
    if (state == CLASS_INITIALIZING) wait_for_initializer(t, klass);
    // If it is still CLASS_CACHED, its name meant another class, and the code that asked has been invalidated.
    if (class_state(klass) != CLASS_FAILED) return true;
    throw_earlier_failure(t, klass);
    return false;
}

bool class_initialize_slow(Thread *t, Class *klass) {
    return (class_state(klass) == CLASS_INITIALIZING && is_being_initialized_here(klass)) || initialize(t, klass);
}
