// The layout of objects, and the only ways to store a reference in one.
#pragma once

#include "method_area/class.h"

typedef struct Object {
    Narrow klass;
    uint32_t status;  // 0 in a new object.
} Object;

// The status word: a tag, the age, and a payload that the tag explains.
enum {
    STATUS_TAG_MASK = 3,
    STATUS_UNLOCKED = 0,   // Payload: the identity hash, or 0 for none yet.
    STATUS_THIN = 1,       // Payload: the owner's lock id, above a count of re-entries. The object has no hash.
    STATUS_INFLATED = 2,   // Payload: the index of a monitor, which holds the hash.
    STATUS_FORWARDED = 3,  // During a collection only.
    STATUS_AGE_SHIFT = 2,
    MAX_AGE = 15,
    STATUS_AGE_MASK = MAX_AGE << STATUS_AGE_SHIFT,
    STATUS_PAYLOAD_SHIFT = 6,
    STATUS_REENTRY_BITS = 6,
};

typedef struct Array {
    Object header;
    int32_t length;
    uint32_t padding;  // Always 0: comparisons of short arrays read it.
    uint8_t data[];
} Array;

enum { REF_SHIFT = 3, ARRAY_LENGTH_OFFSET = 8, ARRAY_DATA_OFFSET = 16 };
enum { MAX_ARRAY_LENGTH = INT32_MAX - 2 };  // HotSpot's, which the JDK's collections know.

// A Ref, and any pointer made from one, is good only until the next call that may collect.
static inline Object *object_at(Ref ref) { return (Object *)(HEAP_BASE + ((uintptr_t)ref << REF_SHIFT)); }
static inline Ref object_ref(const void *object) { return (Ref)(((uintptr_t)object - HEAP_BASE) >> REF_SHIFT); }
static inline Class *object_class(Ref ref) { return widen(object_at(ref)->klass); }
static inline bool object_is_instance(Ref ref, const Class *klass) {
    return ref && class_is_subtype(object_class(ref), klass);
}

// The field at `offset`, as an lvalue. Store references with object_store_ref instead.
#define FIELD(Type, ref, offset) (*(Type *)((uint8_t *)object_at(ref) + (offset)))

// The place that Unsafe means by an object and an offset: with null, the offset is an address.
static inline uint8_t *object_address(Ref ref, int64_t offset) {
    return (uint8_t *)((ref ? (uintptr_t)object_at(ref) : 0) + (uintptr_t)offset);
}

static inline int32_t array_length(Ref array) { return ((Array *)object_at(array))->length; }
#define ARRAY_DATA(Type, array) ((Type *)((Array *)object_at(array))->data)

// java.lang.Class has an injected first field: the Narrow Class that the mirror stands for.
enum { MIRROR_CLASS_OFFSET = 8 };
static inline Class *mirror_class(Ref mirror) { return widen(FIELD(Narrow, mirror, MIRROR_CLASS_OFFSET)); }

// The write barrier: after a reference is stored, the card of the object's header is marked, or for an array the card
// of the element. Cards lie below the heap, so that compiled code reaches both through one register.
enum { CARD_SHIFT = 9, CARD_DIRTY = 1, CARD_TABLE_BYTES = 1 << (32 + REF_SHIFT - CARD_SHIFT) };

static inline uint8_t *card_of(const void *address) {
    return (uint8_t *)(HEAP_BASE - CARD_TABLE_BYTES + (((uintptr_t)address - HEAP_BASE) >> CARD_SHIFT));
}

// For an object that is not an array.
static inline void object_store_ref(Ref object, size_t offset, Ref value) {
    __atomic_store_n(&FIELD(Ref, object, offset), value, __ATOMIC_RELEASE);
    *card_of(object_at(object)) = CARD_DIRTY;
}

static inline void array_store_ref(Ref array, int32_t index, Ref value) {
    Ref *element = ARRAY_DATA(Ref, array) + index;
    __atomic_store_n(element, value, __ATOMIC_RELEASE);
    *card_of(element) = CARD_DIRTY;
}

// The barrier alone, after references were written to `size` bytes at `offset` in an object or array by other means.
static inline void object_wrote_refs(Ref object, size_t offset, size_t size) {
    uint8_t *start = (uint8_t *)object_at(object);
    if (!class_is_array(object_class(object))) {
        *card_of(start) = CARD_DIRTY;
    } else if (size) {
        for (uint8_t *card = card_of(start + offset); card <= card_of(start + offset + size - 1); card++)
            *card = CARD_DIRTY;
    }
}

static inline size_t array_size(const Class *klass, int32_t length) {
    return align_up(ARRAY_DATA_OFFSET + ((size_t)length << klass->element_shift), 8);
}

static inline size_t object_size_in_class(Ref ref, const Class *klass) {
    if (class_is_array(klass)) return array_size(klass, array_length(ref));
    return klass->kind == KIND_MIRROR ? mirror_class(ref)->mirror_size : klass->instance_size;
}

static inline size_t object_size(Ref ref) { return object_size_in_class(ref, object_class(ref)); }

typedef void (*RefVisitor)(Ref *place, void *context);
