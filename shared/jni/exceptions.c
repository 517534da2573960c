// JNI's functions for exceptions.
#include "jni/functions.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/known.h"

#include <stdio.h>
#include <stdlib.h>

bool jni_require_object(Thread *t, jobject object) {
    if (jni_ref(object)) return true;
    throw_null_pointer(t);
    return false;
}

static jint throw_object(JNIEnv *env, jthrowable exception) {
    VM_ENTRY(env);
    t->exception = jni_ref(exception);
    return JNI_OK;
}

static Ref construct_exception(Thread *t, Class *klass, const char *message) {
    const Symbol *descriptor = message ? SYMBOL("(Ljava/lang/String;)V") : SYMBOL("()V");
    Method *constructor = class_declared_method(klass, SYMBOL("<init>"), descriptor);
    if (!constructor) {
        SCRATCH_ARENA(arena);
        exception_throw(t, "java/lang/NoSuchMethodError", "%s: method 'void <init>(%s)' not found",
                        class_external_name(&arena, klass), message ? "java.lang.String" : "");
        return 0;
    }
    Ref text = message ? string_new(t, message) : 0;
    return t->exception ? 0 : call_new(t, constructor, text);
}

static jint throw_new(JNIEnv *env, jclass klass, const char *message) {
    VM_ENTRY(env);
    t->exception = 0;
    Ref exception = construct_exception(t, jni_class(klass), message);
    if (exception) t->exception = exception;
    return JNI_OK;
}

static jthrowable exception_occurred(JNIEnv *env) {
    VM_ENTRY(env);
    return jni_local(t, t->exception);
}

// The collector may move the exception meanwhile, but cannot make it null.
static jboolean exception_check(JNIEnv *env) {
    return __atomic_load_n(&thread_of_env(env)->exception, __ATOMIC_RELAXED) != 0;
}

static void exception_clear(JNIEnv *env) {
    VM_ENTRY(env);
    t->exception = 0;
}

static void exception_describe(JNIEnv *env) {
    VM_ENTRY(env);
    Ref exception = exception_take(t);
    if (!exception || object_is_instance(exception, KNOWN_CLASS("java/lang/ThreadDeath"))) return;
    fputs("Exception ", stderr);
    if (t->object) {
        AUTO_FREE char *name = string_to_utf8(FIELD(Ref, t->object, KNOWN_OFFSET("java/lang/Thread", "name")));
        fprintf(stderr, "in thread \"%s\" ", name);
    }
    call_virtual(t, KNOWN_METHOD("java/lang/Throwable", "printStackTrace", "()V"), exception);
    t->exception = 0;
}

static void fatal_error(UNUSED JNIEnv *env, const char *message) {
    printf("FATAL ERROR in native method: %s\n", message);
    fflush(stdout);
    abort();
}

void jni_add_exception_functions(JniFunctions *table) {
    table->Throw = throw_object;
    table->ThrowNew = throw_new;
    table->ExceptionOccurred = exception_occurred;
    table->ExceptionCheck = exception_check;
    table->ExceptionClear = exception_clear;
    table->ExceptionDescribe = exception_describe;
    table->FatalError = fatal_error;
}
