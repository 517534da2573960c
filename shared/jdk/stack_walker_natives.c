// StackWalker. A walk's state lies on the C stack of callStackWalk, and Java code holds its address as the anchor.
#include "jni/jni_support.h"
#include "runtime/backtrace.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/member_name.h"

#define ABSTRACT_WALKER "java/lang/StackStreamFactory$AbstractStackWalker"
#define FRAME_INFO(field) KNOWN_OFFSET("java/lang/StackFrameInfo", field)

enum { MODE_CLASSES_ONLY = 0x2, MODE_CALLER_CLASS = 0x4, MODE_SHOW_HIDDEN = 0x20, MODE_LIVE_FRAMES = 0x100 };

static bool is_skipped(const Method *method, int64_t mode) {
    return method_is_hidden(method) && (!(mode & MODE_SHOW_HIDDEN) || (mode & MODE_CALLER_CLASS));
}

static void frame_info_fill(Ref info, const FrameWalker *walker) {
    member_name_set_method(FIELD(Ref, info, FRAME_INFO("memberName")), walker->method, walker->method->holder, true);
    FIELD(int32_t, info, FRAME_INFO("bci")) = MAX(walker->bci, 0);
}

// Fills `buffer` from index `start` with at most `count` frames, and returns the index after the last.
static int32_t fill_batch(Thread *t, FrameWalker *walker, int64_t mode, Handle buffer, int32_t start, int32_t count) {
    int32_t end = start;
    if (array_length(*buffer) - start < count) {
        exception_throw(t, "java/lang/IllegalArgumentException", "not enough space in buffers");
        return end;
    }
    while (end - start < count && frames_next(walker)) {
        const Method *method = walker->method;
        if (is_skipped(method, mode)) continue;
        if (!(mode & MODE_CLASSES_ONLY)) {
            frame_info_fill(ARRAY_DATA(Ref, *buffer)[end++], walker);
        } else if (end == start && (mode & MODE_CALLER_CLASS) && (method->info->hints & HINT_CALLER_SENSITIVE)) {
            SCRATCH_ARENA(arena);
            exception_throw(t, "java/lang/UnsupportedOperationException",
                            "StackWalker::getCallerClass called from @CallerSensitive '%s' method",
                            method_external_name(&arena, method));
            break;
        } else {
            array_store_ref(*buffer, end++, class_mirror(method->holder));
        }
    }
    return end;
}

static bool is_walking_class(const Class *klass) {
    const Class *abstract_walker = KNOWN_CLASS(ABSTRACT_WALKER);
    return klass == KNOWN_CLASS("java/lang/StackWalker") || klass == abstract_walker || klass->super == abstract_walker;
}

JVM_EXPORT jobject JVM_CallStackWalk(JNIEnv *env, jobject stream, jlong mode, jint skip, jint count, jint start,
                                     jobjectArray buffer) {
    VM_ENTRY(env);
    if (mode & MODE_LIVE_FRAMES) {
        exception_throw(t, "java/lang/UnsupportedOperationException", "Carafe does not expose live stack frames");
        return NULL;
    }
    FrameWalker walker = frames_of(t);
    for (FrameWalker ahead = walker; frames_next(&ahead) && is_walking_class(ahead.method->holder);) walker = ahead;
    for (jint skipped = 0; skipped < skip && frames_next(&walker);) skipped++;
    int32_t end = fill_batch(t, &walker, mode, (Handle)buffer, start, count);
    if (t->exception) return NULL;
    Method *consume = KNOWN_METHOD(ABSTRACT_WALKER, "doStackWalk", "(JIIII)Ljava/lang/Object;");
    Value result = call_java(t, consume, jni_ref(stream), (int64_t)(intptr_t)&walker, skip, count, start, end);
    return t->exception ? NULL : jni_local(t, result.ref);
}

// The class library has checked that the walk is still open, and that this is its thread.
JVM_EXPORT jint JVM_MoreStackWalk(JNIEnv *env, jobject stream UNUSED, jlong mode, jlong anchor, jint count, jint start,
                                  jobjectArray buffer) {
    VM_ENTRY(env);
    return fill_batch(t, (FrameWalker *)(intptr_t)anchor, mode, (Handle)buffer, start, count);
}

JVM_EXPORT void JVM_InitStackTraceElement(JNIEnv *env, jobject element, jobject info) {
    VM_ENTRY(env);
    const Method *method = member_name_method(FIELD(Ref, jni_ref(info), FRAME_INFO("memberName")));
    int32_t bci = method->access & ACC_NATIVE ? -1 : FIELD(int32_t, jni_ref(info), FRAME_INFO("bci"));
    if (!trace_element_fill(t, (Handle)element, (TraceFrame){narrow(method), bci})) ASSERT(t->exception);
}
