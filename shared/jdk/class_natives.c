// java.lang.Class: what a class is, and what is attached to its mirror. See also class_members.c and class_nesting.c.
#include "jni/jni_support.h"
#include "runtime/allocate.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/reflection.h"

#include <string.h>

static Class *class_argument(const Slot *argument) { return mirror_class(slot_ref(argument)); }
static bool is_primitive(const Class *klass) { return klass->kind == KIND_PRIMITIVE; }
static bool is_hidden(const Class *klass) { return klass->hidden && !class_is_array(klass); }

static int32_t access_flags(const Class *klass) {
    return klass->file ? klass->access & ~ACC_MODULE : class_modifiers(klass);
}

// A question about a class that cannot fail: as a native of the VM's own, and as the function that libjava imports.
#define CLASS_QUERY(Type, exported, answer)                                                                            \
    static Value answer##_native(UNUSED Thread *t, Slot *arguments) {                                                  \
        return (Value){.j = answer(class_argument(arguments))};                                                        \
    }                                                                                                                  \
    JVM_EXPORT Type exported(JNIEnv *env, jclass mirror) {                                                             \
        VM_ENTRY(env);                                                                                                 \
        return answer(jni_class(mirror));                                                                              \
    }

CLASS_QUERY(jboolean, JVM_IsInterface, class_is_interface)
CLASS_QUERY(jboolean, JVM_IsArrayClass, class_is_array)
CLASS_QUERY(jboolean, JVM_IsPrimitiveClass, is_primitive)
CLASS_QUERY(jboolean, JVM_IsHiddenClass, is_hidden)
CLASS_QUERY(jboolean, JVM_IsRecord, class_is_record)
CLASS_QUERY(jint, JVM_GetClassModifiers, class_modifiers)
CLASS_QUERY(jint, JVM_GetClassAccessFlags, access_flags)

static Value register_natives(UNUSED Thread *t, UNUSED Slot *arguments) { return NO_VALUE; }

static Value get_class(UNUSED Thread *t, Slot *arguments) {
    return (Value){.j = class_mirror(object_class(slot_ref(arguments)))};
}

static Value is_instance(UNUSED Thread *t, Slot *arguments) {
    return (Value){.j = object_is_instance(slot_ref(&arguments[1]), class_argument(arguments))};
}

static Value is_assignable_from(Thread *t, Slot *arguments) {
    if (slot_ref(&arguments[1]))
        return (Value){.j = class_is_subtype(class_argument(&arguments[1]), class_argument(arguments))};
    throw_null_pointer(t);
    return NO_VALUE;
}

static Value get_superclass(UNUSED Thread *t, Slot *arguments) {
    const Class *klass = class_argument(arguments);
    return (Value){.j = klass->super && !class_is_interface(klass) ? class_mirror(klass->super) : 0};
}

JVM_EXPORT jclass JVM_FindPrimitiveClass(JNIEnv *env, const char *name) {
    VM_ENTRY(env);
    for (const char *type = "IJZBCSFDV"; *type; type++)
        if (!strcmp(name, type_name((BasicType)*type)))
            return jni_local(t, class_mirror(primitive_class((BasicType)*type)));
    return NULL;
}

JVM_EXPORT jstring JVM_InitClassName(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    SCRATCH_ARENA(arena);
    Ref name = string_new(t, class_external_name(&arena, jni_class(mirror)));
    if (name) name = string_intern(t, name);
    if (name) object_store_ref(jni_ref(mirror), KNOWN_OFFSET("java/lang/Class", "name"), name);
    return jni_local(t, name);
}

JVM_EXPORT jobjectArray JVM_GetClassInterfaces(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    const Class *klass = jni_class(mirror);
    return jni_local(t, reflect_class_array(t, klass->interfaces, klass->interface_count));
}

JVM_EXPORT jobjectArray JVM_GetClassSigners(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Ref signers = FIELD(Ref, jni_ref(mirror), KNOWN_OFFSET("java/lang/Class", "signers"));
    return signers ? jni_local(t, object_clone(t, signers)) : NULL;
}

JVM_EXPORT void JVM_SetClassSigners(JNIEnv *env, jclass mirror, jobjectArray signers) {
    VM_ENTRY(env);
    if (jni_class(mirror)->file)
        object_store_ref(jni_ref(mirror), KNOWN_OFFSET("java/lang/Class", "signers"), jni_ref(signers));
}

JVM_EXPORT jobject JVM_GetProtectionDomain(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    if (!jni_require_object(t, mirror)) return NULL;
    return jni_local(t, FIELD(Ref, jni_ref(mirror), KNOWN_OFFSET("java/lang/Class", "protectionDomain")));
}

JVM_EXPORT jstring JVM_GetClassSignature(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    const Class *klass = jni_class(mirror);
    return klass->file ? jni_local(t, reflect_generic_signature(t, klass, klass->file->attributes)) : NULL;
}

static jbyteArray attribute_bytes(JNIEnv *env, jclass mirror, const Symbol *name) {
    VM_ENTRY(env);
    return jni_local(t, reflect_attribute_bytes(t, class_attribute(jni_class(mirror), name)));
}

JVM_EXPORT jbyteArray JVM_GetClassAnnotations(JNIEnv *env, jclass mirror) {
    return attribute_bytes(env, mirror, SYMBOL("RuntimeVisibleAnnotations"));
}

JVM_EXPORT jbyteArray JVM_GetClassTypeAnnotations(JNIEnv *env, jclass mirror) {
    return attribute_bytes(env, mirror, SYMBOL("RuntimeVisibleTypeAnnotations"));
}

static const NativeMethod class_methods[] = {
    {"registerNatives", "()V", register_natives, NULL},
    {"isInstance", "(Ljava/lang/Object;)Z", is_instance, NULL},
    {"isAssignableFrom", "(Ljava/lang/Class;)Z", is_assignable_from, NULL},
    {"isInterface", "()Z", class_is_interface_native, NULL},
    {"isArray", "()Z", class_is_array_native, NULL},
    {"isPrimitive", "()Z", is_primitive_native, NULL},
    {"isHidden", "()Z", is_hidden_native, NULL},
    {"isRecord0", "()Z", class_is_record_native, NULL},
    {"getModifiers", "()I", class_modifiers_native, NULL},
    {"getSuperclass", "()Ljava/lang/Class;", get_superclass, NULL},
    {"initClassName", "()Ljava/lang/String;", NULL, JVM_InitClassName},
    {"getInterfaces0", "()[Ljava/lang/Class;", NULL, JVM_GetClassInterfaces},
    {"getSigners", "()[Ljava/lang/Object;", NULL, JVM_GetClassSigners},
    {"setSigners", "([Ljava/lang/Object;)V", NULL, JVM_SetClassSigners},
    {"getProtectionDomain0", "()Ljava/security/ProtectionDomain;", NULL, JVM_GetProtectionDomain},
    {"getGenericSignature0", "()Ljava/lang/String;", NULL, JVM_GetClassSignature},
    {"getRawAnnotations", "()[B", NULL, JVM_GetClassAnnotations},
    {"getRawTypeAnnotations", "()[B", NULL, JVM_GetClassTypeAnnotations},
};
NATIVE_CLASS("java/lang/Class", class_methods);

static const NativeMethod object_methods[] = {{"getClass", "()Ljava/lang/Class;", get_class, NULL}};
NATIVE_CLASS("java/lang/Object", object_methods);

static const NativeMethod reflection_methods[] = {
    {"getClassAccessFlags", "(Ljava/lang/Class;)I", access_flags_native, NULL}};
NATIVE_CLASS("jdk/internal/reflect/Reflection", reflection_methods);
