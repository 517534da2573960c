// java.util.zip.Inflater. A stream that a layer holds is copied; any other goes to the JDK's own natives, and so to
// zlib, which a job that needs no other never loads.
#include "jdk/inflated.h"
#include "jni/jni_support.h"
#include "jni/start.h"
#include "runtime/exception.h"
#include "runtime/known.h"
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define INFLATER "java/util/zip/Inflater"
#define ZIP_FUNCTION(result, name, ...)                                                                                \
    ((result(*)(JNIEnv *, __VA_ARGS__))ONCE(                                                                           \
        dlsym(jni_load_jdk_library("libzip.so"), "Java_java_util_zip_Inflater_" name)))

// The natives' result: bytes read, then these.
enum { COUNT_MASK = INT32_MAX, WRITTEN_SHIFT = 31, FINISHED_SHIFT = 62 };

typedef struct Stream {
    jlong zlib;  // The JDK's state, or 0 until it is needed.
    bool is_raw;
    struct Progress {
        const Inflated *known;  // What it has been so far, or NULL.
        bool is_delegated;      // It has turned out to be something else.
        bool is_noted;
        size_t read, written;  // By the caller's count.

        // What zlib has yet to catch up with, after a part has been copied.
        Bytes unread;
        size_t unwritten;
    } progress;
} Stream;

// Part of an array, or without one the memory at the address `at`. Java code has checked it.
typedef struct Span {
    jbyteArray array;
    jlong at;
    jint length;
} Span;

typedef struct Inflation {
    JNIEnv *env;
    jobject inflater;
    Stream *stream;
} Inflation;

static jint bytes_read(jlong result) { return (jint)(result & COUNT_MASK); }
static jint bytes_written(jlong result) { return (jint)(result >> WRITTEN_SHIFT & COUNT_MASK); }

static jclass inflater_class(JNIEnv *env) {
    VM_ENTRY(env);
    return jni_local(t, class_mirror(KNOWN_CLASS(INFLATER)));
}

// The JDK's state for the stream, which is zlib's from now on; 0 with an exception pending.
static jlong delegate(JNIEnv *env, Stream *stream) {
    struct Progress *progress = &stream->progress;
    if (progress->known) {
        progress->unread = (Bytes){progress->known->deflated.data, progress->read};
        progress->unwritten = progress->written;
        progress->known = NULL;
    }
    progress->is_delegated = true;
    if (stream->zlib) return stream->zlib;
    jclass klass = inflater_class(env);
    (void)ONCE((ZIP_FUNCTION(void, "initIDs", jclass)(env, klass), true));
    return stream->zlib = ZIP_FUNCTION(jlong, "init", jclass, jboolean)(env, klass, stream->is_raw);
}

static jlong ask_zlib(const Inflation *call, Span in, Span out) {
    JNIEnv *env = call->env;
    jlong zlib = call->stream->zlib;
    if (in.array && out.array)
        return ZIP_FUNCTION(jlong, "inflateBytesBytes", jobject, jlong, jbyteArray, jint, jint, jbyteArray, jint, jint)(
            env, call->inflater, zlib, in.array, (jint)in.at, in.length, out.array, (jint)out.at, out.length);
    if (in.array)
        return ZIP_FUNCTION(jlong, "inflateBytesBuffer", jobject, jlong, jbyteArray, jint, jint, jlong,
                            jint)(env, call->inflater, zlib, in.array, (jint)in.at, in.length, out.at, out.length);
    if (out.array)
        return ZIP_FUNCTION(jlong, "inflateBufferBytes", jobject, jlong, jlong, jint, jbyteArray, jint,
                            jint)(env, call->inflater, zlib, in.at, in.length, out.array, (jint)out.at, out.length);
    return ZIP_FUNCTION(jlong, "inflateBufferBuffer", jobject, jlong, jlong, jint, jlong,
                        jint)(env, call->inflater, zlib, in.at, in.length, out.at, out.length);
}

