// The class library's performance counters, which no other process sees; its view of other JVMs'; and the vector API.
#include "jni/jni_support.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/known.h"
#include "wire/counters.h"
#include <string.h>
#include <unistd.h>

// The buffer is on the heap, so that a boot heap can hold the class library's counters.
static Value counter_new(Thread *t, Ref name, int32_t size, const void *contents, size_t contents_size) {
    if (!name) {
        throw_null_pointer(t);
        return NO_VALUE;
    }
    Value buffer = call_static(t, KNOWN_METHOD("java/nio/ByteBuffer", "allocate", "(I)Ljava/nio/ByteBuffer;"), size);
    if (t->exception) return NO_VALUE;
    Ref bytes = FIELD(Ref, buffer.ref, KNOWN_OFFSET("java/nio/ByteBuffer", "hb"));
    memcpy(ARRAY_DATA(uint8_t, bytes), contents, MIN(contents_size, (size_t)size));
    return buffer;
}

static Value perf_create_long(Thread *t, Slot *arguments) {
    int64_t value = slot_long(&arguments[4]);
    return counter_new(t, slot_ref(&arguments[1]), sizeof value, &value, sizeof value);
}

static Value perf_create_byte_array(Thread *t, Slot *arguments) {
    Ref value = slot_ref(&arguments[4]);
    if (!value) {
        throw_null_pointer(t);
        return NO_VALUE;
    }
    SCRATCH_ARENA(arena);
    size_t length = (size_t)array_length(value);
    return counter_new(t, slot_ref(&arguments[1]), slot_int(&arguments[5]),
                       arena_copy(&arena, ARRAY_DATA(uint8_t, value), length), length);
}

// The mapping stays, so that a buffer that is used after `detach` does no harm.
static Value perf_attach(Thread *t, Slot *arguments) {
    int pid = slot_int(&arguments[2]) ?: getpid();
    Bytes file = counters_map(pid);
    if (file.data) return (Value){.ref = jni_direct_buffer_new(t, file.data, (int32_t)file.length)};
    exception_throw(t, "java/lang/IllegalArgumentException", "Could not map vmid to user Name");
    return NO_VALUE;
}

static Value perf_counter(Thread *t UNUSED, Slot *arguments UNUSED) { return (Value){.j = monotonic_nanos()}; }
static Value perf_frequency(Thread *t UNUSED, Slot *arguments UNUSED) { return (Value){.j = 1000000000}; }
static Value nothing(Thread *t UNUSED, Slot *arguments UNUSED) { return NO_VALUE; }

static const NativeMethod perf_methods[] = {
    {"registerNatives", "()V", nothing, NULL},
    {"createLong", "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", perf_create_long, NULL},
    {"createByteArray", "(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;", perf_create_byte_array, NULL},
    {"attach", "(Ljava/lang/String;II)Ljava/nio/ByteBuffer;", perf_attach, NULL},
    {"detach", "(Ljava/nio/ByteBuffer;)V", nothing, NULL},
    {"highResCounter", "()J", perf_counter, NULL},
    {"highResFrequency", "()J", perf_frequency, NULL},
};
NATIVE_CLASS("jdk/internal/perf/Perf", perf_methods);

// Without vector instructions, the library falls back on its Java code.
static Value vector_max_lane_count(Thread *t UNUSED, Slot *arguments UNUSED) { return (Value){.i = -1}; }

static const NativeMethod vector_methods[] = {
    {"registerNatives", "()I", nothing, NULL},
    {"getMaxLaneCount", "(Ljava/lang/Class;)I", vector_max_lane_count, NULL},
};
NATIVE_CLASS("jdk/internal/vm/vector/VectorSupport", vector_methods);
