#include "runtime/allocate.h"

#include "heap/collector.h"
#include "runtime/call.h"
#include "runtime/collect.h"
#include "runtime/exception.h"
#include "runtime/known.h"
#include <string.h>

static inline Ref allocate(Thread *t, const Class *klass, size_t size) {
    Object *object = tlab_allocate(&t->tlab, size);
    if (UNLIKELY(!object) && !(object = allocate_slowly(t, size))) return 0;
    object->klass = narrow(klass);
    return object_ref(object);
}

COLD static Ref register_finalizer(Thread *t, Ref object) {
    HANDLE_SCOPE(t);
    Handle kept = handle_new(t, object);
    call_static(t, KNOWN_METHOD("java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V"), object);
    return t->exception ? 0 : *kept;
}

Ref object_new(Thread *t, Class *klass) {
    Ref object = allocate(t, klass, klass->instance_size);
    return UNLIKELY(klass->has_finalizer) && object ? register_finalizer(t, object) : object;
}

static bool check_not_negative(Thread *t, int32_t length) {
    if (UNLIKELY(length < 0)) exception_throw(t, "java/lang/NegativeArraySizeException", "%d", length);
    return length >= 0;
}

Ref array_new(Thread *t, Class *array_class, int32_t length) {
    if (!check_not_negative(t, length)) return 0;
    if (UNLIKELY(length > MAX_ARRAY_LENGTH)) {
        throw_out_of_memory(t, "Requested array size exceeds VM limit");
        return 0;
    }
    Ref array = allocate(t, array_class, array_size(array_class, length));
    if (array) ((Array *)object_at(array))->length = length;
    return array;
}

Ref object_new_surely(Thread *t, Class *klass, int32_t length) {
    size_t size = class_is_array(klass) ? array_size(klass, length) : klass->instance_size;
    Object *object = tlab_allocate(&t->tlab, size) ?: allocate_if_possible(t, size) ?: heap_allocate_tenured(size);
    if (!object) fatal("out of memory for an object that compiled code did without");
    object->klass = narrow(klass);
    if (class_is_array(klass)) ((Array *)object)->length = length;
    return object_ref(object);
}

static Ref new_dimensions(Thread *t, Class *array_class, const int32_t *lengths, uint32_t dimensions) {
    HANDLE_SCOPE(t);
    Handle array = handle_new(t, array_new(t, array_class, lengths[0]));
    for (int32_t i = 0; *array && dimensions > 1 && i < lengths[0]; i++) {
        Ref element = new_dimensions(t, array_class->component, lengths + 1, dimensions - 1);
        if (!element) return 0;
        array_store_ref(*array, i, element);
    }
    return *array;
}

Ref array_new_multi(Thread *t, Class *array_class, const int32_t *lengths, uint32_t dimensions) {
    for (uint32_t i = 0; i < dimensions; i++) {
        if (!check_not_negative(t, lengths[i])) return 0;
    }
    return new_dimensions(t, array_class, lengths, dimensions);
}

Ref object_clone(Thread *t, Ref object) {
    Class *klass = object_class(object);
    bool cloneable = class_is_array(klass) || class_is_subtype(klass, KNOWN_CLASS("java/lang/Cloneable"));
    if (!cloneable || klass->kind == KIND_REFERENCE) {
        SCRATCH_ARENA(scratch);
        exception_throw(t, "java/lang/CloneNotSupportedException", "%s", class_external_name(&scratch, klass));
        return 0;
    }
    HANDLE_SCOPE(t);
    Handle original = handle_new(t, object);
    size_t size = object_size(object);
    Ref copy = allocate(t, klass, size);
    if (!copy) return 0;
    memcpy(object_at(copy) + 1, object_at(*original) + 1, size - sizeof(Object));
    if (klass->kind != KIND_PRIMITIVE_ARRAY) object_wrote_refs(copy, 0, size);
    return klass->has_finalizer ? register_finalizer(t, copy) : copy;
}
