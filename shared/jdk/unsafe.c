// Unsafe's view of classes, fields and threads. Slot 0 of the arguments is the Unsafe. The three writeback natives
// are absent: Java code calls them only if DATA_CACHE_LINE_FLUSH_SIZE is set.
#include "jdk/unsafe.h"

#include "base/futex.h"
#include "jni/jni_support.h"
#include "runtime/blocking.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/java_thread.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "runtime/reflection.h"
#include <stdlib.h>

#define CONSTANTS "jdk/internal/misc/UnsafeConstants"

static void set_constant(const char *name, int32_t value) {
    field_store(class_mirror(KNOWN_CLASS(CONSTANTS)), known_field(CONSTANTS, name), (Value){.j = value});
}

bool unsafe_set_constants(Thread *t) {
    if (class_is_initialized(KNOWN_CLASS(CONSTANTS))) return true;  // In a boot heap.
    if (!class_initialize(t, KNOWN_CLASS(CONSTANTS))) return false;
    set_constant("ADDRESS_SIZE0", sizeof(void *));
    set_constant("PAGE_SIZE", PAGE_BYTES);
    set_constant("UNALIGNED_ACCESS", true);
    return true;
}

static Value register_natives(Thread *t UNUSED, Slot *arguments UNUSED) { return NO_VALUE; }

static Class *class_argument(const Slot *arguments) { return mirror_class(slot_ref(arguments + 1)); }

// NULL with an exception pending if the field is not of the kind wanted.
static Field *field_argument(Thread *t, const Slot *arguments, bool wants_static) {
    Field *field = reflect_field_of(slot_ref(arguments + 1));
    if (!!(field->access & ACC_STATIC) == wants_static) return field;
    exception_throw(t, "java/lang/IllegalArgumentException", NULL);
    return NULL;
}

static Value object_field_offset(Thread *t, Slot *arguments) {
    Field *field = field_argument(t, arguments, false);
    return (Value){.j = field ? field->offset : 0};
}

static Value static_field_offset(Thread *t, Slot *arguments) {
    Field *field = field_argument(t, arguments, true);
    return (Value){.j = field ? field->offset : 0};
}

static Value static_field_base(Thread *t, Slot *arguments) {
    Field *field = field_argument(t, arguments, true);
    return (Value){.j = field ? class_mirror(field->holder) : 0};
}

static Value named_field_offset(Thread *t, Slot *arguments) {
    const Symbol *name = string_to_symbol(slot_ref(arguments + 2));
    const Field *field = name ? class_declared_field(class_argument(arguments), name, NULL) : NULL;
    if (field && field->info) return (Value){.j = field->offset};
    exception_throw(t, "java/lang/InternalError", NULL);
    return NO_VALUE;
}

static Value should_be_initialized(Thread *t UNUSED, Slot *arguments) {
    return (Value){.j = !class_is_initialized(class_argument(arguments))};
}

static Value ensure_initialized(Thread *t, Slot *arguments) {
    return (Value){.j = class_initialize(t, class_argument(arguments))};
}

// HotSpot names a class that does not exist here, and so this is the error that programs see.
static bool check_array_class(Thread *t, const Class *klass) {
    if (!class_is_array(klass)) exception_throw(t, "java/lang/NoClassDefFoundError", "java/lang/InvalidClassException");
    return class_is_array(klass);
}

static Value array_base_offset(Thread *t, Slot *arguments) {
    return (Value){.j = check_array_class(t, class_argument(arguments)) ? ARRAY_DATA_OFFSET : 0};
}

static Value array_index_scale(Thread *t, Slot *arguments) {
    const Class *klass = class_argument(arguments);
    return (Value){.j = check_array_class(t, klass) ? 1 << klass->element_shift : 0};
}

static Value allocate_instance(Thread *t, Slot *arguments) {
    if (!jni_require_object(t, jni_argument(arguments + 1))) return NO_VALUE;
    return (Value){.j = jni_allocate(t, class_argument(arguments))};
}

