// jdk.internal.reflect.ConstantPool, through which annotations are parsed. Its handle is the class's mirror.
#include "jni/jni_support.h"
#include "runtime/allocate.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "runtime/reflection.h"
#include "runtime/resolve.h"

#define POOL_CLASS "jdk/internal/reflect/ConstantPool"

// Sets of tags.
#define TAG(name) (1U << CONSTANT_##name)
#define METHOD_TAGS (TAG(METHOD) | TAG(INTERFACE_METHOD))
#define MEMBER_TAGS (TAG(FIELD) | METHOD_TAGS)
#define ANY_TAG UINT32_MAX

JVM_EXPORT jobject JVM_GetClassConstantPool(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Ref pool = jni_class(mirror)->file ? reflect_blank_new(t, KNOWN_CLASS(POOL_CLASS)) : 0;
    if (pool) object_store_ref(pool, KNOWN_OFFSET(POOL_CLASS, "constantPoolOop"), jni_ref(mirror));
    return jni_local(t, pool);
}

JVM_EXPORT jint JVM_ConstantPoolGetSize(JNIEnv *env, UNUSED jobject pool, jclass mirror) {
    VM_ENTRY(env);
    return jni_class(mirror)->file->constant_count;
}

// Defines a function that checks the entry's index and tag, and then returns `answer`, which can use `t`, `klass`,
// `file` and `index`.
#define ENTRY_QUERY(Type, name, tags, answer)                                                                          \
    JVM_EXPORT Type JVM_ConstantPool##name(JNIEnv *env, UNUSED jobject pool, jclass mirror, jint index) {              \
        VM_ENTRY(env);                                                                                                 \
        Class *klass = jni_class(mirror);                                                                              \
        const ClassFile *file = klass->file;                                                                           \
        if (!reflect_check_constant(t, file, index, tags)) return 0;                                                   \
        return answer;                                                                                                 \
    }

static Class *class_at(Thread *t, Class *from, uint32_t index, bool load) {
    return load ? resolve_class(t, from, index) : class_find_loaded(from->loader, constant_symbol(from->file, index));
}

static jclass mirror_at(Thread *t, Class *from, uint32_t index, bool load) {
    const Class *klass = class_at(t, from, index, load);
    return klass ? jni_local(t, class_mirror(klass)) : NULL;
}

static jobject member_at(Thread *t, Class *from, uint32_t index, bool load) {
    const ClassFile *file = from->file;
    const Class *owner = class_at(t, from, file->constants[index].member.owner, load);
    if (!owner) return NULL;
    const Symbol *name = constant_member_name(file, index), *descriptor = constant_member_descriptor(file, index);
    bool is_field = file->tags[index] == CONSTANT_FIELD;
    Field *field = is_field ? class_find_field(owner, name, descriptor) : NULL;
    if (field) return jni_local(t, reflect_field_new(t, field));
    Method *method = is_field ? NULL : class_find_method(owner, name, descriptor);
    if (method) return jni_local(t, reflect_executable_new(t, method));
    exception_throw(t, "java/lang/RuntimeException", "Unable to look up %s in target class",
                    is_field ? "field" : "method");
    return NULL;
}

// A String[] of a member's name and descriptor, after its class's name if `with_owner`.
static jobjectArray member_texts(Thread *t, const ClassFile *file, uint32_t index, bool with_owner) {
    const Symbol *texts[] = {with_owner ? constant_symbol(file, file->constants[index].member.owner) : NULL,
                             constant_member_name(file, index), constant_member_descriptor(file, index)};
    jobjectArray array = jni_local(t, array_new(t, KNOWN_CLASS("[Ljava/lang/String;"), 2 + with_owner));
    for (int32_t i = 0; array && i < 2 + with_owner; i++) {
        const Symbol *text = texts[i + !with_owner];
        Ref string = string_from_utf8(t, text->text, text->length);
        if (!string) return NULL;
        array_store_ref(jni_ref(array), i, string);
    }
    return array;
}

static jstring text_at(Thread *t, const ClassFile *file, uint32_t index) {
    const Symbol *text = constant_symbol(file, index);
    return jni_local(t, file->tags[index] == CONSTANT_STRING ? string_intern_symbol(t, text)
                                                             : string_from_utf8(t, text->text, text->length));
}

ENTRY_QUERY(jbyte, GetTagAt, ANY_TAG, (jbyte)file->tags[index])
ENTRY_QUERY(jint, GetIntAt, TAG(INTEGER), (jint)file->constants[index].bits32)
ENTRY_QUERY(jlong, GetLongAt, TAG(LONG), (jlong)file->constants[index].bits64)
ENTRY_QUERY(jfloat, GetFloatAt, TAG(FLOAT), (Value){.i = (int32_t)file->constants[index].bits32}.f)
ENTRY_QUERY(jdouble, GetDoubleAt, TAG(DOUBLE), (Value){.j = (int64_t)file->constants[index].bits64}.d)
ENTRY_QUERY(jstring, GetStringAt, TAG(STRING), text_at(t, file, index))
ENTRY_QUERY(jstring, GetUTF8At, TAG(UTF8), text_at(t, file, index))
ENTRY_QUERY(jclass, GetClassAt, TAG(CLASS), mirror_at(t, klass, index, true))
ENTRY_QUERY(jclass, GetClassAtIfLoaded, TAG(CLASS), mirror_at(t, klass, index, false))
ENTRY_QUERY(jobject, GetFieldAt, TAG(FIELD), member_at(t, klass, index, true))
ENTRY_QUERY(jobject, GetFieldAtIfLoaded, TAG(FIELD), member_at(t, klass, index, false))
ENTRY_QUERY(jobject, GetMethodAt, METHOD_TAGS, member_at(t, klass, index, true))
ENTRY_QUERY(jobject, GetMethodAtIfLoaded, METHOD_TAGS, member_at(t, klass, index, false))
ENTRY_QUERY(jint, GetClassRefIndexAt, MEMBER_TAGS, file->constants[index].member.owner)
ENTRY_QUERY(jint, GetNameAndTypeRefIndexAt, MEMBER_TAGS | TAG(INVOKE_DYNAMIC),
            file->constants[index].member.name_and_type)
ENTRY_QUERY(jobjectArray, GetMemberRefInfoAt, MEMBER_TAGS, member_texts(t, file, index, true))
ENTRY_QUERY(jobjectArray, GetNameAndTypeRefInfoAt, TAG(NAME_AND_TYPE), member_texts(t, file, index, false))

static const NativeMethod methods[] = {
    {"getConstantPool", "()Ljdk/internal/reflect/ConstantPool;", NULL, JVM_GetClassConstantPool},
};
NATIVE_CLASS("java/lang/Class", methods);
