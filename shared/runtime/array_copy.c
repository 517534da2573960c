// System.arraycopy. Its checks come in HotSpot's order, with HotSpot's messages.
#include "runtime/array_copy.h"

#include "runtime/allocate.h"
#include "runtime/exception.h"
#include <string.h>

#define ARRAY_STORE "java/lang/ArrayStoreException"
#define OUT_OF_BOUNDS "java/lang/ArrayIndexOutOfBoundsException"

static const char *element_name(const Class *array_class) {
    return array_class->kind == KIND_REFERENCE_ARRAY ? "object array" : type_name(array_class->component->type);
}

static bool are_alike(const Class *from, const Class *to) {
    return from == to ? class_is_array(from) : from->kind == KIND_REFERENCE_ARRAY && to->kind == KIND_REFERENCE_ARRAY;
}

static void throw_type_mismatch(Thread *t, const char *from, const char *to) {
    exception_throw(t, ARRAY_STORE, "arraycopy: type mismatch: can not copy %s[] into %s[]", from, to);
}

COLD static void throw_unalike(Thread *t, const Class *from, const Class *to) {
    if (class_is_array(from) && class_is_array(to)) {
        throw_type_mismatch(t, element_name(from), element_name(to));
        return;
    }
    SCRATCH_ARENA(scratch);
    const char *role = class_is_array(from) ? "destination" : "source";
    const char *name = class_external_name(&scratch, class_is_array(from) ? to : from);
    exception_throw(t, ARRAY_STORE, "arraycopy: %s type %s is not an array", role, name);
}

static void throw_index(Thread *t, const char *role, int64_t index, Ref array) {
    exception_throw(t, OUT_OF_BOUNDS, "arraycopy: %s index %lld out of bounds for %s[%d]", role, (long long)index,
                    element_name(object_class(array)), array_length(array));
}

static bool check_bounds(Thread *t, Ref from, int64_t from_index, Ref to, int64_t to_index, int32_t length) {
    if (from_index < 0) {
        throw_index(t, "source", from_index, from);
    } else if (to_index < 0) {
        throw_index(t, "destination", to_index, to);
    } else if (length < 0) {
        exception_throw(t, OUT_OF_BOUNDS, "arraycopy: length %d is negative", length);
    } else if (from_index + length > array_length(from)) {
        throw_index(t, "last source", from_index + length, from);
    } else if (to_index + length > array_length(to)) {
        throw_index(t, "last destination", to_index + length, to);
    } else {
        return true;
    }
    return false;
}

COLD static void throw_element_mismatch(Thread *t, const Class *from, const Class *to) {
    SCRATCH_ARENA(scratch);
    const char *from_name = class_external_name(&scratch, from);
    const char *to_name = class_external_name(&scratch, to);
    if (!class_is_subtype(to, from)) {
        throw_type_mismatch(t, from_name, to_name);
        return;
    }
    exception_throw(t, ARRAY_STORE,
                    "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the "
                    "destination array, %s",
                    from_name, to_name);
}

// The arrays are of different classes, so they do not overlap.
static bool copy_checking_each(Thread *t, Ref from, int32_t from_index, Ref to, int32_t to_index, int32_t length) {
    const Class *wanted = object_class(to)->component;
    for (int32_t i = 0; i < length; i++) {
        Ref element = LOAD_ACQUIRE(ARRAY_DATA(Ref, from) + from_index + i);
        if (element && !object_is_instance(element, wanted)) {
            throw_element_mismatch(t, object_class(from)->component, wanted);
            return false;
        }
        array_store_ref(to, to_index + i, element);
    }
    return true;
}

bool array_copy(Thread *t, Ref from, int32_t from_index, Ref to, int32_t to_index, int32_t length) {
    if (UNLIKELY(!from || !to)) {
        exception_throw(t, "java/lang/NullPointerException", NULL);
        return false;
    }
    const Class *from_class = object_class(from);
    const Class *to_class = object_class(to);
    if (UNLIKELY(!are_alike(from_class, to_class))) {
        throw_unalike(t, from_class, to_class);
        return false;
    }
    if (!check_bounds(t, from, from_index, to, to_index, length)) return false;
    if (!class_is_subtype(from_class, to_class)) return copy_checking_each(t, from, from_index, to, to_index, length);
    array_copy_unchecked(from, from_index, to, to_index, length);
    return true;
}
