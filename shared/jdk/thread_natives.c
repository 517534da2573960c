// java.lang.Thread. Its stack traces are with the other stack traces.
#include "jni/jni_support.h"
#include "runtime/blocking.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/java_thread.h"
#include "runtime/monitor.h"
#include "runtime/safepoint.h"
#include <sched.h>

static Value current(Thread *t, Slot *arguments UNUSED) { return (Value){.j = t->object}; }

JVM_EXPORT jobject JVM_CurrentThread(JNIEnv *env, jclass thread_class UNUSED) {
    VM_ENTRY(env);
    return jni_local(t, t->object);
}

JVM_EXPORT void JVM_StartThread(JNIEnv *env, jobject thread) {
    VM_ENTRY(env);
    bool started UNUSED = java_thread_start(t, jni_ref(thread));
}

JVM_EXPORT void JVM_StopThread(JNIEnv *env, jobject thread, jobject exception) {
    VM_ENTRY(env);
    if (jni_require_object(t, exception)) java_thread_stop(t, jni_ref(thread), jni_ref(exception));
}

JVM_EXPORT void JVM_SuspendThread(JNIEnv *env, jobject thread) {
    VM_ENTRY(env);
    java_thread_set_suspended(t, jni_ref(thread), true);
    bool undisturbed UNUSED = thread_poll(t);  // It may have suspended itself.
}

JVM_EXPORT void JVM_ResumeThread(JNIEnv *env, jobject thread) {
    VM_ENTRY(env);
    java_thread_set_suspended(t, jni_ref(thread), false);
}

// Priorities mean nothing to Linux's default scheduler, and `java` does not pass them on either.
JVM_EXPORT void JVM_SetThreadPriority(JNIEnv *env UNUSED, jobject thread UNUSED, jint priority UNUSED) {}

JVM_EXPORT void JVM_Yield(JNIEnv *env UNUSED, jclass thread_class UNUSED) { sched_yield(); }

JVM_EXPORT void JVM_Sleep(JNIEnv *env, jclass thread_class, jlong millis) {
    if (!millis) JVM_Yield(env, thread_class);
    VM_ENTRY(env);
    if (millis < 0) {
        exception_throw(t, "java/lang/IllegalArgumentException", "timeout value is negative");
        return;
    }
    bool slept UNUSED = thread_sleep(t, millis);
}

// Java code has set the thread's flag already.
JVM_EXPORT void JVM_Interrupt(JNIEnv *env, jobject thread) {
    VM_ENTRY(env);
    Thread *peer = java_thread_peer(jni_ref(thread));
    if (peer) thread_unpark(peer);
}

JVM_EXPORT jboolean JVM_HoldsLock(JNIEnv *env, jclass thread_class UNUSED, jobject object) {
    VM_ENTRY(env);
    return jni_require_object(t, object) && monitor_is_held(t, jni_ref(object));
}

JVM_EXPORT jobjectArray JVM_GetAllThreads(JNIEnv *env, jclass thread_class UNUSED) {
    VM_ENTRY(env);
    return jni_local(t, java_threads_all(t));
}

JVM_EXPORT void JVM_SetNativeThreadName(JNIEnv *env, jobject thread, jstring name) {
    VM_ENTRY(env);
    if (jni_ref(thread) != t->object) return;
    AUTO_FREE char *text = string_to_utf8(jni_ref(name));
    thread_set_native_name(text);
}

static const NativeMethod methods[] = {
    {"currentThread", "()Ljava/lang/Thread;", current, NULL},
    {"start0", "()V", NULL, JVM_StartThread},
    {"stop0", "(Ljava/lang/Object;)V", NULL, JVM_StopThread},
    {"suspend0", "()V", NULL, JVM_SuspendThread},
    {"resume0", "()V", NULL, JVM_ResumeThread},
    {"setPriority0", "(I)V", NULL, JVM_SetThreadPriority},
    {"yield", "()V", NULL, JVM_Yield},
    {"sleep", "(J)V", NULL, JVM_Sleep},
    {"interrupt0", "()V", NULL, JVM_Interrupt},
    {"holdsLock", "(Ljava/lang/Object;)Z", NULL, JVM_HoldsLock},
    {"getThreads", "()[Ljava/lang/Thread;", NULL, JVM_GetAllThreads},
    {"setNativeName", "(Ljava/lang/String;)V", NULL, JVM_SetNativeThreadName},
};
NATIVE_CLASS("java/lang/Thread", methods);
