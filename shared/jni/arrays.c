// JNI's functions for arrays and direct buffers.
#include "jni/functions.h"
#include "runtime/allocate.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/known.h"
#include "runtime/loading.h"

#include <stdlib.h>
#include <string.h>

static jsize get_array_length(JNIEnv *env, jarray array) {
    VM_ENTRY(env);
    return array_length(jni_ref(array));
}

static jobjectArray new_object_array(JNIEnv *env, jsize length, jclass element_class, jobject initial) {
    VM_ENTRY(env);
    Class *component = jni_class(element_class);
    Ref array = class_initialize(t, component) ? array_new(t, class_array_of(component), length) : 0;
    for (int32_t i = 0; array && initial && i < length; i++) array_store_ref(array, i, jni_ref(initial));
    return jni_local(t, array);
}

static bool check_index(Thread *t, Ref array, jsize index) {
    if ((uint32_t)index < (uint32_t)array_length(array)) return true;
    throw_array_index(t, index, array_length(array));
    return false;
}

static jobject get_object_array_element(JNIEnv *env, jobjectArray array, jsize index) {
    VM_ENTRY(env);
    return check_index(t, jni_ref(array), index) ? jni_local(t, ARRAY_DATA(Ref, jni_ref(array))[index]) : NULL;
}

static void throw_type_mismatch(Thread *t, const Class *value, const Class *component, jsize index) {
    SCRATCH_ARENA(arena);
    const char *brackets = "";
    for (; component->kind == KIND_REFERENCE_ARRAY; component = component->component)
        brackets = arena_format(&arena, "%s[]", brackets);
    exception_throw(t, "java/lang/ArrayStoreException", "type mismatch: can not store %s to %s[%d]%s",
                    class_external_name(&arena, value), class_external_name(&arena, component), index, brackets);
}

static void set_object_array_element(JNIEnv *env, jobjectArray handle, jsize index, jobject object) {
    VM_ENTRY(env);
    Ref array = jni_ref(handle), value = jni_ref(object);
    if (!check_index(t, array, index)) return;
    const Class *component = object_class(array)->component;
    if (!value || object_is_instance(value, component)) {
        array_store_ref(array, index, value);
    } else {
        throw_type_mismatch(t, object_class(value), component, index);
    }
}

static size_t element_bytes(Ref array, jsize count) { return (size_t)count << object_class(array)->element_shift; }

// Where the region starts; NULL if it is empty, or out of bounds with an exception pending.
static void *find_region(Thread *t, Ref array, jsize start, jsize count) {
    if (count < 0) {
        exception_throw(t, "java/lang/ArrayIndexOutOfBoundsException", "Length %d is negative", count);
    } else if (start < 0 || start > array_length(array) - count) {
        exception_throw(t, "java/lang/ArrayIndexOutOfBoundsException",
                        "Array region %d..%ld out of bounds for length %d", start, (long)start + count,
                        array_length(array));
    } else if (count) {
        return ARRAY_DATA(uint8_t, array) + element_bytes(array, start);
    }
    return NULL;
}

static void get_region(JNIEnv *env, jarray array, jsize start, jsize count, void *elements) {
    VM_ENTRY(env);
    const void *region = find_region(t, jni_ref(array), start, count);
    if (region) memcpy(elements, region, element_bytes(jni_ref(array), count));
}

static void set_region(JNIEnv *env, jarray array, jsize start, jsize count, const void *elements) {
    VM_ENTRY(env);
    void *region = find_region(t, jni_ref(array), start, count);
    if (region) memcpy(region, elements, element_bytes(jni_ref(array), count));
}

static void *get_elements(JNIEnv *env, jarray handle, jboolean *is_copy) {
    VM_ENTRY(env);
    Ref array = jni_ref(handle);
    size_t size = element_bytes(array, array_length(array));
    void *elements = malloc(size + 1);
    if (is_copy) *is_copy = JNI_TRUE;
    return elements ? memcpy(elements, ARRAY_DATA(uint8_t, array), size) : NULL;
}

static void release_elements(JNIEnv *env, jarray array, void *elements, jint mode) {
    if (mode != JNI_ABORT) set_region(env, array, 0, get_array_length(env, array), elements);
    if (mode != JNI_COMMIT) free(elements);
}