static Value define_class(Thread *t, Slot *arguments) {
    enum { NAME = 1, BYTES, START, LENGTH, LOADER, DOMAIN };
    int32_t start = slot_int(arguments + START);
    int32_t length = slot_int(arguments + LENGTH);
    if (start < 0 || start > array_length(slot_ref(arguments + BYTES)) - length) {
        exception_throw(t, "java/lang/ArrayIndexOutOfBoundsException", NULL);
        return NO_VALUE;
    }
    SCRATCH_ARENA(scratch);
    ClassDefinition definition = {
        .loader = loader_of(slot_ref(arguments + LOADER)),
        .bytes = {arena_copy(&scratch, ARRAY_DATA(uint8_t, slot_ref(arguments + BYTES)) + start, length), length},
        .protection_domain = (Handle)jni_argument(arguments + DOMAIN),
    };
    if (slot_ref(arguments + NAME)) definition.name = string_to_internal_name(slot_ref(arguments + NAME));
    Class *klass = class_define(t, &definition);
    return (Value){.j = klass ? class_mirror(klass) : 0};
}

static Value throw_exception(Thread *t, Slot *arguments) {
    if (jni_require_object(t, jni_argument(arguments + 1))) t->exception = slot_ref(arguments + 1);
    return NO_VALUE;
}

// The time is in milliseconds since the epoch if it is absolute, and else in nanoseconds from now, with 0 for no end.
static Value park(Thread *t, Slot *arguments) {
    int64_t time = slot_long(arguments + 2);
    if (time < 0) {
        thread_park(t, 0);
    } else if (slot_int(arguments + 1)) {
        int64_t millis = time - wall_clock_nanos() / NANOS_PER_MILLI;
        thread_park(t, deadline_after(MAX(millis, 0), NANOS_PER_MILLI));
    } else {
        thread_park(t, time ? deadline_after(time, 1) : NO_DEADLINE);
    }
    return NO_VALUE;
}

static Value unpark(Thread *t UNUSED, Slot *arguments) {
    Thread *peer = slot_ref(arguments + 1) ? java_thread_peer(slot_ref(arguments + 1)) : NULL;
    if (peer) thread_unpark(peer);
    return NO_VALUE;
}

static Value get_load_average(Thread *t UNUSED, Slot *arguments) {
    return (Value){.j = getloadavg(ARRAY_DATA(double, slot_ref(arguments + 1)), slot_int(arguments + 2))};
}

static const NativeMethod methods[] = {
    {"registerNatives", "()V", register_natives, NULL},
    {"objectFieldOffset0", "(Ljava/lang/reflect/Field;)J", object_field_offset, NULL},
    {"objectFieldOffset1", "(Ljava/lang/Class;Ljava/lang/String;)J", named_field_offset, NULL},
    {"staticFieldOffset0", "(Ljava/lang/reflect/Field;)J", static_field_offset, NULL},
    {"staticFieldBase0", "(Ljava/lang/reflect/Field;)Ljava/lang/Object;", static_field_base, NULL},
    {"shouldBeInitialized0", "(Ljava/lang/Class;)Z", should_be_initialized, NULL},
    {"ensureClassInitialized0", "(Ljava/lang/Class;)V", ensure_initialized, NULL},
    {"arrayBaseOffset0", "(Ljava/lang/Class;)I", array_base_offset, NULL},
    {"arrayIndexScale0", "(Ljava/lang/Class;)I", array_index_scale, NULL},
    {"allocateInstance", "(Ljava/lang/Class;)Ljava/lang/Object;", allocate_instance, NULL},
    {"defineClass0", "(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;",
     define_class, NULL},
    {"throwException", "(Ljava/lang/Throwable;)V", throw_exception, NULL},
    {"park", "(ZJ)V", park, NULL},
    {"unpark", "(Ljava/lang/Object;)V", unpark, NULL},
    {"getLoadAverage0", "([DI)I", get_load_average, NULL},
};
NATIVE_CLASS("jdk/internal/misc/Unsafe", methods);
