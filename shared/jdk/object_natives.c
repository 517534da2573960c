// The natives of Object, System and String that belong to the heap, and the clocks.
#include "base/futex.h"
#include "jni/jni_support.h"
#include "runtime/allocate.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/monitor.h"

static Value hash_code(Thread *t, Slot *arguments) {
    return (Value){.j = slot_ref(arguments) ? object_identity_hash(t, slot_ref(arguments)) : 0};
}

JVM_EXPORT jint JVM_IHashCode(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    Slot argument = slot_of_ref(jni_ref(object));
    return hash_code(t, &argument).i;
}

static Value clone_object(Thread *t, Slot *arguments) { return (Value){.j = object_clone(t, slot_ref(arguments))}; }

static Value wait_on(Thread *t, Slot *arguments) {
    int64_t millis = slot_long(arguments + 1);
    if (millis >= 0) return (Value){.j = monitor_wait(t, slot_ref(arguments), millis)};
    exception_throw(t, "java/lang/IllegalArgumentException", "timeout value is negative");
    return NO_VALUE;
}

static Value notify_one(Thread *t, Slot *arguments) {
    return (Value){.j = monitor_notify(t, slot_ref(arguments), false)};
}

static Value notify_all(Thread *t, Slot *arguments) {
    return (Value){.j = monitor_notify(t, slot_ref(arguments), true)};
}

static const NativeMethod object_methods[] = {
    {"hashCode", "()I", hash_code, NULL},   {"clone", "()Ljava/lang/Object;", clone_object, NULL},
    {"wait", "(J)V", wait_on, NULL},        {"notify", "()V", notify_one, NULL},
    {"notifyAll", "()V", notify_all, NULL},
};
NATIVE_CLASS("java/lang/Object", object_methods);

static Value arraycopy(Thread *t, Slot *arguments) {
    return (Value){.j = array_copy(t, slot_ref(arguments), slot_int(arguments + 1), slot_ref(arguments + 2),
                                   slot_int(arguments + 3), slot_int(arguments + 4))};
}

JVM_EXPORT void JVM_ArrayCopy(JNIEnv *env, jclass system UNUSED, jobject from, jint from_index, jobject to,
                              jint to_index, jint length) {
    VM_ENTRY(env);
    bool copied UNUSED = array_copy(t, jni_ref(from), from_index, jni_ref(to), to_index, length);
}

JVM_EXPORT jlong JVM_CurrentTimeMillis(JNIEnv *env UNUSED, jclass system UNUSED) {
    return wall_clock_nanos() / NANOS_PER_MILLI;
}

JVM_EXPORT jlong JVM_NanoTime(JNIEnv *env UNUSED, jclass system UNUSED) { return monotonic_nanos(); }

// Nanoseconds from `seconds` after the epoch until now, or -1 if the two are 2^32 seconds or more apart.
JVM_EXPORT jlong JVM_GetNanoTimeAdjustment(JNIEnv *env UNUSED, jclass vm UNUSED, jlong seconds) {
    int64_t now = wall_clock_nanos();
    int64_t apart = now / NANOS_PER_SECOND - seconds;
    return apart > UINT32_MAX || apart < -(int64_t)UINT32_MAX ? -1 : apart * NANOS_PER_SECOND + now % NANOS_PER_SECOND;
}

static const NativeMethod system_methods[] = {
    {"arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", arraycopy, NULL},
    {"identityHashCode", "(Ljava/lang/Object;)I", hash_code, NULL},
    {"currentTimeMillis", "()J", NULL, JVM_CurrentTimeMillis},
    {"nanoTime", "()J", NULL, JVM_NanoTime},
};
NATIVE_CLASS("java/lang/System", system_methods);

static const NativeMethod vm_methods[] = {{"getNanoTimeAdjustment", "(J)J", NULL, JVM_GetNanoTimeAdjustment}};
NATIVE_CLASS("jdk/internal/misc/VM", vm_methods);

static Value intern(Thread *t, Slot *arguments) { return (Value){.j = string_intern(t, slot_ref(arguments))}; }

JVM_EXPORT jstring JVM_InternString(JNIEnv *env, jstring string) {
    VM_ENTRY(env);
    return string ? jni_local(t, string_intern(t, jni_ref(string))) : NULL;
}

static const NativeMethod string_methods[] = {{"intern", "()Ljava/lang/String;", intern, NULL}};
NATIVE_CLASS("java/lang/String", string_methods);