#define TYPED_FUNCTIONS(Name, Type, type, member)                                                                      \
    typedef Type Name##Element;                                                                                        \
    static jarray new_##Name(JNIEnv *env, jsize length) {                                                              \
        VM_ENTRY(env);                                                                                                 \
        return jni_local(t, array_new(t, primitive_array_class(type), length));                                        \
    }                                                                                                                  \
    static Name##Element *get_##Name##_elements(JNIEnv *env, jarray array, jboolean *is_copy) {                        \
        return get_elements(env, array, is_copy);                                                                      \
    }                                                                                                                  \
    static void release_##Name##_elements(JNIEnv *env, jarray array, Name##Element *elements, jint mode) {             \
        release_elements(env, array, elements, mode);                                                                  \
    }                                                                                                                  \
    static void get_##Name##_region(JNIEnv *env, jarray array, jsize start, jsize count, Name##Element *elements) {    \
        get_region(env, array, start, count, elements);                                                                \
    }                                                                                                                  \
    static void set_##Name##_region(JNIEnv *env, jarray array, jsize start, jsize count,                               \
                                    const Name##Element *elements) {                                                   \
        set_region(env, array, start, count, elements);                                                                \
    }
JNI_EACH_PRIMITIVE(TYPED_FUNCTIONS)

static void *get_critical(JNIEnv *env, jarray array, jboolean *is_copy) {
    VM_ENTRY(env);
    thread_enter_critical(t);
    if (is_copy) *is_copy = JNI_FALSE;
    return ARRAY_DATA(uint8_t, jni_ref(array));
}

static void release_critical(JNIEnv *env, UNUSED jarray array, UNUSED void *elements, UNUSED jint mode) {
    VM_ENTRY(env);
    thread_leave_critical(t);
}

Ref jni_direct_buffer_new(Thread *t, const void *address, int32_t capacity) {
    return call_new(t, KNOWN_METHOD("java/nio/DirectByteBuffer", "<init>", "(JI)V"), (int64_t)(intptr_t)address,
                    capacity);
}

static jobject new_direct_byte_buffer(JNIEnv *env, void *address, jlong capacity) {
    VM_ENTRY(env);
    return jni_local(t, jni_direct_buffer_new(t, address, (int32_t)capacity));
}

static bool is_direct_buffer(jobject buffer) {
    return object_is_instance(jni_ref(buffer), KNOWN_CLASS("sun/nio/ch/DirectBuffer"));
}

static void *get_direct_buffer_address(JNIEnv *env, jobject buffer) {
    VM_ENTRY(env);
    return is_direct_buffer(buffer) ? FIELD(void *, jni_ref(buffer), KNOWN_OFFSET("java/nio/Buffer", "address")) : NULL;
}

static jlong get_direct_buffer_capacity(JNIEnv *env, jobject buffer) {
    VM_ENTRY(env);
    return is_direct_buffer(buffer) ? FIELD(int32_t, jni_ref(buffer), KNOWN_OFFSET("java/nio/Buffer", "capacity")) : -1;
}

void jni_add_array_functions(JniFunctions *table) {
    table->GetArrayLength = get_array_length;
    table->NewObjectArray = new_object_array;
    table->GetObjectArrayElement = get_object_array_element;
    table->SetObjectArrayElement = set_object_array_element;
    table->GetPrimitiveArrayCritical = get_critical;
    table->ReleasePrimitiveArrayCritical = release_critical;
    table->NewDirectByteBuffer = new_direct_byte_buffer;
    table->GetDirectBufferAddress = get_direct_buffer_address;
    table->GetDirectBufferCapacity = get_direct_buffer_capacity;
#define ADD_TYPED_FUNCTIONS(Name, ...)                                                                                 \
    table->New##Name##Array = new_##Name;                                                                              \
    table->Get##Name##ArrayElements = get_##Name##_elements;                                                           \
    table->Release##Name##ArrayElements = release_##Name##_elements;                                                   \
    table->Get##Name##ArrayRegion = get_##Name##_region;                                                               \
    table->Set##Name##ArrayRegion = set_##Name##_region;
    JNI_EACH_PRIMITIVE(ADD_TYPED_FUNCTIONS)
}
