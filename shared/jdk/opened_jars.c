#include "jdk/opened_jars.h"

#include "base/lock.h"
#include "jni/jni_support.h"
#include "jni/start.h"
#include "runtime/java_string.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_JARS = 512 };

static Lock lock = LOCK_INITIALIZER;
static Arena kept;
static TextList paths;

static bool names_jar(Ref path) {
    static const uint16_t suffix[] = {'.', 'j', 'a', 'r'};
    uint16_t end[COUNT_OF(suffix)];
    int32_t start = path ? string_length(path) - (int32_t)COUNT_OF(suffix) : 0;
    if (start <= 0) return false;
    string_get_utf16(path, start, COUNT_OF(suffix), end);
    return memcmp(end, suffix, sizeof(suffix)) == 0;
}

static void note_opening(JNIEnv *env, jstring path) {
    VM_ENTRY(env);
    if (!names_jar(jni_ref(path))) return;
    AUTO_FREE char *text = string_to_utf8(jni_ref(path));
    LOCK_SCOPE(&lock);
    VECTOR_EACH (known, &paths) {
        if (strcmp(*known, text) == 0) return;
    }
    if (paths.count < MOST_JARS) VECTOR_PUSH(&kept, &paths, arena_copy(&kept, text, strlen(text) + 1));
}

TextList opened_jars(Arena *arena) {
    LOCK_SCOPE(&lock);
    TextList copy = {0};
    VECTOR_EACH (path, &paths) VECTOR_PUSH(arena, &copy, *path);
    return copy;
}

static void open_stream(JNIEnv *env, jobject stream, jstring path) {
    void (*open)(JNIEnv *, jobject, jstring) = ONCE(jni_boot_library_symbol("Java_java_io_FileInputStream_open0"));
    note_opening(env, path);
    open(env, stream, path);
}

static void open_file(JNIEnv *env, jobject file, jstring path, jint mode) {
    void (*open)(JNIEnv *, jobject, jstring, jint) =
        ONCE(jni_boot_library_symbol("Java_java_io_RandomAccessFile_open0"));
    note_opening(env, path);
    open(env, file, path, mode);
}

static const NativeMethod stream_methods[] = {{"open0", "(Ljava/lang/String;)V", .jni_function = (void *)open_stream}};
NATIVE_CLASS("java/io/FileInputStream", stream_methods);

static const NativeMethod file_methods[] = {{"open0", "(Ljava/lang/String;I)V", .jni_function = (void *)open_file}};
NATIVE_CLASS("java/io/RandomAccessFile", file_methods);
