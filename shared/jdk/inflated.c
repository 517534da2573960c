#include "jdk/inflated.h"

#include "base/table.h"
#include "jni/jni_support.h"
#include "jni/start.h"
#include "runtime/known.h"
#include <dlfcn.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>
#include <zlib.h>  // Only for the layout of z_stream, which the JDK's natives keep their state in.

#define INFLATER "java/util/zip/Inflater"
#define ZIP_FUNCTION(name, ...)                                                                                        \
    ((jlong(*)(JNIEnv *, jobject, z_stream *, __VA_ARGS__))ONCE(                                                       \
        dlsym(jni_load_jdk_library("libzip.so"), "Java_java_util_zip_Inflater_" name)))

// The natives' result: bytes read, then these.
enum { COUNT_MASK = INT32_MAX, WRITTEN_SHIFT = 31, FINISHED_SHIFT = 62 };

// Part of an array, or without one the memory at the address `at`. Java code has checked it.
typedef struct Span {
    jbyteArray array;
    jlong at;
    jint length;
} Span;

typedef struct Inflation {
    JNIEnv *env;
    jobject inflater;
    z_stream *stream;
} Inflation;

typedef struct Inflated {
    XXH128_hash_t deflated_hash;
    Bytes bytes;
} Inflated;

static LAYERED Table streams;  // From part of a hash to an Inflated.

static const void *key_of_hash(XXH128_hash_t hash) { return widen((Narrow)hash.low64 | 1); }

void inflated_add(Bytes deflated, Bytes inflated) {
    static Arena arena = {.source = 1 + SECTION_CONSTANT};
    Inflated stream = {XXH3_128bits(deflated.data, deflated.length), inflated};
    table_put(&streams, &arena, key_of_hash(stream.deflated_hash), arena_copy(&arena, &stream, sizeof(stream)));
}

static jlong ask_zlib(const Inflation *call, Span in, Span out) {
    JNIEnv *env = call->env;
    if (in.array && out.array)
        return ZIP_FUNCTION("inflateBytesBytes", jbyteArray, jint, jint, jbyteArray, jint, jint)(
            env, call->inflater, call->stream, in.array, (jint)in.at, in.length, out.array, (jint)out.at, out.length);
    if (in.array)
        return ZIP_FUNCTION("inflateBytesBuffer", jbyteArray, jint, jint, jlong, jint)(
            env, call->inflater, call->stream, in.array, (jint)in.at, in.length, out.at, out.length);
    if (out.array)
        return ZIP_FUNCTION("inflateBufferBytes", jlong, jint, jbyteArray, jint, jint)(
            env, call->inflater, call->stream, in.at, in.length, out.array, (jint)out.at, out.length);
    return ZIP_FUNCTION("inflateBufferBuffer", jlong, jint, jlong, jint)(env, call->inflater, call->stream, in.at,
                                                                         in.length, out.at, out.length);
}

static Span span_of(const void *memory, size_t length) { return (Span){NULL, (jlong)(uintptr_t)memory, (jint)length}; }

// How much of this stream's output has been copied, which zlib has not seen the input for.
static size_t copied_so_far(const Inflation *call) {
    VM_ENTRY(call->env);
    jlong written = FIELD(jlong, jni_ref(call->inflater), KNOWN_OFFSET(INFLATER, "bytesWritten"));
    return (size_t)written - call->stream->total_out;
}

// The stream that `in` is the whole of, or NULL; copies as much of it as fits, from byte `done` on.
static const Inflated *copy_if_known(JNIEnv *env, Span in, Span out, size_t done) {
    VM_ENTRY(env);
    XXH128_hash_t hash = XXH3_128bits(ARRAY_DATA(uint8_t, jni_ref(in.array)) + in.at, (size_t)in.length);
    const Inflated *known = table_get(&streams, key_of_hash(hash));
    if (!known || !XXH128_isEqual(known->deflated_hash, hash) || done >= known->bytes.length) return NULL;
    memcpy(ARRAY_DATA(uint8_t, jni_ref(out.array)) + out.at, known->bytes.data + done,
           MIN(known->bytes.length - done, (size_t)out.length));
    return known;
}

