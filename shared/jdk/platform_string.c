#include "jdk/platform_string.h"

#include "jni/jni_support.h"
#include "jni/start.h"
#include "runtime/allocate.h"
#include "runtime/java_string.h"
#include "runtime/known.h"

static bool is_ascii(const char *text) {
    while (*text && !(*text & 0x80)) text++;
    return !*text;
}

Ref platform_string_new(Thread *t, const char *text) {
    if (is_ascii(text)) return string_new(t, text);
    HANDLE_SCOPE(t);
    jstring (*decode)(JNIEnv *, const char *) = ONCE(jni_boot_library_symbol("JNU_NewStringPlatform"));
    JNIEnv *env = jni_env(t);
    thread_enter_safe(t);
    jstring string = decode(env, text);
    thread_leave_safe(t);
    return jni_ref(string);
}

Ref platform_string_array_new(Thread *t, TextList texts) {
    HANDLE_SCOPE(t);
    Handle array = handle_new(t, array_new(t, KNOWN_CLASS("[Ljava/lang/String;"), (int32_t)texts.count));
    for (uint32_t i = 0; *array && i < texts.count; i++) {
        Ref string = platform_string_new(t, texts.items[i]);
        if (!string) return 0;
        array_store_ref(*array, (int32_t)i, string);
    }
    return *array;
}
