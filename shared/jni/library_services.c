// What the JDK's libraries ask of the VM without a JNIEnv: formatted output and locks.
#include "jni/jni_support.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

// Unlike vsnprintf, it returns -1 if the text does not fit.
JVM_EXPORT PRINTF_LIKE(3, 0) int jio_vsnprintf(char *text, size_t size, const char *format, va_list arguments) {
    if ((intptr_t)size <= 0) return -1;
    int length = vsnprintf(text, size, format, arguments);
    return (size_t)length < size ? length : -1;
}

JVM_EXPORT PRINTF_LIKE(3, 4) int jio_snprintf(char *text, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return length;
}

JVM_EXPORT PRINTF_LIKE(2, 0) int jio_vfprintf(FILE *stream, const char *format, va_list arguments) {
    return vfprintf(stream, format, arguments);
}

JVM_EXPORT PRINTF_LIKE(2, 3) int jio_fprintf(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vfprintf(stream, format, arguments);
    va_end(arguments);
    return length;
}

JVM_EXPORT void *JVM_RawMonitorCreate(void) {
    pthread_mutex_t *mutex = malloc(sizeof(pthread_mutex_t));
    if (mutex) pthread_mutex_init(mutex, NULL);
    return mutex;
}

JVM_EXPORT void JVM_RawMonitorDestroy(void *mutex) {
    pthread_mutex_destroy(mutex);
    free(mutex);
}

JVM_EXPORT jint JVM_RawMonitorEnter(void *mutex) { return pthread_mutex_lock(mutex); }
JVM_EXPORT void JVM_RawMonitorExit(void *mutex) { pthread_mutex_unlock(mutex); }
