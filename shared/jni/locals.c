// Local, global and weak references, and the monitors of what they refer to.
#include "jni/locals.h"

#include "jni/functions.h"
#include "runtime/monitor.h"

#include <stdlib.h>

static Handle take_hole(Thread *t, LocalFrame *frame) {
    for (Ref *place = frame->first_hole; place < t->handle_top; place++) {
        if (*place) continue;
        frame->first_hole = place + 1;
        frame->hole_count--;
        return place;
    }
    frame->hole_count = 0;
    return handle_new(t, 0);
}

jobject jni_local(Thread *t, Ref ref) {
    if (!ref) return NULL;
    LocalFrame *frame = t->jni;
    Handle handle = frame && frame->hole_count ? take_hole(t, frame) : handle_new(t, 0);
    *handle = ref;
    return (jobject)handle;
}

static void delete_local_ref(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    Handle handle = (Handle)object;
    LocalFrame *frame = t->jni;
    // An argument, or a reference of an older frame, stays until its frame ends.
    if (!frame || handle < frame->base || handle >= t->handle_top || !*handle) return;
    *handle = 0;
    if (handle + 1 == t->handle_top) {
        t->handle_top = handle;
        return;
    }
    if (!frame->hole_count++ || handle < frame->first_hole) frame->first_hole = handle;
}

static jint ensure_local_capacity(JNIEnv *env, jint capacity) {
    const Thread *t = thread_of_env(env);
    return capacity >= 0 && capacity <= t->handle_limit - t->handle_top ? JNI_OK : JNI_ERR;
}

static jint push_local_frame(JNIEnv *env, jint capacity) {
    if (ensure_local_capacity(env, capacity) != JNI_OK) return JNI_ERR;
    LocalFrame *frame = checked_allocation(malloc(sizeof *frame));
    local_frame_open(thread_of_env(env), frame);
    frame->pushed = true;
    return JNI_OK;
}

// Returns false if the youngest frame is not one that native code pushed.
static bool pop_pushed_frame(Thread *t) {
    LocalFrame *frame = t->jni;
    if (!frame || !frame->pushed) return false;
    t->handle_top = frame->base;
    t->jni = frame->older;
    free(frame);
    return true;
}

void local_frames_unwind(Thread *t) {
    while (pop_pushed_frame(t)) continue;
}

static jobject pop_local_frame(JNIEnv *env, jobject result) {
    VM_ENTRY(env);
    Ref ref = jni_ref(result);
    return pop_pushed_frame(t) ? jni_local(t, ref) : result;
}

static jobject new_local_ref(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    return jni_local(t, jni_ref(object));
}

static jobject new_global_ref(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    return jni_ref(object) ? (jobject)global_handle_new(jni_ref(object)) : NULL;
}

static jweak new_weak_global_ref(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    return jni_ref(object) ? (jweak)weak_handle_new(jni_ref(object)) : NULL;
}

static void delete_global_ref(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    if (object) global_handle_free((Handle)object);
}

static jboolean is_same_object(JNIEnv *env, jobject one, jobject other) {
    VM_ENTRY(env);
    return jni_ref(one) == jni_ref(other);
}

static jobjectRefType get_object_ref_type(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    const Ref *handle = (Handle)object;
    bool is_handle = handle >= t->handle_base && handle < t->handle_top;
    bool is_argument = (uintptr_t)handle > (uintptr_t)__builtin_frame_address(0) && (uintptr_t)handle < t->stack_start;
    if (is_handle || is_argument) return JNILocalRefType;
    if (handle && handle_is_weak(handle)) return JNIWeakGlobalRefType;
    return handle && handle_is_global(handle) ? JNIGlobalRefType : JNIInvalidRefType;
}

static jint enter_monitor(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    if (!jni_require_object(t, object)) return JNI_ERR;
    monitor_enter(t, jni_ref(object));
    return JNI_OK;
}

static jint exit_monitor(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    return jni_require_object(t, object) && monitor_exit(t, jni_ref(object)) ? JNI_OK : JNI_ERR;
}

void jni_add_reference_functions(JniFunctions *table) {
    table->NewLocalRef = new_local_ref;
    table->DeleteLocalRef = delete_local_ref;
    table->EnsureLocalCapacity = ensure_local_capacity;
    table->PushLocalFrame = push_local_frame;
    table->PopLocalFrame = pop_local_frame;
    table->NewGlobalRef = new_global_ref;
    table->DeleteGlobalRef = delete_global_ref;
    table->NewWeakGlobalRef = new_weak_global_ref;
    table->DeleteWeakGlobalRef = delete_global_ref;
    table->IsSameObject = is_same_object;
    table->GetObjectRefType = get_object_ref_type;
    table->MonitorEnter = enter_monitor;
    table->MonitorExit = exit_monitor;
}
