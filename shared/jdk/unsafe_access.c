// Unsafe's loads, stores, atomics and bulk operations. Their arguments are the Unsafe, an object or null, an offset
// or address, and then any values.
#include "jni/jni_support.h"
#include "runtime/bus_errors.h"
#include "runtime/exception.h"
#include <stdlib.h>
#include <string.h>

enum { BASE = 1, OFFSET = 2, VALUE = 4 };  // Argument slots.

// `place` is an object's slot, followed by an offset.
static inline uint8_t *address_at(const Slot *place) { return object_address(slot_ref(place), slot_long(place + 1)); }

static inline void wrote(const Slot *arguments, BasicType type) {
    if (type == TYPE_REFERENCE && slot_ref(arguments + BASE))
        object_wrote_refs(slot_ref(arguments + BASE), (size_t)slot_long(arguments + OFFSET), sizeof(Ref));
}

// The address may be unaligned, which costs atomicity only: an aligned copy of a constant size is one access.
static inline Value get(Slot *arguments, BasicType type, size_t size) {
    Value raw = NO_VALUE;
    memcpy(&raw, address_at(arguments + BASE), size);
    return type == TYPE_BOOLEAN ? (Value){.j = raw.j != 0} : value_load(&raw, type);
}

static inline Value put(Slot *arguments, BasicType type, size_t size) {
    Value raw = NO_VALUE;
    value_store(&raw, type, slot_value(arguments + VALUE, type));
    memcpy(address_at(arguments + BASE), &raw, size);
    wrote(arguments, type);
    return NO_VALUE;
}

typedef struct Access {
    Value (*native)(Thread *t, Slot *arguments);
    Thread *thread;
    Slot *arguments;
    Value result;
} Access;

static void perform(void *context) {
    Access *access = context;
    access->result = access->native(access->thread, access->arguments);
}

static Value guard(Thread *t, Slot *arguments, Value (*native)(Thread *t, Slot *arguments)) {
    Access access = {native, t, arguments, NO_VALUE};
    if (!bus_errors_try(perform, &access))
        exception_throw(t, "java/lang/InternalError", "a fault occurred in an unsafe memory access operation");
    return access.result;
}

// Defines guarded_<access>, the native for `access`. Without an object, the place may be in a mapped file.
#define GUARDED(access)                                                                                                \
    static Value guarded_##access(Thread *t, Slot *arguments) {                                                        \
        return slot_ref(arguments + BASE) ? access(t, arguments) : guard(t, arguments, access);                        \
    }

