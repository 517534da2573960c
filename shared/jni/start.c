#include "jni/start.h"

#include "jni/functions.h"

JniFunctions jni_functions;

void jni_start(void) {
    jni_add_reference_functions(&jni_functions);
    jni_add_class_functions(&jni_functions);
    jni_add_exception_functions(&jni_functions);
    jni_add_call_functions(&jni_functions);
    jni_add_field_functions(&jni_functions);
    jni_add_string_functions(&jni_functions);
    jni_add_array_functions(&jni_functions);
    jni_add_invocation_functions(&jni_functions);
    jni_load_jdk_library("libjava.so");
}

JNIEnv *jni_env(Thread *t) {
    t->jni_functions = &jni_functions;
    return env_of_thread(t);
}
