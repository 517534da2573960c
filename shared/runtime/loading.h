// Loading, defining, linking and initializing classes (JVMS 5.3 to 5.5). Unless it says otherwise, each returns NULL
// or false with an exception pending when it fails, and may collect.
#pragma once

#include "method_area/loader.h"
#include "runtime/thread.h"

// Makes the built-in loaders, the primitive classes and the first classes, unless a layer has brought them.
// Needs the heap; needs no thread.
void loading_start(void);

// The Loader of a ClassLoader object (the boot loader for null), made or bound on first use. Never collects.
Loader *loader_of(Ref object);

// The name, with slashes, of the class or package that `string` names with dots; NULL if it is too long for a symbol.
// Never collects.
const Symbol *string_to_internal_name(Ref string);

// The class that `name` (with slashes, or an array descriptor) means to `loader`; NoClassDefFoundError if none.
Class *class_load(Thread *t, Loader *loader, const Symbol *name);

// The same, but for a missing class it returns NULL with the loader's ClassNotFoundException or nothing pending.
// For the boot loader it collects only when it throws, or if the job has an agent.
Class *class_try_load(Thread *t, Loader *loader, const Symbol *name);

// The class of that name that `loader` has defined or initiated, or NULL. Loads nothing and never collects.
Class *class_find_loaded(Loader *loader, const Symbol *name);

// Never fails or collects. `component` is not void and has fewer than 255 dimensions.
Class *class_array_of(Class *component);

// The class of the field type that starts at `type` in a descriptor, primitives and void included.
Class *class_load_descriptor(Thread *t, Loader *loader, const char *type);

typedef struct ClassDefinition {
    Loader *loader;
    Bytes bytes;               // Outside the heap; copied.
    const Symbol *name;        // The name that it must have, or NULL.
    const Symbol *source;      // Or NULL.
    Handle protection_domain;  // Or NULL.
    bool hidden;
    bool trusted;          // Its hints count, whatever its loader.
    Class *nest_host;      // For a hidden nestmate.
    Class *generated_for;  // See Class. Such a class is not verified, and passes access checks as that class would.
    Handle class_data;     // Or NULL.
    bool from_boot_path;   // The boot loader found it by name, so another thread may define the same meanwhile.
    bool in_image;         // The bytes lie in the JDK's image: they are taken on trust, and a job does not copy them.
} ClassDefinition;

Class *class_define(Thread *t, const ClassDefinition *given);

// Verifies `klass` alone, whatever is known of it, and changes nothing about it.
MUST_CHECK bool class_verify(Thread *t, Class *klass);

// Verifies and prepares. A CLASS_CACHED class is loaded first, through its loader.
MUST_CHECK bool class_link(Thread *t, Class *klass);

// Tells compiled code that some class overrides `method`. Never fails.
void method_mark_overridden(Thread *t, Method *method);

// Links and initializes. Also true while the calling thread is the one that runs the initializer.
MUST_CHECK bool class_initialize_slow(Thread *t, Class *klass);
MUST_CHECK static inline bool class_initialize(Thread *t, Class *klass) {
    return LIKELY(class_is_initialized(klass)) || class_initialize_slow(t, klass);
}

// Makes sure that `klass`, which shared code names, is no longer CLASS_CACHED, by loading its name through its loader.
// If that gives another class, the result is true all the same, and the code has been invalidated.
MUST_CHECK bool class_demand(Thread *t, Class *klass);

// A class whose host is not valid is its own (JVMS 5.4.4). Never NULL, but a VirtualMachineError may be pending.
Class *class_nest_host(Thread *t, Class *klass);

// Gives the static fields that have a ConstantValue their values, which the builder does ahead of initialization.
// Returns false with an exception pending. May collect.
MUST_CHECK bool class_store_constants(Thread *t, const Class *klass);

// Where the builder keeps the bytes of class files. A warm job reads few of them, and should not have to map them
// along with the rest.
extern Arena layer_class_files;
