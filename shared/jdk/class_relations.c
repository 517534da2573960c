// Nests and sealed classes, as java.lang.Class shows them.
#include "jni/jni_support.h"
#include "runtime/access.h"
#include "runtime/exception.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "runtime/reflection.h"
#include "runtime/resolve.h"

JVM_EXPORT jboolean JVM_AreNestMates(JNIEnv *env, jclass one, jclass other) {
    VM_ENTRY(env);
    return classes_are_nestmates(t, jni_class(one), jni_class(other));
}

JVM_EXPORT jclass JVM_GetNestHost(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    const Class *host = class_nest_host(t, jni_class(mirror));
    return t->exception ? NULL : jni_local(t, class_mirror(host));
}

// A Class[] of the classes in `list`, an attribute of `from`, leaving out those that cannot be resolved.
// For a nest, `from` comes first and those that have another host are left out too.
static jobjectArray listed_classes(Thread *t, Class *from, Attribute list, bool is_nest) {
    SCRATCH_ARENA(scratch);
    Class **classes = ARENA_ARRAY(&scratch, Class *, list.length / 2 + 1);
    uint32_t count = 0;
    if (is_nest) classes[count++] = from;
    for (size_t at = 2; at < list.length; at += 2) {
        Class *klass = resolve_class(t, from, read_u16(list.data + at));
        if (klass && klass->file && (!is_nest || class_nest_host(t, klass) == from)) classes[count++] = klass;
        if (object_is_instance(t->exception, KNOWN_CLASS("java/lang/VirtualMachineError"))) return NULL;
        exception_take(t);
    }
    return jni_local(t, reflect_class_array(t, classes, count));
}

JVM_EXPORT jobjectArray JVM_GetNestMembers(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *host = class_nest_host(t, jni_class(mirror));
    if (t->exception) return NULL;
    Attribute members = host->hidden ? (Attribute){0} : class_attribute(host, SYMBOL("NestMembers"));
    return listed_classes(t, host, members, true);
}

JVM_EXPORT jobjectArray JVM_GetPermittedSubclasses(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Attribute permitted = class_attribute(jni_class(mirror), SYMBOL("PermittedSubclasses"));
    return permitted.data ? listed_classes(t, jni_class(mirror), permitted, false) : NULL;
}

static const NativeMethod methods[] = {
    {"getNestHost0", "()Ljava/lang/Class;", NULL, JVM_GetNestHost},
    {"getNestMembers0", "()[Ljava/lang/Class;", NULL, JVM_GetNestMembers},
    {"getPermittedSubclasses0", "()[Ljava/lang/Class;", NULL, JVM_GetPermittedSubclasses},
};
NATIVE_CLASS("java/lang/Class", methods);
