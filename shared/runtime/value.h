// Java values outside the heap.
#pragma once

#include "heap/object.h"
#include <string.h>

// A method's result. Booleans, bytes, chars and shorts are extended to `i`.
typedef union Value {
    int64_t j;
    int32_t i;
    float f;
    double d;
    Ref ref;
} Value;

#define NO_VALUE ((Value){0})

// A local variable, operand or argument. It says whether it holds a reference, so interpreted frames need no maps,
// whatever jsr does. A long or double takes two slots, low half first. For a reference, &slot->bits is a Handle
// while the slot is in a frame.
typedef struct __attribute__((aligned(8))) Slot {
    uint32_t bits;
    uint32_t is_ref;
} Slot;

static inline Slot slot_of_int(int32_t value) { return (Slot){(uint32_t)value, 0}; }
static inline Slot slot_of_ref(Ref ref) { return (Slot){ref, 1}; }
static inline int32_t slot_int(const Slot *slot) { return (int32_t)slot->bits; }
static inline Ref slot_ref(const Slot *slot) { return slot->bits; }
static inline int64_t slot_long(const Slot *pair) { return (int64_t)((uint64_t)pair[1].bits << 32 | pair[0].bits); }

// Writes a slot whole, since a later 8-byte read of two 4-byte writes would stall. Returns the slot after it.
static inline Slot *slot_put_word(Slot *slot, uint64_t word) { return (Slot *)memcpy(slot, &word, sizeof(word)) + 1; }

static inline void slot_set_long(Slot *pair, int64_t value) {
    slot_put_word(slot_put_word(pair, (uint32_t)value), (uint64_t)value >> 32);
}

static inline Value slot_value(const Slot *slot, BasicType type) {
    return (Value){.j = type_slots(type) == 2 ? slot_long(slot) : slot->bits};
}

// Stores `value` and returns the slot after it. TYPE_VOID stores nothing.
static inline Slot *slot_put(Slot *slot, BasicType type, Value value) {
    if (type_slots(type) == 2) {
        slot_set_long(slot, value.j);
    } else if (type != TYPE_VOID) {
        slot_put_word(slot, value.ref | (uint64_t)(type == TYPE_REFERENCE) << 32);
    }
    return slot + type_slots(type);
}

// Cuts an int down to what `type` holds, and extends it again.
static inline int32_t int_narrow(int32_t value, BasicType type) {
    switch (type) {
    case TYPE_BOOLEAN: return value & 1;
    case TYPE_BYTE: return (int8_t)value;
    case TYPE_CHAR: return (uint16_t)value;
    case TYPE_SHORT: return (int16_t)value;
    default: return value;
    }
}

// Reads the field or element of `type` at `address`, in one access with acquire order.
static inline Value value_load(const void *address, BasicType type) {
    switch (type) {
    case TYPE_BOOLEAN: return (Value){.j = LOAD_ACQUIRE((const uint8_t *)address)};
    case TYPE_BYTE: return (Value){.j = LOAD_ACQUIRE((const int8_t *)address)};
    case TYPE_CHAR: return (Value){.j = LOAD_ACQUIRE((const uint16_t *)address)};
    case TYPE_SHORT: return (Value){.j = LOAD_ACQUIRE((const int16_t *)address)};
    case TYPE_LONG:
    case TYPE_DOUBLE: return (Value){.j = LOAD_ACQUIRE((const int64_t *)address)};
    default: return (Value){.j = LOAD_ACQUIRE((const uint32_t *)address)};
    }
}

// Writes one, with release order and no write barrier.
static inline void value_store(void *address, BasicType type, Value value) {
    switch (type) {
    case TYPE_BOOLEAN: STORE_RELEASE((uint8_t *)address, value.i & 1); break;
    case TYPE_BYTE: STORE_RELEASE((int8_t *)address, (int8_t)value.i); break;
    case TYPE_CHAR:
    case TYPE_SHORT: STORE_RELEASE((int16_t *)address, (int16_t)value.i); break;
    case TYPE_LONG:
    case TYPE_DOUBLE: STORE_RELEASE((int64_t *)address, value.j); break;
    default: STORE_RELEASE((int32_t *)address, value.i);
    }
}

// Reads and writes a field as getfield and putfield do. For a static field, `object` is the holder's mirror.
static inline Value field_load(Ref object, const Field *field) {
    return value_load(&FIELD(uint8_t, object, field->offset), field->type);
}

static inline void field_store(Ref object, const Field *field, Value value) {
    value_store(&FIELD(uint8_t, object, field->offset), field->type, value);
    if (field->type == TYPE_REFERENCE) *card_of(object_at(object)) = CARD_DIRTY;
    if (field->access & ACC_VOLATILE) __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