// So that zlib answers later calls as it would have after the real stream.
static void finish_stream(const Inflation *call, size_t length) {
    static const uint8_t empty_final_block[] = {0x03, 0x00};
    uint8_t unused = 0;
    ask_zlib(call, span_of(empty_final_block, sizeof(empty_final_block)), span_of(&unused, 1));
    call->stream->total_out = length;
}

// For a caller that goes on in another way after a partial copy: zlib makes those bytes again, to be dropped.
static jlong catch_up(const Inflation *call, Span in, Span out, size_t behind) {
    uint8_t dropped[4096];
    jlong read = 0;
    while (behind) {
        jlong result = ask_zlib(call, in, span_of(dropped, MIN(behind, sizeof(dropped))));
        jint count = (jint)(result & COUNT_MASK), written = (jint)(result >> WRITTEN_SHIFT & COUNT_MASK);
        read += count;
        if (!written || (*call->env)->ExceptionCheck(call->env)) return read;
        in = (Span){in.array, in.at + count, in.length - count};
        behind -= (size_t)written;
    }
    return read + ask_zlib(call, in, out);
}

// The input counts as read when the last byte is copied. A raw stream starts with the checksum 0, others with 1.
static jlong inflate_spans(const Inflation *call, Span in, Span out) {
    if (!streams.buckets) return ask_zlib(call, in, out);
    size_t done = copied_so_far(call);
    bool may_be_known = in.array && out.array && !call->stream->total_in && !call->stream->adler;
    const Inflated *known = may_be_known ? copy_if_known(call->env, in, out, done) : NULL;
    if (!known) return catch_up(call, in, out, done);
    size_t left = known->bytes.length - done;
    if (left > (size_t)out.length) return (jlong)out.length << WRITTEN_SHIFT;
    finish_stream(call, known->bytes.length);
    return in.length | (jlong)left << WRITTEN_SHIFT | (jlong)1 << FINISHED_SHIFT;
}

#define ARRAY_PARAMETERS(name) jbyteArray name, jint name##_at, jint name##_length
#define ARRAY_SPAN(name) ((Span){name, name##_at, name##_length})
#define BUFFER_PARAMETERS(name) jlong name##_at, jint name##_length
#define BUFFER_SPAN(name) ((Span){NULL, name##_at, name##_length})
#define INFLATE_NATIVE(function, IN, OUT)                                                                              \
    static jlong function(JNIEnv *env, jobject inflater, z_stream *stream, IN##_PARAMETERS(in),                        \
                          OUT##_PARAMETERS(out)) {                                                                     \
        return inflate_spans(&(Inflation){env, inflater, stream}, IN##_SPAN(in), OUT##_SPAN(out));                     \
    }

INFLATE_NATIVE(inflate_array_to_array, ARRAY, ARRAY)
INFLATE_NATIVE(inflate_array_to_buffer, ARRAY, BUFFER)
INFLATE_NATIVE(inflate_buffer_to_array, BUFFER, ARRAY)
INFLATE_NATIVE(inflate_buffer_to_buffer, BUFFER, BUFFER)

static const NativeMethod methods[] = {
    {"inflateBytesBytes", "(J[BII[BII)J", .jni_function = (void *)inflate_array_to_array},
    {"inflateBytesBuffer", "(J[BIIJI)J", .jni_function = (void *)inflate_array_to_buffer},
    {"inflateBufferBytes", "(JJI[BII)J", .jni_function = (void *)inflate_buffer_to_array},
    {"inflateBufferBuffer", "(JJIJI)J", .jni_function = (void *)inflate_buffer_to_buffer},
};
NATIVE_CLASS(INFLATER, methods);
