// Checks that the boot heap holds nothing of the process that built it, and that the layer is sound.
// Each fault ends the build, by name.
#pragma once

#include "runtime/frame.h"

// Fails if this call, which is about to run, reads a property that jdk/boot_heap.def does not list.
void audit_call(const Thread *t, const MethodFrame *frame);

// Unbinds every native method, which also hides from the audit that it has been called.
void natives_unbind_all(void);

// Fails if a native method has been called that is not listed as pure.
void audit_natives(void);

// Fails on code for a job, and unless the frame walker would find each method's code from its first and last bytes.
void audit_code_index(void);

// Fails on a pinned thread, descriptor, direct buffer or random generator, and on an instance of a class that is not
// initialized.
void audit_pinned_objects(void);
