// All that the runtime asks of the floors above it, which define these functions.
#pragma once

#include "method_area/loader.h"
#include "runtime/thread.h"

// interpreter: runs any method that has no machine code (native, abstract and linker methods too), as call_method does.
Value interpreter_call(Thread *t, Method *method, const Slot *arguments);

// compiler: runs `method` through its entry, as call_method does.
Value compiled_call(Thread *t, Method *method, const Slot *arguments);

// compiler: `method->overridden` has just been set, and it has dependents. Invalidates them, in every thread's frames
// too, before returning. May collect.
void compiler_method_overridden(Thread *t, Method *method);

// compiler: notes what code the calling thread is in, at a poll. May collect; never throws.
void compiler_take_sample(Thread *t);

// compiler: invalidates all shared code that holds a method of a class that is `mispredicted`. May collect.
void compiler_drop_mispredicted(Thread *t);

// compiler: inside a collection, drops what it keeps about the methods of loaders that are being unloaded.
void compiler_forget_dead_loaders(void);

// compiler: in the handler of a memory fault. If that is in compiled code, makes it go on after the access.
bool compiler_skip_access(void *signal_context);

// jni: binds a native method if need be and runs it, as call_method does; locks if it is synchronized.
Value native_call(Thread *t, Method *method, const Slot *arguments);

// jni: verifies a class file older than version 50 with the JDK's libverify. False with an exception pending.
MUST_CHECK bool native_verify_old_class(Thread *t, Class *klass);

// jdk: lets agents replace the bytes of a class that is about to be defined, with others in `arena`. May collect; never
// throws.
struct ClassDefinition;
void instrumentation_transform(Thread *t, Arena *arena, struct ClassDefinition *definition);

// layer: offered every load before `loader` is asked (before the boot loader searches, or loadClass is called), and
// every findLoadedClass that finds nothing. Returns a class that is now loaded, or NULL, with or without an exception
// pending. With nothing pending the load goes on as usual. May collect, but never does for the boot loader.
Class *layer_load_class(Thread *t, Loader *loader, const Symbol *name);

// layer: offered every definition of a class whose name is CLASS_CACHED in its loader's table. Returns `cached`, now
// loaded, if the definition is the predicted one. Otherwise it removes the name and returns NULL; unless an exception
// is pending, the definition then goes on as usual. May collect, but never does for the boot loader.
Class *layer_define_class(Thread *t, Class *cached, const struct ClassDefinition *definition);

// layer: offered every definition of a class that is not hidden in a custom loader, which this settles; it replaces
// `definition->loader` if a slot has taken that one's place. Returns the slot's class if that has the same bytes, else
// NULL. Never collects.
Class *layer_find_slot_class(struct ClassDefinition *definition, const Symbol *name);

// layer: claims a CLASS_CACHED class that the VM generated, for class_demand. False with an exception pending.
MUST_CHECK bool layer_claim_generated(Thread *t, Class *cached);

// diagnostics: an OutOfMemoryError is about to be thrown, and the first is to dump the heap. May collect.
void diagnostics_out_of_memory(Thread *t, const char *what);
