// JNI's functions for strings. Native code always gets a copy, since most strings are stored as Latin-1.
#include "jni/functions.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"

#include <stdlib.h>

static jstring new_string(JNIEnv *env, const jchar *units, jsize length) {
    VM_ENTRY(env);
    return jni_local(t, string_from_utf16(t, units, length));
}

static jstring new_string_utf(JNIEnv *env, const char *text) {
    VM_ENTRY(env);
    return text ? jni_local(t, string_new(t, text)) : NULL;
}

static jsize get_string_length(JNIEnv *env, jstring string) {
    VM_ENTRY(env);
    return string_length(jni_ref(string));
}

static jsize get_string_utf_length(JNIEnv *env, jstring string) {
    VM_ENTRY(env);
    size_t length = string_utf8_length(jni_ref(string), 0, string_length(jni_ref(string)));
    return (jsize)MIN(length, INT32_MAX);
}

static const jchar *get_string_chars(JNIEnv *env, jstring string, jboolean *is_copy) {
    VM_ENTRY(env);
    int32_t length = string_length(jni_ref(string));
    jchar *units = malloc(((size_t)length + 1) * sizeof *units);
    if (!units) return NULL;
    string_get_utf16(jni_ref(string), 0, length, units);
    units[length] = 0;
    if (is_copy) *is_copy = JNI_TRUE;
    return units;
}

static const char *get_string_utf_chars(JNIEnv *env, jstring string, jboolean *is_copy) {
    VM_ENTRY(env);
    if (is_copy) *is_copy = JNI_TRUE;
    return jni_ref(string) ? string_to_utf8(jni_ref(string)) : NULL;
}

static void release_string_chars(UNUSED JNIEnv *env, UNUSED jstring string, const jchar *units) { free((void *)units); }
static void release_string_utf_chars(UNUSED JNIEnv *env, UNUSED jstring string, const char *text) {
    free((void *)text);
}

static bool check_region(Thread *t, jstring string, jsize start, jsize count) {
    if (start >= 0 && count >= 0 && start <= string_length(jni_ref(string)) - count) return true;
    exception_throw(t, "java/lang/StringIndexOutOfBoundsException", NULL);
    return false;
}

static void get_string_region(JNIEnv *env, jstring string, jsize start, jsize count, jchar *units) {
    VM_ENTRY(env);
    if (check_region(t, string, start, count) && count) string_get_utf16(jni_ref(string), start, count, units);
}

static void get_string_utf_region(JNIEnv *env, jstring string, jsize start, jsize count, char *text) {
    VM_ENTRY(env);
    if (check_region(t, string, start, count) && text) string_get_utf8(jni_ref(string), start, count, text);
}

void jni_add_string_functions(JniFunctions *table) {
    table->NewString = new_string;
    table->NewStringUTF = new_string_utf;
    table->GetStringLength = get_string_length;
    table->GetStringUTFLength = get_string_utf_length;
    table->GetStringChars = table->GetStringCritical = get_string_chars;
    table->ReleaseStringChars = table->ReleaseStringCritical = release_string_chars;
    table->GetStringUTFChars = get_string_utf_chars;
    table->ReleaseStringUTFChars = release_string_utf_chars;
    table->GetStringRegion = get_string_region;
    table->GetStringUTFRegion = get_string_utf_region;
}
