// JNI's functions for classes and their members.
#include "jni/binding.h"
#include "jni/functions.h"
#include "runtime/allocate.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/frame.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "runtime/reflection.h"

#include <string.h>

const Symbol *jni_find_symbol(const char *text) { return symbol_find(text, strlen(text)); }

const Symbol *jni_class_name(Thread *t, const char *name) {
    if (name && strlen(name) <= SYMBOL_MAX_LENGTH) return symbol_of(name);
    if (name) {
        exception_throw(t, "java/lang/NoClassDefFoundError", "Class name exceeds maximum length of %d: %s",
                        SYMBOL_MAX_LENGTH, name);
    } else {
        exception_throw(t, "java/lang/NoClassDefFoundError", "No class name given");
    }
    return NULL;
}

// The loader of the native method under way; in JNI_OnLoad, of the class that asked for the library; and the system
// class loader in a thread that has no Java frames. NULL with an exception pending.
static Loader *context_loader(Thread *t) {
    FrameWalker walker = frames_of(t);
    if (!frames_next(&walker)) {
        Ref loader =
            field_load(class_mirror(KNOWN_CLASS("java/lang/ClassLoader")), KNOWN_FIELD("java/lang/ClassLoader", "scl"))
                .ref;
        return loader_of(loader);
    }
    Class *caller = walker.method->holder;
    if (caller->loader->kind != LOADER_BOOT || caller->name != SYMBOL("jdk/internal/loader/NativeLibraries"))
        return caller->loader;
    Value from =
        call_java(t, KNOWN_METHOD("jdk/internal/loader/NativeLibraries", "getFromClass", "()Ljava/lang/Class;"));
    if (t->exception) return NULL;
    return from.ref ? mirror_class(from.ref)->loader : caller->loader;
}

static Class *load_by_name(Thread *t, const char *name) {
    const Symbol *symbol = jni_class_name(t, name);
    Loader *loader = symbol ? context_loader(t) : NULL;
    if (!loader) return NULL;
    Class *klass = symbol->text[0] == 'L' && symbol->text[symbol->length - 1] == ';'
                       ? class_load(t, loader, symbol_intern(symbol->text + 1, symbol->length - 2U))
                       : class_load(t, loader, symbol);
    return klass && class_initialize(t, klass) ? klass : NULL;
}

static jclass find_class(JNIEnv *env, const char *name) {
    VM_ENTRY(env);
    Class *klass;
    {
        EXCEPTION_ASIDE(t);
        klass = load_by_name(t, name);
    }
    return klass ? jni_local(t, class_mirror(klass)) : NULL;
}

static jclass define_class(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes, jsize length) {
    VM_ENTRY(env);
    ClassDefinition definition = {
        .loader = loader_of(jni_ref(loader)),
        .bytes = {(const uint8_t *)bytes, (size_t)MAX(length, 0)},
        .name = name ? jni_class_name(t, name) : NULL,
    };
    if (name && !definition.name) return NULL;
    Class *klass = class_define(t, &definition);
    return klass ? jni_local(t, class_mirror(klass)) : NULL;
}

static jclass get_superclass(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    const Class *klass = jni_class(mirror);
    return klass->super && !class_is_interface(klass) ? jni_local(t, class_mirror(klass->super)) : NULL;
}

static jboolean is_assignable_from(JNIEnv *env, jclass klass, jclass super) {
    VM_ENTRY(env);
    return class_is_subtype(jni_class(klass), jni_class(super));
}

static jclass get_object_class(JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    return jni_local(t, class_mirror(object_class(jni_ref(object))));
}

static jboolean is_instance_of(JNIEnv *env, jobject object, jclass klass) {
    VM_ENTRY(env);
    return !jni_ref(object) || object_is_instance(jni_ref(object), jni_class(klass));
}

static jobject get_module(JNIEnv *env, jclass klass) {
    VM_ENTRY(env);
    if (!jni_ref(klass)) {
        exception_throw(t, "java/lang/NullPointerException", "class is null");
    } else if (object_class(jni_ref(klass))->kind != KIND_MIRROR) {
        exception_throw(t, "java/lang/IllegalArgumentException", "Invalid class");
    } else {
        return jni_local(t, FIELD(Ref, jni_ref(klass), KNOWN_OFFSET("java/lang/Class", "module")));
    }
    return NULL;
}

Ref jni_allocate(Thread *t, Class *klass) {
    bool is_mirror = klass->kind == KIND_MIRROR;
    if (klass->file && !is_mirror && !(klass->access & (ACC_ABSTRACT | ACC_INTERFACE)))
        return reflect_blank_new(t, klass);
    SCRATCH_ARENA(arena);
    exception_throw(t, is_mirror ? "java/lang/IllegalAccessException" : "java/lang/InstantiationException",
                    klass->kind == KIND_PRIMITIVE ? NULL : "%s", class_external_name(&arena, klass));
    return 0;
}

static jobject alloc_object(JNIEnv *env, jclass klass) {
    VM_ENTRY(env);
    return jni_local(t, jni_allocate(t, jni_class(klass)));
}

static Method *find_method(Class *klass, const char *name_text, const char *descriptor_text) {
    const Symbol *name = jni_find_symbol(name_text), *descriptor = jni_find_symbol(descriptor_text);
    if (!name || !descriptor || klass->kind == KIND_PRIMITIVE) return NULL;
    return name->text[0] == '<' ? class_declared_method(klass, name, descriptor)
                                : class_find_method(klass, name, descriptor);
}

