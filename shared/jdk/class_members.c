// The fields, methods, constructors and record components that a class declares, in the order of its class file.
#include "jni/jni_support.h"
#include "runtime/allocate.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "runtime/reflection.h"

#define COMPONENT_CLASS "java/lang/reflect/RecordComponent"
#define PARAMETER_CLASS "java/lang/reflect/Parameter"

typedef enum MemberKind { MEMBER_FIELD, MEMBER_METHOD, MEMBER_CONSTRUCTOR } MemberKind;

static bool is_listed(const Class *klass, MemberKind kind, uint32_t index, bool public_only) {
    uint16_t access = kind == MEMBER_FIELD ? klass->fields[index].access : klass->methods[index].access;
    if (public_only && !(access & ACC_PUBLIC)) return false;
    // The static members of a class that links a call site are the VM's own; the JDK's lambda classes have none.
    if (klass->generated_for && (access & ACC_STATIC)) return false;
    if (kind == MEMBER_FIELD) return klass->fields[index].info != NULL;
    const Symbol *name = klass->methods[index].name;
    return kind == MEMBER_CONSTRUCTOR ? name == SYMBOL("<init>") : name->text[0] != '<';
}

static jobjectArray declared_members(Thread *t, Class *klass, MemberKind kind, bool public_only, Class *array_class) {
    if (klass->file && !class_link(t, klass)) return NULL;
    uint32_t declared = kind == MEMBER_FIELD ? klass->field_count : klass->method_count;
    int32_t count = 0;
    for (uint32_t i = 0; i < declared; i++) count += is_listed(klass, kind, i, public_only);
    jobjectArray array = jni_local(t, array_new(t, array_class, count));
    count = 0;
    for (uint32_t i = 0; array && i < declared; i++) {
        if (!is_listed(klass, kind, i, public_only)) continue;
        Ref member = kind == MEMBER_FIELD ? reflect_field_new(t, &klass->fields[i])
                                          : reflect_executable_new(t, &klass->methods[i]);
        if (!member) return NULL;
        array_store_ref(jni_ref(array), count++, member);
    }
    return array;
}

JVM_EXPORT jobjectArray JVM_GetClassDeclaredFields(JNIEnv *env, jclass mirror, jboolean public_only) {
    VM_ENTRY(env);
    Class *array_class = KNOWN_CLASS("[Ljava/lang/reflect/Field;");
    return declared_members(t, jni_class(mirror), MEMBER_FIELD, public_only, array_class);
}

JVM_EXPORT jobjectArray JVM_GetClassDeclaredMethods(JNIEnv *env, jclass mirror, jboolean public_only) {
    VM_ENTRY(env);
    Class *array_class = KNOWN_CLASS("[Ljava/lang/reflect/Method;");
    return declared_members(t, jni_class(mirror), MEMBER_METHOD, public_only, array_class);
}

JVM_EXPORT jobjectArray JVM_GetClassDeclaredConstructors(JNIEnv *env, jclass mirror, jboolean public_only) {
    VM_ENTRY(env);
    Class *array_class = KNOWN_CLASS("[Ljava/lang/reflect/Constructor;");
    return declared_members(t, jni_class(mirror), MEMBER_CONSTRUCTOR, public_only, array_class);
}

static Ref attribute_bytes(Thread *t, const Class *holder, const uint8_t *attributes, const Symbol *name) {
    return reflect_attribute_bytes(t, attribute_find(holder->file, attributes, name));
}

static Ref type_annotations(Thread *t, const Class *holder, const uint8_t *attributes) {
    return attribute_bytes(t, holder, attributes, SYMBOL("RuntimeVisibleTypeAnnotations"));
}

JVM_EXPORT jbyteArray JVM_GetFieldTypeAnnotations(JNIEnv *env, jobject reflected) {
    VM_ENTRY(env);
    const Field *field = reflect_field_of(jni_ref(reflected));
    return jni_local(t, type_annotations(t, field->holder, field->info->attributes));
}

JVM_EXPORT jbyteArray JVM_GetMethodTypeAnnotations(JNIEnv *env, jobject executable) {
    VM_ENTRY(env);
    const Method *method = reflect_method_of(jni_ref(executable));
    return jni_local(t, type_annotations(t, method->holder, method->info->attributes));
}

// `entry` is one of a MethodParameters attribute, which the parser leaves unchecked: a name's index, and flags.
static Ref parameter_new(Thread *t, jobject executable, const ClassFile *file, const uint8_t *entry, int32_t index) {
    uint16_t name = read_u16(entry);
    if (name && !reflect_check_constant(t, file, name, 1U << CONSTANT_UTF8)) return 0;
    HANDLE_SCOPE(t);
    Handle object = handle_new(t, reflect_blank_new(t, KNOWN_CLASS(PARAMETER_CLASS)));
    if (!*object) return 0;
    object_store_ref(*object, KNOWN_OFFSET(PARAMETER_CLASS, "executable"), jni_ref(executable));
    FIELD(int32_t, *object, KNOWN_OFFSET(PARAMETER_CLASS, "modifiers")) = read_u16(entry + 2);
    FIELD(int32_t, *object, KNOWN_OFFSET(PARAMETER_CLASS, "index")) = index;
    Ref text = name ? string_intern_symbol(t, constant_symbol(file, name)) : 0;
    return reflect_set(t, object, KNOWN_FIELD(PARAMETER_CLASS, "name"), text) ? *object : 0;
}

