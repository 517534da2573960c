// A class loader as the VM holds it: its classes, packages, modules, roots and the arenas that they all live in.
#pragma once

#include "base/table.h"
#include "method_area/class.h"

typedef enum LoaderKind { LOADER_BOOT, LOADER_PLATFORM, LOADER_APP, LOADER_CUSTOM } LoaderKind;

typedef struct Module Module;
typedef struct RootBlock RootBlock;

// A run-time package (JVMS 5.3). It can exist before its module does.
struct Package {
    const Symbol *name;  // With slashes; empty for the unnamed package.
    Loader *loader;
    Module *module;  // NULL while it belongs to the loader's unnamed module.
    Table exported_to;
    bool exported_to_all, exported_to_unnamed;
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
};

// The three built-in loaders exist from the start, so that a layer can hold their classes.
Loader *loader_builtin(LoaderKind kind);

// All loaders, linked by `next`.
Loader *loaders_first(void);

// A new root that holds `value` for as long as `loader` lives. Any thread; never collects.
Handle loader_root_new(Loader *loader, Ref value);

// Visits the roots of `loader`. Those in a layer are skipped while they hold what the layer gave them.
void loader_visit_roots(Loader *loader, void (*visit)(Ref *place, void *context), void *context);

// Finds or adds a package. Any thread; never collects.
Package *loader_package(Loader *loader, const Symbol *name);
