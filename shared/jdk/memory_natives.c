// What Runtime and java.lang.ref ask of the collector.
#include "base/futex.h"
#include "base/machine.h"
#include "base/options.h"
#include "heap/collector.h"
#include "jdk/boot.h"
#include "jni/jni_support.h"
#include "runtime/allocate.h"
#include "runtime/known.h"

JVM_EXPORT void JVM_GC(void) {
    VM_ENTRY(env_of_thread(current_thread));
    if (!options.ignore_system_gc) collect_fully(t);
}

// RMI asks how many milliseconds an unreachable object may have gone unnoticed.
JVM_EXPORT jlong JVM_MaxObjectInspectionAge(void) {
    int64_t last_full_start = heap_usage().last_full_start;
    return (monotonic_nanos() - MAX(last_full_start, vm_start_nanos)) / NANOS_PER_MILLI;
}

static HeapUsage usage(void) {
    VM_ENTRY(env_of_thread(current_thread));
    HeapUsage now = heap_usage();
    now.used -= MIN(now.used, (uintptr_t)t->tlab.end - (uintptr_t)t->tlab.top);
    return now;
}

JVM_EXPORT jlong JVM_TotalMemory(void) { return (jlong)usage().committed; }

JVM_EXPORT jlong JVM_MaxMemory(void) { return (jlong)usage().limit; }

JVM_EXPORT jlong JVM_FreeMemory(void) {
    HeapUsage now = usage();
    return (jlong)(now.committed - now.used);
}

JVM_EXPORT jint JVM_ActiveProcessorCount(void) { return (jint)machine_processor_count(); }

JVM_EXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv *env) {
    VM_ENTRY(env);
    return jni_local(t, __atomic_exchange_n(heap_pending_references(), 0, __ATOMIC_RELAXED));
}

JVM_EXPORT jboolean JVM_HasReferencePendingList(JNIEnv *env) {
    VM_ENTRY(env);
    return LOAD_ACQUIRE(heap_pending_references()) != 0;
}

JVM_EXPORT void JVM_WaitForReferencePendingList(JNIEnv *env) {
    VM_ENTRY(env);
    references_await_pending(t);
}

static Ref *referent_of(Ref reference) {
    return &FIELD(Ref, reference, KNOWN_OFFSET("java/lang/ref/Reference", "referent"));
}

static Value refers_to(Thread *t UNUSED, Slot *arguments) {
    return (Value){.j = *referent_of(slot_ref(arguments)) == slot_ref(arguments + 1)};
}

JVM_EXPORT jboolean JVM_ReferenceRefersTo(JNIEnv *env, jobject reference, jobject object) {
    VM_ENTRY(env);
    return *referent_of(jni_ref(reference)) == jni_ref(object);
}

JVM_EXPORT jboolean JVM_PhantomReferenceRefersTo(JNIEnv *env, jobject reference, jobject object) {
    return JVM_ReferenceRefersTo(env, reference, object);
}

JVM_EXPORT void JVM_ReferenceClear(JNIEnv *env, jobject reference) {
    VM_ENTRY(env);
    *referent_of(jni_ref(reference)) = 0;
}

// Every ThreadLocal.get calls this one.
static const NativeMethod reference_methods[] = {{"refersTo0", "(Ljava/lang/Object;)Z", refers_to, NULL}};
NATIVE_CLASS("java/lang/ref/Reference", reference_methods);
