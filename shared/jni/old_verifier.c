// Verification by type inference (JVMS 4.10.2), which the JDK's libverify does, and the view of a class that it
// imports.
#include "jni/functions.h"
#include "jni/locals.h"
#include "jni/start.h"
#include "runtime/exception.h"
#include "runtime/loading.h"
#include "runtime/reflection.h"
#include "runtime/upcalls.h"

#include <dlfcn.h>
#include <string.h>

// 0 and 3 stand for VerifyError and ClassFormatError.
enum { OLD_REJECTED, OLD_PASSED, OLD_OUT_OF_MEMORY, OLD_MALFORMED };

typedef jboolean (*VerifyFunction)(JNIEnv *env, jclass klass, char *message, jint size, jint major_version);

bool native_verify_old_class(Thread *t, Class *klass) {
    VerifyFunction verify =
        (VerifyFunction)ONCE(dlsym(jni_load_jdk_library("libverify.so"), "VerifyClassForMajorVersion"));
    CHECK(verify);
    char message[1024] = "";
    LocalFrame locals;
    local_frame_open(t, &locals);
    jclass mirror = jni_local(t, class_mirror(klass));
    JNIEnv *env = jni_env(t);
    thread_enter_safe(t);
    int verdict = verify(env, mirror, message, sizeof message, klass->file->major_version);
    thread_leave_safe(t);
    local_frame_close(t, &locals);
    if (t->exception || verdict == OLD_PASSED) return !t->exception;
    const char *error = verdict == OLD_REJECTED    ? "java/lang/VerifyError"
                        : verdict == OLD_MALFORMED ? "java/lang/ClassFormatError"
                                                   : "java/lang/OutOfMemoryError";
    exception_throw(t, error, "%s", message);
    return false;
}

// Metadata stays where it is, so it can be read outside the running state.
static const Class *class_of(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    return jni_class(mirror);
}

static const ClassFile *file_of(JNIEnv *env, jclass mirror) { return class_of(env, mirror)->file; }
static const Method *method_at(JNIEnv *env, jclass mirror, jint index) {
    return &class_of(env, mirror)->methods[index];
}

JVM_EXPORT jclass JVM_FindClassFromClass(JNIEnv *env, const char *name, jboolean initialize, jclass from) {
    VM_ENTRY(env);
    const Class *asker = jni_class(from);
    // A hidden class's own name means that class, which no loader could find.
    if (asker->file && !strcmp(name, asker->file->name->text)) return jni_local(t, jni_ref(from));
    if (strlen(name) > SYMBOL_MAX_LENGTH) {
        exception_throw(t, "java/lang/NoClassDefFoundError", "%s", name);
        return NULL;
    }
    Class *klass = class_load(t, asker->loader, symbol_of(name));
    return klass && (!initialize || class_initialize(t, klass)) ? jni_local(t, class_mirror(klass)) : NULL;
}

JVM_EXPORT jboolean JVM_IsSameClassPackage(JNIEnv *env, jclass one, jclass other) {
    return class_of(env, one)->package == class_of(env, other)->package;
}

// Names are symbols, which last for ever.
JVM_EXPORT void JVM_ReleaseUTF(UNUSED const char *text) {}

JVM_EXPORT const char *JVM_GetClassNameUTF(JNIEnv *env, jclass mirror) {
    const Class *klass = class_of(env, mirror);
    return (klass->file ? klass->file->name : klass->name)->text;
}

JVM_EXPORT jint JVM_GetClassCPEntriesCount(JNIEnv *env, jclass klass) { return file_of(env, klass)->constant_count; }
JVM_EXPORT jint JVM_GetClassFieldsCount(JNIEnv *env, jclass klass) { return file_of(env, klass)->field_count; }
JVM_EXPORT jint JVM_GetClassMethodsCount(JNIEnv *env, jclass klass) { return file_of(env, klass)->method_count; }

JVM_EXPORT void JVM_GetClassCPTypes(JNIEnv *env, jclass klass, unsigned char *tags) {
    const ClassFile *file = file_of(env, klass);
    memcpy(tags, file->tags, file->constant_count);
}

JVM_EXPORT jint JVM_GetFieldIxModifiers(JNIEnv *env, jclass klass, jint index) {
    return field_modifiers(&class_of(env, klass)->fields[index]);
}

#define METHOD_QUERY(Type, name, answer)                                                                               \
    JVM_EXPORT Type name(JNIEnv *env, jclass klass, jint index) {                                                      \
        const Method *method = method_at(env, klass, index);                                                           \
        return answer;                                                                                                 \
    }

