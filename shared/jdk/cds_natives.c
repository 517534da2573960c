// HotSpot's class data sharing, as the class library sees it: never on. Layers need no help from Java code.
#include "jni/jni_support.h"
#include "runtime/exception.h"

JVM_EXPORT jboolean JVM_IsCDSDumpingEnabled(JNIEnv *env UNUSED) { return false; }
JVM_EXPORT jboolean JVM_IsSharingEnabled(JNIEnv *env UNUSED) { return false; }
JVM_EXPORT jboolean JVM_IsDumpingClassList(JNIEnv *env UNUSED) { return false; }
JVM_EXPORT jlong JVM_GetRandomSeedForDumping(void) { return 0; }

// With no archive, the class finds its fields null and fills them itself.
JVM_EXPORT void JVM_InitializeFromArchive(JNIEnv *env UNUSED, jclass klass UNUSED) {}

// The class library calls the rest only while sharing or dumping. None needs its parameters to refuse.
#define NEEDS_AN_ARCHIVE(function)                                                                                     \
    JVM_EXPORT jobject function(JNIEnv *env) {                                                                         \
        VM_ENTRY(env);                                                                                                 \
        exception_throw(t, "java/lang/UnsupportedOperationException", "%s: Carafe has no CDS archive", __func__);      \
        return NULL;                                                                                                   \
    }

NEEDS_AN_ARCHIVE(JVM_DefineArchivedModules)
NEEDS_AN_ARCHIVE(JVM_DumpClassListToFile)
NEEDS_AN_ARCHIVE(JVM_DumpDynamicArchive)
NEEDS_AN_ARCHIVE(JVM_LogLambdaFormInvoker)
NEEDS_AN_ARCHIVE(JVM_LookupLambdaProxyClassFromArchive)
NEEDS_AN_ARCHIVE(JVM_RegisterLambdaProxyClassForArchiving)

// These run in every start, and a row spares the search through libjava.
static Value zero(Thread *t UNUSED, Slot *arguments UNUSED) { return NO_VALUE; }

static const NativeMethod methods[] = {
    {"isDumpingClassList0", "()Z", zero, NULL},
    {"isDumpingArchive0", "()Z", zero, NULL},
    {"isSharingEnabled0", "()Z", zero, NULL},
    {"getRandomSeedForDumping", "()J", zero, NULL},
    {"initializeFromArchive", "(Ljava/lang/Class;)V", zero, NULL},
};
NATIVE_CLASS("jdk/internal/misc/CDS", methods);
