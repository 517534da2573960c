// How classes nest in the source, from the InnerClasses and EnclosingMethod attributes.
#include "jni/jni_support.h"
#include "runtime/allocate.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/reflection.h"
#include "runtime/resolve.h"

// Whether entry `index` of `from` is `klass`. Loads nothing that has another name. False also with an exception
// pending.
static bool refers_to(Thread *t, Class *from, uint32_t index, const Class *klass) {
    return index && constant_symbol(from->file, index) == klass->name && resolve_class(t, from, index) == klass;
}

// Each of the two classes says how they are related, and may have been compiled without the other.
static bool check_agreement(Thread *t, Class *outer, const Class *inner, bool is_member) {
    InnerClasses list = class_inner_classes(outer);
    for (uint32_t i = 0; i < list.count && !t->exception; i++) {
        InnerClassEntry entry = inner_classes_get(list, i);
        bool fits = is_member ? refers_to(t, outer, entry.outer, outer) : !entry.outer;
        if (fits && refers_to(t, outer, entry.inner, inner)) return true;
    }
    if (t->exception) return false;
    SCRATCH_ARENA(arena);
    exception_throw(t, "java/lang/IncompatibleClassChangeError", "%s and %s disagree on InnerClasses attribute",
                    class_external_name(&arena, outer), class_external_name(&arena, inner));
    return false;
}

JVM_EXPORT jobjectArray JVM_GetDeclaredClasses(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *outer = jni_class(mirror);
    InnerClasses list = class_inner_classes(outer);
    SCRATCH_ARENA(arena);
    Class **members = ARENA_ARRAY(&arena, Class *, list.count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        InnerClassEntry entry = inner_classes_get(list, i);
        if (entry.inner && refers_to(t, outer, entry.outer, outer))
            members[count++] = resolve_class(t, outer, entry.inner);
        if (t->exception) return NULL;
    }
    return jni_local(t, reflect_class_array(t, members, count));
}

JVM_EXPORT jclass JVM_GetDeclaringClass(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *inner = jni_class(mirror);
    InnerClassEntry entry = class_own_inner_entry(inner);
    if (!entry.inner) return NULL;
    Attribute enclosing = class_attribute(inner, SYMBOL("EnclosingMethod"));
    uint32_t index = entry.outer ? entry.outer : enclosing.length ? read_u16(enclosing.data) : 0;
    Class *outer = index ? resolve_class(t, inner, index) : NULL;
    if (!outer || !check_agreement(t, outer, inner, entry.outer != 0)) return NULL;
    return entry.outer ? jni_local(t, class_mirror(outer)) : NULL;
}

JVM_EXPORT jstring JVM_GetSimpleBinaryName(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    const Class *klass = jni_class(mirror);
    uint32_t name = class_own_inner_entry(klass).simple_name;
    return name ? jni_local(t, string_intern_symbol(t, constant_symbol(klass->file, name))) : NULL;
}

// {class, method name, method descriptor}, the last two null for a class in an initializer.
JVM_EXPORT jobjectArray JVM_GetEnclosingMethodInfo(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *klass = jni_class(mirror);
    Attribute attribute = class_attribute(klass, SYMBOL("EnclosingMethod"));
    Class *enclosing = attribute.length ? resolve_class(t, klass, read_u16(attribute.data)) : NULL;
    jobjectArray info = enclosing ? jni_local(t, array_new(t, KNOWN_CLASS("[Ljava/lang/Object;"), 3)) : NULL;
    if (!info) return NULL;
    array_store_ref(jni_ref(info), 0, class_mirror(enclosing));
    uint32_t method = read_u16(attribute.data + 2);
    for (int32_t i = 1; method && i <= 2; i++) {
        const Symbol *text =
            i == 1 ? constant_member_name(klass->file, method) : constant_member_descriptor(klass->file, method);
        Ref string = string_from_utf8(t, text->text, text->length);
        if (!string) return NULL;
        array_store_ref(jni_ref(info), i, string);
    }
    return info;
}

static const NativeMethod methods[] = {
    {"getDeclaredClasses0", "()[Ljava/lang/Class;", NULL, JVM_GetDeclaredClasses},
    {"getDeclaringClass0", "()Ljava/lang/Class;", NULL, JVM_GetDeclaringClass},
    {"getSimpleBinaryName0", "()Ljava/lang/String;", NULL, JVM_GetSimpleBinaryName},
    {"getEnclosingMethod0", "()[Ljava/lang/Object;", NULL, JVM_GetEnclosingMethodInfo},
};
NATIVE_CLASS("java/lang/Class", methods);