static Attribute declared_exceptions(const Method *method) {
    return attribute_find(method->holder->file, method->info->attributes, SYMBOL("Exceptions"));
}

METHOD_QUERY(jint, JVM_GetMethodIxModifiers, method_modifiers(method))
METHOD_QUERY(jint, JVM_GetMethodIxArgsSize, method->argument_slots)
METHOD_QUERY(jint, JVM_GetMethodIxLocalsCount, method->info->max_locals)
METHOD_QUERY(jint, JVM_GetMethodIxMaxStack, method->info->max_stack)
METHOD_QUERY(jint, JVM_GetMethodIxByteCodeLength, method->info->code_length)
METHOD_QUERY(jint, JVM_GetMethodIxExceptionTableLength, method->info->handler_count)
METHOD_QUERY(jint, JVM_GetMethodIxExceptionsCount,
             declared_exceptions(method).length ? read_u16(declared_exceptions(method).data) : 0)
METHOD_QUERY(const char *, JVM_GetMethodIxNameUTF, method->name->text)
METHOD_QUERY(const char *, JVM_GetMethodIxSignatureUTF, method->descriptor->text)
METHOD_QUERY(jboolean, JVM_IsConstructorIx, method->name == SYMBOL("<init>"))

// A class's methods are those of its file and no others.
JVM_EXPORT jboolean JVM_IsVMGeneratedMethodIx(UNUSED JNIEnv *env, UNUSED jclass klass, UNUSED jint index) {
    return JNI_FALSE;
}

JVM_EXPORT void JVM_GetMethodIxByteCode(JNIEnv *env, jclass klass, jint index, unsigned char *code) {
    const MethodInfo *info = method_at(env, klass, index)->info;
    if (info->code) memcpy(code, info->code, info->code_length);
}

JVM_EXPORT void JVM_GetMethodIxExceptionIndexes(JNIEnv *env, jclass klass, jint index, unsigned short *indexes) {
    Attribute attribute = declared_exceptions(method_at(env, klass, index));
    for (size_t at = 2; at < attribute.length; at += 2) *indexes++ = read_u16(attribute.data + at);
}

typedef struct WideExceptionHandler {
    jint start, end, handler, catch_type;
} WideExceptionHandler;

JVM_EXPORT void JVM_GetMethodIxExceptionTableEntry(JNIEnv *env, jclass klass, jint index, jint row,
                                                   WideExceptionHandler *entry) {
    ExceptionHandler handler = method_at(env, klass, index)->info->handlers[row];
    *entry = (WideExceptionHandler){handler.start, handler.end, handler.handler, handler.catch_type};
}

// libverify has checked the entry's tag by the time it asks.
#define CONSTANT_QUERY(name, symbol)                                                                                   \
    JVM_EXPORT const char *name(JNIEnv *env, jclass klass, jint index) {                                               \
        const ClassFile *file = file_of(env, klass);                                                                   \
        return (symbol)->text;                                                                                         \
    }

CONSTANT_QUERY(JVM_GetCPClassNameUTF, constant_symbol(file, index))
CONSTANT_QUERY(JVM_GetCPFieldClassNameUTF, constant_symbol(file, file->constants[index].member.owner))
CONSTANT_QUERY(JVM_GetCPFieldSignatureUTF, constant_member_descriptor(file, index))
CONSTANT_QUERY(JVM_GetCPMethodClassNameUTF, constant_symbol(file, file->constants[index].member.owner))
CONSTANT_QUERY(JVM_GetCPMethodNameUTF, constant_member_name(file, index))
CONSTANT_QUERY(JVM_GetCPMethodSignatureUTF, constant_member_descriptor(file, index))

// These two give -1 unless `holder` itself declares the member.
JVM_EXPORT jint JVM_GetCPFieldModifiers(JNIEnv *env, jclass klass, jint index, jclass holder) {
    const ClassFile *file = file_of(env, klass);
    const Field *field = class_declared_field(class_of(env, holder), constant_member_name(file, index),
                                              constant_member_descriptor(file, index));
    return field ? field_modifiers(field) : -1;
}

JVM_EXPORT jint JVM_GetCPMethodModifiers(JNIEnv *env, jclass klass, jint index, jclass holder) {
    const ClassFile *file = file_of(env, klass);
    const Method *method = class_declared_method(class_of(env, holder), constant_member_name(file, index),
                                                 constant_member_descriptor(file, index));
    return method ? method_modifiers(method) : -1;
}