static jmethodID method_id(JNIEnv *env, jclass mirror, const char *name, const char *descriptor, bool is_static) {
    VM_ENTRY(env);
    EXCEPTION_ASIDE(t);
    Class *klass = jni_class(mirror);
    if (!class_initialize(t, klass)) return NULL;
    if (!name) name = "<init>";
    Method *method = find_method(klass, name, descriptor);
    if (method && !(method->access & ACC_STATIC) == !is_static) return (jmethodID)method;
    if (!jni_find_symbol(name) || !jni_find_symbol(descriptor)) {
        exception_throw(t, "java/lang/NoSuchMethodError", "%s", name);
    } else {
        exception_throw(t, "java/lang/NoSuchMethodError", klass->file ? "%sL%s;.%s%s" : "%s%s.%s%s",
                        is_static ? "static " : "", klass->name->text, name, descriptor);
    }
    return NULL;
}

static jmethodID get_method_id(JNIEnv *env, jclass klass, const char *name, const char *descriptor) {
    return method_id(env, klass, name, descriptor, false);
}

static jmethodID get_static_method_id(JNIEnv *env, jclass klass, const char *name, const char *descriptor) {
    return method_id(env, klass, name, descriptor, true);
}

// Unlike resolution, this looks past a field of the wrong kind.
static Field *find_field(const Class *klass, const char *name_text, const char *descriptor_text, bool is_static) {
    const Symbol *name = jni_find_symbol(name_text), *descriptor = jni_find_symbol(descriptor_text);
    for (; name && descriptor && klass; klass = klass->super) {
        Field *field = class_find_field(klass, name, descriptor);
        if (!field || !(field->access & ACC_STATIC) == !is_static) return field;
    }
    return NULL;
}

static jfieldID field_id(JNIEnv *env, jclass mirror, const char *name, const char *descriptor, bool is_static) {
    VM_ENTRY(env);
    EXCEPTION_ASIDE(t);
    Class *klass = jni_class(mirror);
    if (!class_initialize(t, klass)) return NULL;
    Field *field = find_field(klass, name, descriptor, is_static);
    if (field) return (jfieldID)field;
    SCRATCH_ARENA(arena);
    if (!is_static) name = arena_format(&arena, "%s.%s %s", class_external_name(&arena, klass), name, descriptor);
    exception_throw(t, "java/lang/NoSuchFieldError", "%s", name);
    return NULL;
}

static jfieldID get_field_id(JNIEnv *env, jclass klass, const char *name, const char *descriptor) {
    return field_id(env, klass, name, descriptor, false);
}

static jfieldID get_static_field_id(JNIEnv *env, jclass klass, const char *name, const char *descriptor) {
    return field_id(env, klass, name, descriptor, true);
}

static jmethodID from_reflected_method(JNIEnv *env, jobject executable) {
    VM_ENTRY(env);
    Method *method = reflect_method_of(jni_ref(executable));
    return class_initialize(t, method->holder) ? (jmethodID)method : NULL;
}

static jfieldID from_reflected_field(JNIEnv *env, jobject reflected) {
    VM_ENTRY(env);
    Field *field = reflect_field_of(jni_ref(reflected));
    return class_initialize(t, field->holder) ? (jfieldID)field : NULL;
}

static jobject to_reflected_method(JNIEnv *env, UNUSED jclass klass, jmethodID method, UNUSED jboolean is_static) {
    VM_ENTRY(env);
    return jni_local(t, reflect_executable_new(t, (Method *)method));
}

static jobject to_reflected_field(JNIEnv *env, UNUSED jclass klass, jfieldID field, UNUSED jboolean is_static) {
    VM_ENTRY(env);
    return jni_local(t, reflect_field_new(t, (Field *)field));
}

static jint register_natives(JNIEnv *env, jclass mirror, const JNINativeMethod *rows, jint count) {
    VM_ENTRY(env);
    Class *klass = jni_class(mirror);
    for (const JNINativeMethod *row = rows; row < rows + count; row++) {
        Method *method = find_method(klass, row->name, row->signature);
        if (method && (method->access & ACC_NATIVE)) {
            native_register(method, row->fnPtr);
            continue;
        }
        SCRATCH_ARENA(arena);
        if (method) {
            exception_throw(t, "java/lang/NoSuchMethodError", "Method '%s' is not declared as native",
                            method_external_name(&arena, method));
        } else {
            exception_throw(t, "java/lang/NoSuchMethodError", "Method %s.%s%s not found",
                            class_external_name(&arena, klass), row->name, row->signature);
        }
        return JNI_ERR;
    }
    return JNI_OK;
}

static jint unregister_natives(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *klass = jni_class(mirror);
    for (uint32_t i = 0; i < klass->method_count; i++)
        if (klass->methods[i].access & ACC_NATIVE) native_register(&klass->methods[i], NULL);
    return JNI_OK;
}

void jni_add_class_functions(JniFunctions *table) {
    table->FindClass = find_class;
    table->DefineClass = define_class;
    table->GetSuperclass = get_superclass;
    table->IsAssignableFrom = is_assignable_from;
    table->GetObjectClass = get_object_class;
    table->IsInstanceOf = is_instance_of;
    table->GetModule = get_module;
    table->AllocObject = alloc_object;
    table->GetMethodID = get_method_id;
    table->GetStaticMethodID = get_static_method_id;
    table->GetFieldID = get_field_id;
    table->GetStaticFieldID = get_static_field_id;
    table->FromReflectedMethod = from_reflected_method;
    table->FromReflectedField = from_reflected_field;
    table->ToReflectedMethod = to_reflected_method;
    table->ToReflectedField = to_reflected_field;
    table->RegisterNatives = register_natives;
    table->UnregisterNatives = unregister_natives;
}
