#include "runtime/reflection.h"

#include "runtime/allocate.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "runtime/resolve.h"

#include <string.h>

#define METHOD_CLASS "java/lang/reflect/Method"
#define CONSTRUCTOR_CLASS "java/lang/reflect/Constructor"
#define FIELD_CLASS "java/lang/reflect/Field"

enum { CLASS_MODIFIER_MASK = 0x7FFF & ~ACC_SUPER, INNER_ENTRY_BYTES = 8 };

Attribute class_attribute(const Class *klass, const Symbol *name) {
    return klass->file ? attribute_find(klass->file, klass->file->attributes, name) : (Attribute){0};
}

InnerClasses class_inner_classes(const Class *klass) {
    Attribute attribute = class_attribute(klass, SYMBOL("InnerClasses"));
    if (attribute.length < 2) return (InnerClasses){0};
    return (InnerClasses){attribute.data + 2, read_u16(attribute.data)};
}

InnerClassEntry inner_classes_get(InnerClasses list, uint32_t index) {
    const uint8_t *at = list.entries + (size_t)index * INNER_ENTRY_BYTES;
    return (InnerClassEntry){read_u16(at), read_u16(at + 2), read_u16(at + 4), read_u16(at + 6)};
}

InnerClassEntry class_own_inner_entry(const Class *klass) {
    InnerClasses list = class_inner_classes(klass);
    for (uint32_t i = 0; i < list.count; i++) {
        InnerClassEntry entry = inner_classes_get(list, i);
        if (entry.inner && constant_symbol(klass->file, entry.inner) == klass->file->name) return entry;
    }
    return (InnerClassEntry){0};
}

int32_t class_modifiers(const Class *klass) {
    if (klass->kind == KIND_PRIMITIVE) return ACC_PUBLIC | ACC_ABSTRACT | ACC_FINAL;
    if (class_is_array(klass)) {
        int32_t visibility = class_modifiers(klass->component) & (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED);
        return visibility | ACC_ABSTRACT | ACC_FINAL;
    }
    InnerClassEntry entry = class_own_inner_entry(klass);
    return (entry.inner ? entry.access : klass->access) & CLASS_MODIFIER_MASK;
}

bool class_is_record(const Class *klass) {
    return klass->super && klass->super->name == SYMBOL("java/lang/Record") && (klass->access & ACC_FINAL) &&
           class_attribute(klass, SYMBOL("Record")).data;
}

bool field_is_trusted_final(const Field *field) {
    return (field->access & ACC_FINAL) &&
           ((field->access & ACC_STATIC) || field->holder->hidden || class_is_record(field->holder));
}

bool reflect_reject(Thread *t, const char *message) {
    exception_throw(t, "java/lang/IllegalArgumentException", message ? "%s" : NULL, message);
    return false;
}

bool reflect_check_constant(Thread *t, const ClassFile *file, int32_t index, uint32_t tags) {
    if (index <= 0 || index >= file->constant_count) return reflect_reject(t, "Constant pool index out of bounds");
    return (tags >> file->tags[index] & 1) || reflect_reject(t, "Wrong type at constant pool index");
}

Ref reflect_attribute_bytes(Thread *t, Attribute attribute) {
    if (!attribute.length) return 0;
    Ref array = array_new(t, primitive_array_class(TYPE_BYTE), (int32_t)attribute.length);
    if (array) memcpy(ARRAY_DATA(uint8_t, array), attribute.data, attribute.length);
    return array;
}

Ref reflect_generic_signature(Thread *t, const Class *holder, const uint8_t *attributes) {
    Attribute attribute = attribute_find(holder->file, attributes, SYMBOL("Signature"));
    if (!attribute.length) return 0;
    const Symbol *text = constant_symbol(holder->file, read_u16(attribute.data));
    return string_from_utf8(t, text->text, text->length);
}

bool reflect_set(Thread *t, const Ref *object, const Field *field, Ref value) {
    if (t->exception) return false;
    object_store_ref(*object, field->offset, value);
    return true;
}

Ref reflect_blank_new(Thread *t, Class *klass) { return class_initialize(t, klass) ? object_new(t, klass) : 0; }

Ref reflect_class_array(Thread *t, Class *const *classes, uint32_t count) {
    Ref array = array_new(t, KNOWN_CLASS("[Ljava/lang/Class;"), (int32_t)count);
    for (uint32_t i = 0; array && i < count; i++) array_store_ref(array, (int32_t)i, class_mirror(classes[i]));
    return array;
}

Ref reflect_parameter_types(Thread *t, Loader *loader, const Symbol *descriptor) {
    Class *types[descriptor_parameter_slots(descriptor) + 1];
    uint32_t count = 0;
    types[0] = NULL;
    for (const char *p = descriptor->text + 1; *p != ')'; p = descriptor_skip(p)) {
        types[count] = class_load_descriptor(t, loader, p);
        if (!types[count++]) return 0;
    }
    return reflect_class_array(t, types, count);
}

static Ref type_mirror(Thread *t, const Class *holder, const char *type) {
    Class *klass = class_load_descriptor(t, holder->loader, type);
    return klass ? class_mirror(klass) : 0;
}

