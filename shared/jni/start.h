// Starting the jni floor.
#pragma once

#include "runtime/thread.h"

// Loads libjava.so from options.jdk_home, or stops the process. Call once, before the first native method runs.
// Needs no thread and no heap.
void jni_start(void);

// The JNIEnv of `t`, with its function table in place. A native method's call does this by itself; only C code that
// hands a JNIEnv to a library outside any native method needs it.
struct JNINativeInterface_;
const struct JNINativeInterface_ **jni_env(Thread *t);

// The address of `name` in libjava.so or another library of the boot loader, or NULL. Any thread; never collects.
void *jni_boot_library_symbol(const char *name);

// Loads a library from the JDK's lib folder, such as "libverify.so", or stops the process. Any thread.
void *jni_load_jdk_library(const char *file_name);

// Whether a library from outside the JDK has been loaded. Any thread.
bool jni_has_loaded_foreign_library(void);
