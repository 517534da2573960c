// Stands in for the JDK's libjimage, whose libstdc++ would cost a job 0.45 ms to load.
#include "base/options.h"
#include "classfile/jimage.h"
#include "jni/jni_support.h"
#include "runtime/java_string.h"

#include <string.h>

// This name tells System.loadLibrary("jimage") that the library is linked statically, so that it opens no file.
JVM_EXPORT jint JNI_OnLoad_jimage(UNUSED JavaVM *vm, UNUSED void *reserved) { return JNI_VERSION_1_8; }

// The VM's own mapping of the image; null for any other file, which the class library then maps for itself.
static Value get_native_map(Thread *t, Slot *arguments) {
    AUTO_FREE char *path = string_to_utf8(slot_ref(arguments));
    AUTO_FREE char *own_path = text_format("%s/lib/modules", options.java_home);
    if (strcmp(path, own_path) != 0) return NO_VALUE;
    Bytes image = jimage_contents();
    return (Value){.j = jni_direct_buffer_new(t, image.data, (int32_t)image.length)};
}

static const NativeMethod methods[] = {
    {"getNativeMap", "(Ljava/lang/String;)Ljava/nio/ByteBuffer;", get_native_map, NULL}};
NATIVE_CLASS("jdk/internal/jimage/NativeImageBuffer", methods);