static Ref exception_types(Thread *t, const Method *method) {
    Attribute attribute = attribute_find(method->holder->file, method->info->attributes, SYMBOL("Exceptions"));
    uint32_t count = attribute.length ? read_u16(attribute.data) : 0;
    SCRATCH_ARENA(arena);
    Class **types = count ? ARENA_ARRAY(&arena, Class *, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        // Keeping the result would dirty a page of the layer, and Java code keeps it anyway.
        types[i] = resolve_class_afresh(t, method->holder, read_u16(attribute.data + 2 + 2 * i));
        if (!types[i]) return 0;
    }
    return reflect_class_array(t, types, count);
}

static Ref member_bytes(Thread *t, const Class *holder, const uint8_t *attributes, const Symbol *name) {
    return reflect_attribute_bytes(t, attribute_find(holder->file, attributes, name));
}

// Method and Constructor each declare these fields for themselves, under the same names.
#define EXECUTABLE_FIELD(is_constructor, name)                                                                         \
    ((is_constructor) ? KNOWN_FIELD(CONSTRUCTOR_CLASS, name) : KNOWN_FIELD(METHOD_CLASS, name))

static bool fill_executable(Thread *t, Handle object, const Method *method, bool is_constructor) {
    Class *holder = method->holder;
    const uint8_t *attributes = method->info->attributes;
    object_store_ref(*object, EXECUTABLE_FIELD(is_constructor, "clazz")->offset, class_mirror(holder));
    FIELD(int32_t, *object, EXECUTABLE_FIELD(is_constructor, "slot")->offset) = (int32_t)(method - holder->methods);
    FIELD(int32_t, *object, EXECUTABLE_FIELD(is_constructor, "modifiers")->offset) = method_modifiers(method);
#define SET(name, value) reflect_set(t, object, EXECUTABLE_FIELD(is_constructor, name), value)
    return SET("parameterTypes", reflect_parameter_types(t, holder->loader, method->descriptor)) &&
           SET("exceptionTypes", exception_types(t, method)) &&
           SET("signature", reflect_generic_signature(t, holder, attributes)) &&
           SET("annotations", member_bytes(t, holder, attributes, SYMBOL("RuntimeVisibleAnnotations"))) &&
           SET("parameterAnnotations",
               member_bytes(t, holder, attributes, SYMBOL("RuntimeVisibleParameterAnnotations")));
#undef SET
}

static bool fill_method(Thread *t, Handle object, const Method *method) {
    Class *holder = method->holder;
#define SET(name, value) reflect_set(t, object, KNOWN_FIELD(METHOD_CLASS, name), value)
    return SET("name", string_intern_symbol(t, method->name)) &&
           SET("returnType", type_mirror(t, holder, descriptor_return_type(method->descriptor))) &&
           SET("annotationDefault", member_bytes(t, holder, method->info->attributes, SYMBOL("AnnotationDefault")));
#undef SET
}

Ref reflect_executable_new(Thread *t, Method *method) {
    HANDLE_SCOPE(t);
    bool is_constructor = method->name->text[0] == '<';
    Class *klass = is_constructor ? KNOWN_CLASS(CONSTRUCTOR_CLASS) : KNOWN_CLASS(METHOD_CLASS);
    Handle object = handle_new(t, reflect_blank_new(t, klass));
    if (!*object || !fill_executable(t, object, method, is_constructor)) return 0;
    return is_constructor || fill_method(t, object, method) ? *object : 0;
}

Ref reflect_field_new(Thread *t, Field *field) {
    HANDLE_SCOPE(t);
    Class *holder = field->holder;
    const uint8_t *attributes = field->info->attributes;
    Handle object = handle_new(t, reflect_blank_new(t, KNOWN_CLASS(FIELD_CLASS)));
    if (!*object) return 0;
    object_store_ref(*object, KNOWN_OFFSET(FIELD_CLASS, "clazz"), class_mirror(holder));
    FIELD(int32_t, *object, KNOWN_OFFSET(FIELD_CLASS, "slot")) = (int32_t)(field - holder->fields);
    FIELD(int32_t, *object, KNOWN_OFFSET(FIELD_CLASS, "modifiers")) = field_modifiers(field);
    FIELD(uint8_t, *object, KNOWN_OFFSET(FIELD_CLASS, "trustedFinal")) = field_is_trusted_final(field);
#define SET(name, value) reflect_set(t, object, KNOWN_FIELD(FIELD_CLASS, name), value)
    bool filled = SET("name", string_intern_symbol(t, field->name)) &&
                  SET("type", type_mirror(t, holder, field->descriptor->text)) &&
                  SET("signature", reflect_generic_signature(t, holder, attributes)) &&
                  SET("annotations", member_bytes(t, holder, attributes, SYMBOL("RuntimeVisibleAnnotations")));
#undef SET
    return filled ? *object : 0;
}

Method *reflect_method_of(Ref executable) {
    bool is_constructor = object_class(executable)->name == SYMBOL(CONSTRUCTOR_CLASS);
    Class *holder = mirror_class(FIELD(Ref, executable, EXECUTABLE_FIELD(is_constructor, "clazz")->offset));
    return &holder->methods[FIELD(int32_t, executable, EXECUTABLE_FIELD(is_constructor, "slot")->offset)];
}

Field *reflect_field_of(Ref field) {
    Class *holder = mirror_class(FIELD(Ref, field, KNOWN_OFFSET(FIELD_CLASS, "clazz")));
    return &holder->fields[FIELD(int32_t, field, KNOWN_OFFSET(FIELD_CLASS, "slot"))];
}