JVM_EXPORT jobjectArray JVM_GetMethodParameters(JNIEnv *env, jobject executable) {
    VM_ENTRY(env);
    enum { ENTRY_BYTES = 4 };
    const Method *method = reflect_method_of(jni_ref(executable));
    Attribute attribute = attribute_find(method->holder->file, method->info->attributes, SYMBOL("MethodParameters"));
    if (!attribute.length) return NULL;
    int32_t count = (int32_t)MIN(attribute.data[0], (attribute.length - 1) / ENTRY_BYTES);
    jobjectArray array = jni_local(t, array_new(t, KNOWN_CLASS("[L" PARAMETER_CLASS ";"), count));
    for (int32_t i = 0; array && i < count; i++) {
        Ref parameter =
            parameter_new(t, executable, method->holder->file, attribute.data + 1 + (size_t)i * ENTRY_BYTES, i);
        if (!parameter) return NULL;
        array_store_ref(jni_ref(array), i, parameter);
    }
    return array;
}

static Ref component_accessor(Thread *t, const Class *record, const Symbol *name, const Symbol *type) {
    AUTO_FREE char *text = text_format("()%s", type->text);
    const Symbol *descriptor = symbol_find(text, type->length + 2U);
    Method *accessor = descriptor ? class_declared_method(record, name, descriptor) : NULL;
    return accessor ? reflect_executable_new(t, accessor) : 0;
}

// Unlike those of other members, programs can get at it, and find it interned.
static Ref component_signature(Thread *t, const Class *record, const uint8_t *attributes) {
    Ref signature = reflect_generic_signature(t, record, attributes);
    return signature ? string_intern(t, signature) : 0;
}

// `info` is a record_component_info (JVMS 4.7.30).
static Ref component_new(Thread *t, Class *record, const uint8_t *info) {
    const Symbol *name = constant_symbol(record->file, read_u16(info));
    const Symbol *descriptor = constant_symbol(record->file, read_u16(info + 2));
    const uint8_t *attributes = info + 4;
    Class *type = class_load_descriptor(t, record->loader, descriptor->text);
    if (!type) return 0;
    HANDLE_SCOPE(t);
    Handle object = handle_new(t, reflect_blank_new(t, KNOWN_CLASS(COMPONENT_CLASS)));
#define SET(name, value) reflect_set(t, object, KNOWN_FIELD(COMPONENT_CLASS, name), value)
    bool filled = SET("clazz", class_mirror(record)) && SET("type", class_mirror(type)) &&
                  SET("name", string_intern_symbol(t, name)) &&
                  SET("accessor", component_accessor(t, record, name, descriptor)) &&
                  SET("signature", component_signature(t, record, attributes)) &&
                  SET("annotations", attribute_bytes(t, record, attributes, SYMBOL("RuntimeVisibleAnnotations"))) &&
                  SET("typeAnnotations", type_annotations(t, record, attributes));
#undef SET
    return filled ? *object : 0;
}

static const uint8_t *component_skip(const uint8_t *info) {
    const uint8_t *at = info + 6;
    for (uint32_t attributes = read_u16(info + 4); attributes; attributes--) at += 6 + read_u32(at + 2);
    return at;
}

JVM_EXPORT jobjectArray JVM_GetRecordComponents(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *record = jni_class(mirror);
    Attribute attribute = class_attribute(record, SYMBOL("Record"));
    if (!attribute.length) return NULL;
    int32_t count = read_u16(attribute.data);
    jobjectArray array = jni_local(t, array_new(t, KNOWN_CLASS("[L" COMPONENT_CLASS ";"), count));
    const uint8_t *info = attribute.data + 2;
    for (int32_t i = 0; array && i < count; i++, info = component_skip(info)) {
        Ref component = component_new(t, record, info);
        if (!component) return NULL;
        array_store_ref(jni_ref(array), i, component);
    }
    return array;
}

static const NativeMethod methods[] = {
    {"getDeclaredFields0", "(Z)[Ljava/lang/reflect/Field;", NULL, JVM_GetClassDeclaredFields},
    {"getDeclaredMethods0", "(Z)[Ljava/lang/reflect/Method;", NULL, JVM_GetClassDeclaredMethods},
    {"getDeclaredConstructors0", "(Z)[Ljava/lang/reflect/Constructor;", NULL, JVM_GetClassDeclaredConstructors},
    {"getRecordComponents0", "()[Ljava/lang/reflect/RecordComponent;", NULL, JVM_GetRecordComponents},
};
NATIVE_CLASS("java/lang/Class", methods);