static Span span_of(const void *memory, size_t length) { return (Span){NULL, (jlong)(uintptr_t)memory, (jint)length}; }

// zlib first gets the input that it has missed, and what it makes of that is dropped as far as it has been copied.
static jlong inflate_by_zlib(const Inflation *call, Span in, Span out) {
    struct Progress *progress = &call->stream->progress;
    uint8_t dropped[4096];
    jlong read = 0;
    while (progress->unread.length || progress->unwritten) {
        Bytes *unread = &progress->unread;
        jlong result =
            ask_zlib(call, unread->length ? span_of(unread->data, unread->length) : in,
                     progress->unwritten ? span_of(dropped, MIN(progress->unwritten, sizeof(dropped))) : out);
        jint count = bytes_read(result), written = bytes_written(result);
        if ((!count && !written) || (*call->env)->ExceptionCheck(call->env)) return read;
        if (unread->length) {
            *unread = (Bytes){unread->data + count, unread->length - (size_t)count};
        } else {
            in = (Span){in.array, in.at + count, in.length - count};
            read += count;
        }
        if (written && !progress->unwritten) return (jlong)written << WRITTEN_SHIFT;
        progress->unwritten -= (size_t)written;
    }
    return read + ask_zlib(call, in, out);
}

static uint8_t *span_data(Span span) {
    return span.array ? ARRAY_DATA(uint8_t, jni_ref(span.array)) + span.at : (uint8_t *)(uintptr_t)span.at;
}

static size_t yield_of(const Inflated *known, size_t input_length) {
    return input_length == known->deflated.length ? known->bytes.length
                                                  : known->yields[input_length / INFLATED_PIECE_BYTES];
}

// False unless the input goes on as a known stream does. Its last byte counts as read only with the last byte of
// output that it yields: a caller takes it that there is no more output once the input has run out.
static bool inflate_by_copying(const Inflation *call, Span in, Span out, jlong *result) {
    VM_ENTRY(call->env);
    struct Progress *progress = &call->stream->progress;
    const uint8_t *input = span_data(in);
    if (!progress->known && in.length) progress->known = inflated_find((Bytes){input, (size_t)in.length});
    const Inflated *known = progress->known;
    if (!known) return !in.length;
    size_t offered = MIN((size_t)in.length, known->deflated.length - progress->read);
    if (offered && memcmp(input, known->deflated.data + progress->read, offered) != 0) return false;
    size_t due = MAX(yield_of(known, progress->read + offered), progress->written) - progress->written;
    size_t written = MIN(due, (size_t)out.length), read = written < due && offered ? offered - 1 : offered;
    if (written) memcpy(span_data(out), known->bytes.data + progress->written, written);
    bool is_finished = progress->read + read == known->deflated.length;
    *result = (jlong)(read | written << WRITTEN_SHIFT | (size_t)is_finished << FINISHED_SHIFT);
    return true;
}

static jlong inflate_spans(const Inflation *call, Span in, Span out) {
    Stream *stream = call->stream;
    struct Progress *progress = &stream->progress;
    jlong result = 0;
    bool is_copied = stream->is_raw && !progress->is_delegated && inflate_by_copying(call, in, out, &result);
    if (!is_copied && delegate(call->env, stream)) result = inflate_by_zlib(call, in, out);
    progress->read += (size_t)bytes_read(result);
    progress->written += (size_t)bytes_written(result);
    if (!is_copied && stream->is_raw && result >> FINISHED_SHIFT & 1 && !progress->is_noted) {
        progress->is_noted = true;
        inflated_note_miss(progress->read, progress->written);
    }
    return result;
}