#define ACCESSORS(name, type, size)                                                                                    \
    static Value get_##name(Thread *t UNUSED, Slot *arguments) { return get(arguments, type, size); }                  \
    static Value put_##name(Thread *t UNUSED, Slot *arguments) { return put(arguments, type, size); }                  \
    static Value get_##name##_volatile(Thread *t UNUSED, Slot *arguments) {                                            \
        Value value = get(arguments, type, size);                                                                      \
        __atomic_thread_fence(__ATOMIC_ACQUIRE);                                                                       \
        return value;                                                                                                  \
    }                                                                                                                  \
    static Value put_##name##_volatile(Thread *t UNUSED, Slot *arguments) {                                            \
        __atomic_thread_fence(__ATOMIC_RELEASE);                                                                       \
        put(arguments, type, size);                                                                                    \
        __atomic_thread_fence(__ATOMIC_SEQ_CST);                                                                       \
        return NO_VALUE;                                                                                               \
    }                                                                                                                  \
    GUARDED(get_##name)                                                                                                \
    GUARDED(put_##name)                                                                                                \
    GUARDED(get_##name##_volatile)                                                                                     \
    GUARDED(put_##name##_volatile)

ACCESSORS(boolean, TYPE_BOOLEAN, 1)
ACCESSORS(byte, TYPE_BYTE, 1)
ACCESSORS(char, TYPE_CHAR, 2)
ACCESSORS(short, TYPE_SHORT, 2)
ACCESSORS(int, TYPE_INT, 4)
ACCESSORS(long, TYPE_LONG, 8)
ACCESSORS(reference, TYPE_REFERENCE, 4)

static Value exchange_int(Thread *t UNUSED, Slot *arguments) {
    uint32_t *place = (uint32_t *)address_at(arguments + BASE);
    return (Value){.j = __sync_val_compare_and_swap(place, arguments[VALUE].bits, arguments[VALUE + 1].bits)};
}

static Value exchange_long(Thread *t UNUSED, Slot *arguments) {
    int64_t *place = (int64_t *)address_at(arguments + BASE);
    return (Value){
        .j = __sync_val_compare_and_swap(place, slot_long(arguments + VALUE), slot_long(arguments + VALUE + 2))};
}

static Value exchange_reference(Thread *t, Slot *arguments) {
    Value found = exchange_int(t, arguments);
    wrote(arguments, TYPE_REFERENCE);
    return found;
}

static Value set_int(Thread *t, Slot *arguments) {
    return (Value){.j = exchange_int(t, arguments).i == slot_int(arguments + VALUE)};
}

static Value set_long(Thread *t, Slot *arguments) {
    return (Value){.j = exchange_long(t, arguments).j == slot_long(arguments + VALUE)};
}

static Value set_reference(Thread *t, Slot *arguments) {
    return (Value){.j = exchange_reference(t, arguments).ref == slot_ref(arguments + VALUE)};
}

GUARDED(exchange_int)
GUARDED(exchange_long)
GUARDED(exchange_reference)
GUARDED(set_int)
GUARDED(set_long)
GUARDED(set_reference)

static Value fence(Thread *t UNUSED, Slot *arguments UNUSED) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return NO_VALUE;
}

static Value get_uncompressed_object(Thread *t UNUSED, Slot *arguments) {
    const void *object = *(void **)slot_long(arguments + 1);
    return (Value){.j = object ? object_ref(object) : 0};
}

static Value allocate_memory(Thread *t UNUSED, Slot *arguments) {
    return (Value){.j = (intptr_t)malloc((size_t)slot_long(arguments + 1))};
}

static Value reallocate_memory(Thread *t UNUSED, Slot *arguments) {
    return (Value){.j = (intptr_t)realloc((void *)slot_long(arguments + 1), (size_t)slot_long(arguments + 3))};
}

static Value free_memory(Thread *t UNUSED, Slot *arguments) {
    free((void *)slot_long(arguments + 1));
    return NO_VALUE;
}

static Value set_memory(Thread *t UNUSED, Slot *arguments) {
    memset(address_at(arguments + BASE), slot_int(arguments + VALUE + 2), (size_t)slot_long(arguments + VALUE));
    return NO_VALUE;
}

GUARDED(set_memory)

enum { COPY_TARGET = 4, COPY_SIZE = 7, COPY_ELEMENT_SIZE = 9 };

static Value copy_memory(Thread *t UNUSED, Slot *arguments) {
    memmove(address_at(arguments + COPY_TARGET), address_at(arguments + BASE),
            (size_t)slot_long(arguments + COPY_SIZE));
    return NO_VALUE;
}

static inline void swap_each(uint8_t *data, size_t size, size_t element_size) {
    for (size_t at = 0; at < size; at += element_size) {
        uint64_t element = 0;
        memcpy(&element, data + at, element_size);
        element = __builtin_bswap64(element) >> (64 - 8 * element_size);
        memcpy(data + at, &element, element_size);
    }
}

static Value copy_swap_memory(Thread *t, Slot *arguments) {
    copy_memory(t, arguments);
    uint8_t *data = address_at(arguments + COPY_TARGET);
    size_t size = (size_t)slot_long(arguments + COPY_SIZE);
    switch (slot_long(arguments + COPY_ELEMENT_SIZE)) {
    case 2: swap_each(data, size, 2); break;
    case 4: swap_each(data, size, 4); break;
    default: swap_each(data, size, 8);
    }
    return NO_VALUE;
}

static Value guarded_copy(Thread *t, Slot *arguments) { return guard(t, arguments, copy_memory); }
static Value guarded_copy_swap(Thread *t, Slot *arguments) { return guard(t, arguments, copy_swap_memory); }

#define OBJECT "Ljava/lang/Object;"

// clang-format off
#define ACCESSOR_ROWS(Name, letter, name)                                                                              \
    {"get" Name, "(" OBJECT "J)" letter, guarded_get_##name, NULL},                                                    \
    {"put" Name, "(" OBJECT "J" letter ")V", guarded_put_##name, NULL},                                                \
    {"get" Name "Volatile", "(" OBJECT "J)" letter, guarded_get_##name##_volatile, NULL},                              \
    {"put" Name "Volatile", "(" OBJECT "J" letter ")V", guarded_put_##name##_volatile, NULL}
#define ATOMIC_ROWS(Name, letter, name)                                                                                \
    {"compareAndSet" Name, "(" OBJECT "J" letter letter ")Z", guarded_set_##name, NULL},                               \
    {"compareAndExchange" Name, "(" OBJECT "J" letter letter ")" letter, guarded_exchange_##name, NULL}
// clang-format on

static const NativeMethod methods[] = {
    ACCESSOR_ROWS("Boolean", "Z", boolean),
    ACCESSOR_ROWS("Byte", "B", byte),
    ACCESSOR_ROWS("Char", "C", char),
    ACCESSOR_ROWS("Short", "S", short),
    ACCESSOR_ROWS("Int", "I", int),
    ACCESSOR_ROWS("Float", "F", int),
    ACCESSOR_ROWS("Long", "J", long),
    ACCESSOR_ROWS("Double", "D", long),
    ACCESSOR_ROWS("Reference", OBJECT, reference),
    ATOMIC_ROWS("Int", "I", int),
    ATOMIC_ROWS("Long", "J", long),
    ATOMIC_ROWS("Reference", OBJECT, reference),
    {"loadFence", "()V", fence, NULL},
    {"storeFence", "()V", fence, NULL},
    {"fullFence", "()V", fence, NULL},
    {"getUncompressedObject", "(J)" OBJECT, get_uncompressed_object, NULL},
    {"allocateMemory0", "(J)J", allocate_memory, NULL},
    {"reallocateMemory0", "(JJ)J", reallocate_memory, NULL},
    {"freeMemory0", "(J)V", free_memory, NULL},
    {"setMemory0", "(" OBJECT "JJB)V", guarded_set_memory, NULL},
    {"copyMemory0", "(" OBJECT "J" OBJECT "JJ)V", guarded_copy, NULL},
    {"copySwapMemory0", "(" OBJECT "J" OBJECT "JJJ)V", guarded_copy_swap, NULL},
};
NATIVE_CLASS("jdk/internal/misc/Unsafe", methods);
