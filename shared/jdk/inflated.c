#include "jdk/inflated.h"

#include "base/table.h"
#include "jni/jni_support.h"
#include "jni/start.h"
#include "runtime/known.h"
#include <dlfcn.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#define INFLATER "java/util/zip/Inflater"
#define ZIP_FUNCTION(Type, name)                                                                                       \
    ((Type)ONCE(dlsym(jni_load_jdk_library("libzip.so"), "Java_java_util_zip_Inflater_" name)))

typedef jlong (*InflateArrays)(JNIEnv *, jobject, jlong, jbyteArray, jint, jint, jbyteArray, jint, jint);
typedef jlong (*InflateBuffers)(JNIEnv *, jobject, jlong, jlong, jint, jlong, jint);
typedef jint (*GetAdler)(JNIEnv *, jclass, jlong);

// The natives' result: bytes read, then these.
enum { WRITTEN_SHIFT = 31, FINISHED_SHIFT = 62 };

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

static bool is_fresh(Ref inflater) {
    return !FIELD(int64_t, inflater, KNOWN_OFFSET(INFLATER, "bytesRead")) &&
           !FIELD(int64_t, inflater, KNOWN_OFFSET(INFLATER, "bytesWritten"));
}

// Returns how many bytes it has written: all of the stream's, or none.
static size_t copy_if_known(JNIEnv *env, jobject inflater, jbyteArray input, jint input_at, jint input_length,
                            jbyteArray output, jint output_at, jint room) {
    VM_ENTRY(env);
    if (!is_fresh(jni_ref(inflater))) return 0;
    XXH128_hash_t hash = XXH3_128bits(ARRAY_DATA(uint8_t, jni_ref(input)) + input_at, (size_t)input_length);
    const Inflated *stream = table_get(&streams, key_of_hash(hash));
    if (!stream || !XXH128_isEqual(stream->deflated_hash, hash) || stream->bytes.length > (size_t)room) return 0;
    memcpy(ARRAY_DATA(uint8_t, jni_ref(output)) + output_at, stream->bytes.data, stream->bytes.length);
    return stream->bytes.length;
}

// So that zlib answers later calls as it would have after the real stream.
static void finish_stream(JNIEnv *env, jobject inflater, jlong stream) {
    static const uint8_t empty_final_block[] = {0x03, 0x00};
    uint8_t unused = 0;
    ZIP_FUNCTION(InflateBuffers, "inflateBufferBuffer")
    (env, inflater, stream, (jlong)(uintptr_t)empty_final_block, sizeof(empty_final_block), (jlong)(uintptr_t)&unused,
     1);
}

// Java code has checked the ranges. A stream that expects a zlib header starts with the checksum 1, a raw one with 0.
static jlong inflate_arrays(JNIEnv *env, jobject inflater, jlong stream, jbyteArray input, jint input_at,
                            jint input_length, jbyteArray output, jint output_at, jint room) {
    bool may_be_known = streams.buckets && input_length && !ZIP_FUNCTION(GetAdler, "getAdler")(env, NULL, stream);
    size_t written =
        may_be_known ? copy_if_known(env, inflater, input, input_at, input_length, output, output_at, room) : 0;
    if (!written)
        return ZIP_FUNCTION(InflateArrays, "inflateBytesBytes")(env, inflater, stream, input, input_at, input_length,
                                                                output, output_at, room);
    finish_stream(env, inflater, stream);
    return input_length | (jlong)written << WRITTEN_SHIFT | (jlong)1 << FINISHED_SHIFT;
}

static const NativeMethod methods[] = {
    {"inflateBytesBytes", "(J[BII[BII)J", .jni_function = (void *)inflate_arrays},
};
NATIVE_CLASS(INFLATER, methods);
