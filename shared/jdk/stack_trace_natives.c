// The natives that make stack traces: of a Throwable, and of other threads.
#include "base/options.h"
#include "jni/jni_support.h"
#include "runtime/allocate.h"
#include "runtime/backtrace.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/java_thread.h"
#include "runtime/known.h"
#include "runtime/null_message.h"

JVM_EXPORT void JVM_FillInStackTrace(JNIEnv *env, jobject throwable) {
    VM_ENTRY(env);
    backtrace_fill(t, (Handle)throwable, array_new);
}

static Value throwable_fill_in_stack_trace(Thread *t, Slot *arguments) {
    backtrace_fill(t, &arguments[0].bits, array_new);
    return (Value){.ref = slot_ref(arguments)};
}

static const NativeMethod throwable_methods[] = {
    {"fillInStackTrace", "(I)Ljava/lang/Throwable;", throwable_fill_in_stack_trace, NULL},
};
NATIVE_CLASS("java/lang/Throwable", throwable_methods);

JVM_EXPORT void JVM_InitStackTraceElementArray(JNIEnv *env, jobjectArray elements, jobject throwable) {
    VM_ENTRY(env);
    HANDLE_SCOPE(t);
    int32_t depth = FIELD(int32_t, jni_ref(throwable), KNOWN_OFFSET("java/lang/Throwable", "depth"));
    if (array_length(jni_ref(elements)) != depth) {
        exception_throw(t, "java/lang/IndexOutOfBoundsException", NULL);
        return;
    }
    Handle element = handle_new(t, 0);
    for (int32_t i = 0; i < depth; i++) {
        *element = ARRAY_DATA(Ref, jni_ref(elements))[i];
        if (!trace_element_fill(t, element, backtrace_frame(jni_ref(throwable), i))) return;
    }
}

JVM_EXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv *env, jthrowable throwable) {
    VM_ENTRY(env);
    if (options.terse_null_pointers || !backtrace_starts_at_origin(jni_ref(throwable))) return NULL;
    TraceFrame origin = backtrace_frame(jni_ref(throwable), 0);
    SCRATCH_ARENA(arena);
    const char *message = origin.bci < 0 ? NULL : null_message(&arena, widen(origin.method), (uint32_t)origin.bci);
    return message ? jni_local(t, string_new(t, message)) : NULL;
}

typedef struct ThreadTrace {
    const TraceFrame *frames;
    uint32_t count;
} ThreadTrace;

typedef struct ThreadDump {
    Handle threads;
    ThreadTrace *traces;
    Arena *arena;
} ThreadDump;

static void capture_threads(Thread *t, void *context) {
    const ThreadDump *dump = context;
    TraceFrame frames[TRACE_MAX_DEPTH];
    for (int32_t i = 0; i < array_length(*dump->threads); i++) {
        Ref thread = ARRAY_DATA(Ref, *dump->threads)[i];
        const Thread *peer = thread ? java_thread_peer(thread) : NULL;
        uint32_t count = peer ? trace_capture(frames_of(peer), frames) : 0;
        dump->traces[i] = (ThreadTrace){arena_copy(dump->arena, frames, count * sizeof(TraceFrame)), count};
        trace_hold_loaders(t, frames, count);
    }
}

JVM_EXPORT jobjectArray JVM_DumpThreads(JNIEnv *env, jclass thread_class UNUSED, jobjectArray threads) {
    VM_ENTRY(env);
    SCRATCH_ARENA(arena);
    int32_t count = array_length(jni_ref(threads));
    ThreadDump dump = {(Handle)threads, ARENA_ARRAY(&arena, ThreadTrace, count + 1), &arena};
    safepoint_run(t, capture_threads, &dump);
    Handle result = handle_new(t, array_new(t, KNOWN_CLASS("[[Ljava/lang/StackTraceElement;"), count));
    for (int32_t i = 0; *result && i < count; i++) {
        Ref elements = trace_elements_new(t, dump.traces[i].frames, dump.traces[i].count);
        if (!elements) return NULL;
        array_store_ref(*result, i, elements);
    }
    return jni_local(t, *result);
}
