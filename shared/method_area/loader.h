// A class loader as the VM holds it: its classes, packages, modules, roots and the arenas that they all live in.
#pragma once

#include "base/table.h"
#include "method_area/class.h"

typedef enum LoaderKind { LOADER_BOOT, LOADER_PLATFORM, LOADER_APP, LOADER_CUSTOM } LoaderKind;

typedef struct Admission Admission;
typedef struct Module Module;
typedef struct RootBlock RootBlock;
typedef struct LoaderSlot LoaderSlot;

// What tells a custom loader from the others in every run of a program. `key` is 0 for one that nothing does.
typedef struct LoaderIdentity {
    uint64_t type;     // A hash of the name of its class.
    uint64_t key;      // Of that, and of the name and source of the first class that it defined.
    uint32_t ordinal;  // Among those with the same key.
    uint64_t id;       // Names it in hints. A slot keeps it when a loader with another key binds it.
} LoaderIdentity;

// A run-time package (JVMS 5.3). It can exist before its module does.
struct Package {
    const Symbol *name;  // With slashes; empty for the unnamed package.
    Loader *loader;
    Module *module;  // NULL while it belongs to the loader's unnamed module.
    Table exported_to;
    bool exported_to_all, exported_to_unnamed;
    const Symbol *source;  // Of the first class that was defined in it ("" if unknown); NULL while it has none.
};

// A run-time module (JVMS 5.3.6). runtime/modules.h defines and changes them.
struct Module {
    const Symbol *name;                // NULL for a loader's unnamed module.
    const Symbol *version, *location;  // Or NULL.
    Loader *loader;
    Handle object;  // NULL for an unnamed module, but for the boot loader's once Java code has made it.
    Table reads;
    bool is_open, reads_all_unnamed;
};

struct Loader {
    LoaderKind kind;
    Handle object;  // Holds null for the boot loader, and for the other built-in ones until Java code has made them.
    Table classes;  // Name to Class: those that it defined or initiated. One that is CLASS_CACHED counts as absent.
    Table packages;
    Class *defined;  // Linked by next_in_loader, newest first.
    RootBlock *roots;
    Arena guards, state, constant, code;
    Loader *next;
    Module unnamed;
    Table modules;       // Name to Module.
    Table failures;      // To a root with the error: from a place in a `resolved` array, or from a CLASS_FAILED class.
    Table admissions;    // From a restricted class to the domains that may use it; see runtime/package_access.h.
    Ref object_root;     // Where `object` points.
    Table dependencies;  // The set of loaders that it keeps alive.
    bool has_marked_instance;  // While the heap is being marked.
    bool is_dead;              // While it is being unloaded.

    // Until a custom loader is settled, by its first definition at the latest, a layer's slot may take its place.
    bool is_settled;
    Loader *successor;  // That slot, or NULL.
    LoaderSlot *slot;   // If it is one itself; see method_area/loader_slot.h.
    LoaderIdentity identity;
};

// For whoever has kept `loader` across a call of Java code: what its ClassLoader object stands for now.
static inline Loader *loader_current(Loader *loader) {
    Loader *successor = LOAD_ACQUIRE(&loader->successor);
    return successor ? successor : loader;
}

static inline Module *package_module(const Package *package) {
    Module *named = LOAD_ACQUIRE(&package->module);
    return named ? named : &package->loader->unnamed;
}
static inline Module *class_module(const Class *klass) { return package_module(klass->package); }

// Makes the built-in loaders, unless a layer has brought them.
void loaders_start(void);

// Makes a custom loader for the ClassLoader `object`. Any thread; never collects.
Loader *loader_new(Ref object);

// The three built-in loaders exist from the start, so that a layer can hold their classes.
Loader *loader_builtin(LoaderKind kind);

// All loaders, linked by `next`.
Loader *loaders_first(void);

// A new root that holds `value` for as long as `loader` lives. Any thread; never collects.
Handle loader_root_new(Loader *loader, Ref value);

// Keeps `other` from being unloaded before `loader` is, whose metadata or code is about to name one of its classes.
// Any running thread; never collects.
void loader_depend_on(Loader *loader, Loader *other);

// Frees the dead loaders with all their metadata. Inside a safepoint operation only.
void loaders_free_dead(void);

// Visits `object` and the other roots of `loader`. Those in a layer are skipped: they hold pinned objects, and nothing
// but null may be stored in them. A bound slot's are the exception, since a job makes its mirrors.
void loader_visit_roots(Loader *loader, void (*visit)(Ref *place, void *context), void *context);

// Finds or adds a package. Any thread; never collects.
Package *loader_package(Loader *loader, const Symbol *name);

// The package in which `loader` would define a class called `class_name`, likewise.
Package *loader_package_of(Loader *loader, const Symbol *class_name);

// Adds `klass` to what its loader has defined. Any thread; never collects.
void loader_add_defined(Class *klass);

// How much of `class_name` is the name of its package.
size_t package_name_length(const Symbol *class_name);
