// The JNI function table. Each group of functions has a file, which puts them in the table.
#pragma once

#include "jni/jni_support.h"

typedef struct JNINativeInterface_ JniFunctions;

// Filled in by jni_start.
extern JniFunctions jni_functions;

void jni_add_reference_functions(JniFunctions *table);
void jni_add_class_functions(JniFunctions *table);
void jni_add_exception_functions(JniFunctions *table);
void jni_add_call_functions(JniFunctions *table);
void jni_add_field_functions(JniFunctions *table);
void jni_add_string_functions(JniFunctions *table);
void jni_add_array_functions(JniFunctions *table);
void jni_add_invocation_functions(JniFunctions *table);

// X(Name, C type, BasicType, member of Value), as the names of JNI's typed functions have them.
#define JNI_EACH_PRIMITIVE(X)                                                                                          \
    X(Boolean, jboolean, TYPE_BOOLEAN, i)                                                                              \
    X(Byte, jbyte, TYPE_BYTE, i)                                                                                       \
    X(Char, jchar, TYPE_CHAR, i)                                                                                       \
    X(Short, jshort, TYPE_SHORT, i)                                                                                    \
    X(Int, jint, TYPE_INT, i)                                                                                          \
    X(Long, jlong, TYPE_LONG, j)                                                                                       \
    X(Float, jfloat, TYPE_FLOAT, f)                                                                                    \
    X(Double, jdouble, TYPE_DOUBLE, d)

// The symbol for a name that native code gives, or NULL if there is none and so nothing has that name.
const Symbol *jni_find_symbol(const char *text);

typedef struct ExceptionAside {
    Thread *thread;
    Handle exception;
} ExceptionAside;

static inline ExceptionAside exception_set_aside(Thread *t) {
    Handle exception = handle_new(t, t->exception);
    t->exception = 0;
    return (ExceptionAside){t, exception};
}

static inline void exception_bring_back(const ExceptionAside *aside) {
    if (!aside->thread->exception) aside->thread->exception = *aside->exception;
    aside->thread->handle_top = aside->exception;
}

// Libraries call JNI with an exception pending, although the specification forbids it, and the rest of the VM takes a
// pending exception for a failure. This hides it until the end of the block, unless a new one has come by then.
// It is a handle scope too.
#define EXCEPTION_ASIDE(t)                                                                                             \
    ExceptionAside exception_aside __attribute__((cleanup(exception_bring_back), unused)) = exception_set_aside(t)