#define ARRAY_PARAMETERS(name) jbyteArray name, jint name##_at, jint name##_length
#define ARRAY_SPAN(name) ((Span){name, name##_at, name##_length})
#define BUFFER_PARAMETERS(name) jlong name##_at, jint name##_length
#define BUFFER_SPAN(name) ((Span){NULL, name##_at, name##_length})
#define INFLATE_NATIVE(function, IN, OUT)                                                                              \
    static jlong function(JNIEnv *env, jobject inflater, Stream *stream, IN##_PARAMETERS(in), OUT##_PARAMETERS(out)) { \
        return inflate_spans(&(Inflation){env, inflater, stream}, IN##_SPAN(in), OUT##_SPAN(out));                     \
    }

INFLATE_NATIVE(inflate_array_to_array, ARRAY, ARRAY)
INFLATE_NATIVE(inflate_array_to_buffer, ARRAY, BUFFER)
INFLATE_NATIVE(inflate_buffer_to_array, BUFFER, ARRAY)
INFLATE_NATIVE(inflate_buffer_to_buffer, BUFFER, BUFFER)

// The JDK's own is put off until `delegate` needs it.
static Value inflater_init_ids(Thread *t UNUSED, Slot *arguments UNUSED) { return NO_VALUE; }

static Value inflater_init(Thread *t, Slot *arguments) {
    Stream *stream = calloc(1, sizeof(Stream));
    if (stream) {
        stream->is_raw = slot_int(arguments);
    } else {
        exception_throw(t, "java/lang/OutOfMemoryError", NULL);
    }
    return (Value){.j = (jlong)(uintptr_t)stream};
}

static void inflater_reset(JNIEnv *env, jclass klass, Stream *stream) {
    if (stream->progress.is_delegated && stream->zlib)
        ZIP_FUNCTION(void, "reset", jclass, jlong)(env, klass, stream->zlib);
    stream->progress = (struct Progress){0};
}

static void inflater_end(JNIEnv *env, jclass klass, Stream *stream) {
    if (stream->zlib) ZIP_FUNCTION(void, "end", jclass, jlong)(env, klass, stream->zlib);
    free(stream);
}

static jint inflater_get_adler(JNIEnv *env, jclass klass, Stream *stream) {
    jlong zlib = delegate(env, stream);
    return zlib ? ZIP_FUNCTION(jint, "getAdler", jclass, jlong)(env, klass, zlib) : 0;
}

static void inflater_set_dictionary(JNIEnv *env, jclass klass, Stream *stream, ARRAY_PARAMETERS(in)) {
    __auto_type set = ZIP_FUNCTION(void, "setDictionary", jclass, jlong, jbyteArray, jint, jint);
    if (delegate(env, stream)) set(env, klass, stream->zlib, in, in_at, in_length);
}

static void inflater_set_dictionary_buffer(JNIEnv *env, jclass klass, Stream *stream, BUFFER_PARAMETERS(in)) {
    __auto_type set = ZIP_FUNCTION(void, "setDictionaryBuffer", jclass, jlong, jlong, jint);
    if (delegate(env, stream)) set(env, klass, stream->zlib, in_at, in_length);
}

static const NativeMethod methods[] = {
    {"initIDs", "()V", inflater_init_ids, NULL},
    {"init", "(Z)J", inflater_init, NULL},
    {"reset", "(J)V", .jni_function = (void *)inflater_reset},
    {"end", "(J)V", .jni_function = (void *)inflater_end},
    {"getAdler", "(J)I", .jni_function = (void *)inflater_get_adler},
    {"setDictionary", "(J[BII)V", .jni_function = (void *)inflater_set_dictionary},
    {"setDictionaryBuffer", "(JJI)V", .jni_function = (void *)inflater_set_dictionary_buffer},
    {"inflateBytesBytes", "(J[BII[BII)J", .jni_function = (void *)inflate_array_to_array},
    {"inflateBytesBuffer", "(J[BIIJI)J", .jni_function = (void *)inflate_array_to_buffer},
    {"inflateBufferBytes", "(JJI[BII)J", .jni_function = (void *)inflate_buffer_to_array},
    {"inflateBufferBuffer", "(JJIJI)J", .jni_function = (void *)inflate_buffer_to_buffer},
};
NATIVE_CLASS(INFLATER, methods);
