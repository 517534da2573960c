// Finding the C function behind a native method.
#pragma once

#include "runtime/thread.h"

// NativeBinding.kind, which is set before the function and never changes after that.
typedef enum NativeKind { NATIVE_UNBOUND, NATIVE_VM, NATIVE_JNI } NativeKind;

// Binds `method` and returns its function, or returns NULL with UnsatisfiedLinkError pending. May collect.
void *native_bind(Thread *t, Method *method);

// RegisterNatives for one method; NULL unbinds it. Has no effect on a method that the VM itself implements.
void native_register(Method *method, void *function);
