// What functions that native code calls (JNI's, and the JVM_* that the JDK's libraries import) have in common,
// and the VM's own native methods.
#pragma once

#include "runtime/thread.h"
#include <jni.h>

static inline Thread *thread_of_env(JNIEnv *env) { return (Thread *)env; }
static inline JNIEnv *env_of_thread(Thread *t) { return (JNIEnv *)t; }

static inline Thread *vm_enter(Thread *t) {
    thread_leave_safe(t);
    return t;
}
static inline void vm_leave(Thread **t) { thread_enter_safe(*t); }

// Opens a function that native code calls: declares `t`, which is running until the function returns.
#define VM_ENTRY(env) Thread *t __attribute__((cleanup(vm_leave), unused)) = vm_enter(thread_of_env(env))

// A jobject is a Handle, or NULL for null. A local one lasts until the native method returns, so it must not be made
// inside a HANDLE_SCOPE that ends sooner. A jmethodID is a Method *, and a jfieldID a Field *.
static inline Ref jni_ref(jobject object) { return object ? *(Handle)object : 0; }
jobject jni_local(Thread *t, Ref ref);
static inline jobject jni_argument(Slot *slot) { return slot->bits ? (jobject)&slot->bits : NULL; }
static inline Class *jni_class(jclass mirror) { return mirror_class(jni_ref(mirror)); }

// Marks a function that the JDK's libraries import.
#define JVM_EXPORT __attribute__((visibility("default")))

// A native method that is part of the VM. It runs in the running state, in a native frame that roots `arguments` and
// inside a handle scope, and throws by leaving an exception pending.
typedef Value (*VmNative)(Thread *t, Slot *arguments);

// Exactly one of `function` and `jni_function` is set. These bindings win over libraries and RegisterNatives, and so
// they hold even where a boot heap skips the initializer that would call registerNatives.
typedef struct NativeMethod {
    const char *name, *descriptor;
    VmNative function;
    void *jni_function;
} NativeMethod;

typedef struct NativeClass {
    const char *name;
    const NativeMethod *methods;
    size_t count;
} NativeClass;

// Makes the table `methods` the VM's natives of a class of the boot loader. A class may have several tables.
#define NATIVE_CLASS(class_name, methods)                                                                              \
    static const NativeClass methods##_class = {class_name, methods, COUNT_OF(methods)};                               \
    static const NativeClass *const methods##_row __attribute__((used, section("carafe_natives"))) = &methods##_class

// The row of those tables for a method of the boot loader, or NULL.
const NativeMethod *native_table_find(const Method *method);

// The linker gathers the tables between these two.
extern const NativeClass *const __start_carafe_natives[], *const __stop_carafe_natives[];  // NOLINT: the linker's names

// The member of `value` that holds the primitive `type`, and the reverse.
Value value_of_jvalue(jvalue value, BasicType type);
static inline jvalue jvalue_of_value(Value value) { return (jvalue){.j = value.j}; }

// Whether `object` is not null; else NullPointerException is pending.
MUST_CHECK bool jni_require_object(Thread *t, jobject object);

// The symbol for a class name that native code passes; NULL with NoClassDefFoundError pending if there can be none.
const Symbol *jni_class_name(Thread *t, const char *name);

// A ByteBuffer over memory outside the heap, or 0 with an exception pending. May collect.
Ref jni_direct_buffer_new(Thread *t, const void *address, int32_t capacity);

// An instance of `klass` that no constructor has run on, or 0 with an exception pending. May collect.
Ref jni_allocate(Thread *t, Class *klass);
