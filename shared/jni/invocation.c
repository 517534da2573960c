// JNI's invocation interface: the JavaVM, and threads that native code attaches to it.
#include "jni/functions.h"
#include "jni/locals.h"
#include "jni/start.h"
#include "runtime/java_thread.h"
#include "runtime/known.h"

// The local references of a thread that native code has attached, outside any native method.
static _Thread_local LocalFrame outermost_locals;

JVM_EXPORT jboolean JVM_IsSupportedJNIVersion(jint version) {
    switch (version) {
    case JNI_VERSION_1_1:
    case JNI_VERSION_1_2:
    case JNI_VERSION_1_4:
    case JNI_VERSION_1_6:
    case JNI_VERSION_1_8:
    case JNI_VERSION_9:
    case JNI_VERSION_10: return JNI_TRUE;
    default: return JNI_FALSE;
    }
}

static jint get_env(UNUSED JavaVM *vm, void **env, jint version) {
    *env = NULL;
    if (!current_thread) return JNI_EDETACHED;
    if (!JVM_IsSupportedJNIVersion(version)) return JNI_EVERSION;
    *env = (void *)jni_env(current_thread);
    return JNI_OK;
}

// The first child of the group that all others descend from. 0 with an exception pending.
static Ref main_thread_group(Thread *t) {
    Ref threads = java_threads_all(t);
    Ref group = 0;
    for (int32_t i = 0; threads && !group && i < array_length(threads); i++)
        group = FIELD(Ref, ARRAY_DATA(Ref, threads)[i], KNOWN_OFFSET("java/lang/Thread", "group"));
    if (!group) return 0;
    uint32_t parent = KNOWN_OFFSET("java/lang/ThreadGroup", "parent");
    while (FIELD(Ref, group, parent)) group = FIELD(Ref, group, parent);
    return ARRAY_DATA(Ref, FIELD(Ref, group, KNOWN_OFFSET("java/lang/ThreadGroup", "groups")))[0];
}

static jint attach(void **env, const JavaVMAttachArgs *how, bool daemon) {
    if (!current_thread) {
        Thread *t = thread_attach();
        if (!t) return JNI_ERR;
        if (how && !JVM_IsSupportedJNIVersion(how->version)) how = NULL;
        Ref group = how && how->group ? jni_ref(how->group) : main_thread_group(t);
        if (!group || !java_thread_attach(t, group, how ? how->name : NULL, daemon)) {
            thread_detach(t);
            return JNI_ERR;
        }
        local_frame_open(t, &outermost_locals);
        thread_enter_safe(t);
    }
    *env = (void *)jni_env(current_thread);
    return JNI_OK;
}

static jint attach_current_thread(UNUSED JavaVM *vm, void **env, void *how) { return attach(env, how, false); }
static jint attach_current_thread_as_daemon(UNUSED JavaVM *vm, void **env, void *how) { return attach(env, how, true); }

static jint detach_current_thread(UNUSED JavaVM *vm) {
    Thread *t = current_thread;
    if (!t) return JNI_OK;
    if (t->top_frame) return JNI_ERR;
    thread_leave_safe(t);
    local_frame_close(t, &outermost_locals);
    java_thread_end(t);
    thread_detach(t);
    return JNI_OK;
}

// Carafe is never embedded: its launcher makes the one VM and ends it.
static jint destroy_java_vm(UNUSED JavaVM *vm) { return JNI_ERR; }
JVM_EXPORT jint JNI_CreateJavaVM(UNUSED JavaVM **vm, UNUSED void **env, UNUSED void *how) { return JNI_EEXIST; }

JVM_EXPORT jint JNI_GetDefaultJavaVMInitArgs(void *how) {
    return JVM_IsSupportedJNIVersion(((JavaVMInitArgs *)how)->version) ? JNI_OK : JNI_ERR;
}

static const struct JNIInvokeInterface_ invocation_functions = {
    .DestroyJavaVM = destroy_java_vm,
    .AttachCurrentThread = attach_current_thread,
    .AttachCurrentThreadAsDaemon = attach_current_thread_as_daemon,
    .DetachCurrentThread = detach_current_thread,
    .GetEnv = get_env,
};
static JavaVM java_vm = &invocation_functions;

JVM_EXPORT jint JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count) {
    if (capacity > 0) vms[0] = &java_vm;
    if (count) *count = 1;
    return JNI_OK;
}

static jint get_java_vm(UNUSED JNIEnv *env, JavaVM **vm) { return JNI_GetCreatedJavaVMs(vm, 1, NULL); }
static jint get_version(UNUSED JNIEnv *env) { return JNI_VERSION_10; }

void jni_add_invocation_functions(JniFunctions *table) {
    table->GetJavaVM = get_java_vm;
    table->GetVersion = get_version;
}
