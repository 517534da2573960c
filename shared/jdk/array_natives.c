// java.lang.reflect.Array.
#include "jni/jni_support.h"
#include "runtime/allocate.h"
#include "runtime/boxing.h"
#include "runtime/exception.h"
#include "runtime/loading.h"
#include "runtime/reflection.h"

#include <string.h>

enum { MAX_DIMENSIONS = 255 };

static bool check_array(Thread *t, jobject array) {
    return jni_require_object(t, array) &&
           (class_is_array(object_class(jni_ref(array))) || reflect_reject(t, "Argument is not an array"));
}

static BasicType element_type(jobject array) { return object_class(jni_ref(array))->component->type; }

static bool check_primitive_array(Thread *t, jobject array) {
    return check_array(t, array) &&
           (element_type(array) != TYPE_REFERENCE || reflect_reject(t, "Argument is not an array of primitive type"));
}

// The address of an element, or NULL with an exception pending.
static void *find_element(Thread *t, jobject handle, jint index) {
    Ref array = jni_ref(handle);
    if ((uint32_t)index < (uint32_t)array_length(array))
        return ARRAY_DATA(uint8_t, array) + ((size_t)index << object_class(array)->element_shift);
    exception_throw(t, "java/lang/ArrayIndexOutOfBoundsException", NULL);
    return NULL;
}

static bool widen_or_reject(Thread *t, Value *value, BasicType from, BasicType to) {
    return value_widen(value, from, to) || reflect_reject(t, "argument type mismatch");
}

static Value get_length(Thread *t, Slot *arguments) {
    return check_array(t, jni_argument(arguments)) ? (Value){.j = array_length(slot_ref(arguments))} : NO_VALUE;
}

JVM_EXPORT jint JVM_GetArrayLength(JNIEnv *env, jobject array) {
    VM_ENTRY(env);
    return check_array(t, array) ? array_length(jni_ref(array)) : 0;
}

JVM_EXPORT jobject JVM_GetArrayElement(JNIEnv *env, jobject array, jint index) {
    VM_ENTRY(env);
    const void *element = check_array(t, array) ? find_element(t, array, index) : NULL;
    return element ? jni_local(t, box_new(t, element_type(array), value_load(element, element_type(array)))) : NULL;
}

// `code` is a type as newarray names it.
JVM_EXPORT jvalue JVM_GetPrimitiveArrayElement(JNIEnv *env, jobject array, jint index, jint code) {
    VM_ENTRY(env);
    const void *element = check_primitive_array(t, array) ? find_element(t, array, index) : NULL;
    if (!element) return jvalue_of_value(NO_VALUE);
    Value value = value_load(element, element_type(array));
    widen_or_reject(t, &value, element_type(array), type_of_array_code(code));
    return jvalue_of_value(value);
}

static void store_primitive(Thread *t, jobject array, jint index, BasicType type, Value value) {
    void *element = find_element(t, array, index);
    if (element && widen_or_reject(t, &value, type, element_type(array)))
        value_store(element, element_type(array), value);
}

JVM_EXPORT void JVM_SetPrimitiveArrayElement(JNIEnv *env, jobject array, jint index, jvalue value, unsigned char code) {
    VM_ENTRY(env);
    BasicType type = type_of_array_code(code);
    if (check_primitive_array(t, array)) store_primitive(t, array, index, type, value_of_jvalue(value, type));
}

static void store_reference(Thread *t, jobject array, jint index, Ref value) {
    if (!find_element(t, array, index)) return;
    if (!value || object_is_instance(value, object_class(jni_ref(array))->component)) {
        array_store_ref(jni_ref(array), index, value);
    } else {
        reflect_reject(t, "array element type mismatch");
    }
}

JVM_EXPORT void JVM_SetArrayElement(JNIEnv *env, jobject array, jint index, jobject object) {
    VM_ENTRY(env);
    if (!check_array(t, array)) return;
    Ref value = jni_ref(object);
    if (element_type(array) == TYPE_REFERENCE) {
        store_reference(t, array, index, value);
    } else if (value) {
        BasicType type = box_type(object_class(value));
        store_primitive(t, array, index, type, type == TYPE_REFERENCE ? NO_VALUE : box_value(value));
    } else {
        reflect_reject(t, NULL);
    }
}

static bool check_length(Thread *t, int32_t length) {
    if (length < 0) exception_throw(t, "java/lang/NegativeArraySizeException", "%d", length);
    return length >= 0;
}

// The class with `dimensions` more than `element`, or NULL with an exception pending.
static Class *add_dimensions(Thread *t, Class *element, uint32_t dimensions) {
    size_t present = class_is_array(element) ? strspn(element->name->text, "[") : 0;
    if (element->type == TYPE_VOID || present + dimensions > MAX_DIMENSIONS) {
        reflect_reject(t, NULL);
        return NULL;
    }
    while (dimensions--) element = class_array_of(element);
    return element;
}

static Ref make_array(Thread *t, jclass component, int32_t length) {
    Class *klass =
        jni_require_object(t, component) && check_length(t, length) ? add_dimensions(t, jni_class(component), 1) : NULL;
    return klass ? array_new(t, klass, length) : 0;
}

static Value new_array(Thread *t, Slot *arguments) {
    return (Value){.j = make_array(t, jni_argument(arguments), slot_int(&arguments[1]))};
}

JVM_EXPORT jobject JVM_NewArray(JNIEnv *env, jclass component, jint length) {
    VM_ENTRY(env);
    return jni_local(t, make_array(t, component, length));
}

JVM_EXPORT jobject JVM_NewMultiArray(JNIEnv *env, jclass element, jintArray given) {
    VM_ENTRY(env);
    if (!jni_require_object(t, given) || !jni_require_object(t, element)) return NULL;
    uint32_t dimensions = (uint32_t)array_length(jni_ref(given));
    if (dimensions == 0 || dimensions > MAX_DIMENSIONS) {
        reflect_reject(t, NULL);
        return NULL;
    }
    int32_t lengths[MAX_DIMENSIONS];
    memcpy(lengths, ARRAY_DATA(int32_t, jni_ref(given)), dimensions * sizeof *lengths);
    for (uint32_t i = 0; i < dimensions; i++)
        if (!check_length(t, lengths[i])) return NULL;
    Class *klass = add_dimensions(t, jni_class(element), dimensions);
    return klass ? jni_local(t, array_new_multi(t, klass, lengths, dimensions)) : NULL;
}

static const NativeMethod methods[] = {
    {"getLength", "(Ljava/lang/Object;)I", get_length, NULL},
    {"newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;", new_array, NULL},
};
NATIVE_CLASS("java/lang/reflect/Array", methods);
