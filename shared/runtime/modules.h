// The module system as the VM enforces it. Java code decides what is allowed, and tells the VM through these.
#pragma once

#include "method_area/loader.h"
#include "runtime/thread.h"

// NULL until Java code has defined it.
Module *module_java_base(void);

// The Module of a java.lang.Module; NULL for a named one that is not defined. Never collects.
Module *module_of(Ref object);

// The java.lang.Module, or 0 if there is none yet. Never collects.
Ref module_object(const Module *module);

typedef struct ModuleDefinition {
    Ref object;
    Loader *loader;
    const Symbol *name, *version, *location;  // The last two may be NULL.
    bool is_open;
    const Symbol *const *packages;  // With slashes.
    size_t package_count;
} ModuleDefinition;

// Defining java.base gives its Module to the mirrors of all its classes that exist by then, cached ones included.
// Returns false with an exception pending, and collects only then.
bool module_define(Thread *t, const ModuleDefinition *definition);

// None of the following collects.
void module_set_boot_unnamed(Ref object);
void module_add_reads(Module *from, Module *to);    // A NULL `to` means all unnamed modules.
void package_export(Package *package, Module *to);  // A NULL `to` means all modules.
void package_export_to_unnamed(Package *package);

bool module_reads(const Module *from, const Module *to);
bool package_is_exported(const Package *package, const Module *to);

// "17.0.2", or NULL where messages leave the version out, as they do for the JDK's own modules.
const Symbol *module_shown_version(const Module *module);

// For the builder: defines a module that has no Java object, and no packages yet; and forgets all such modules again.
// Their packages and classes stay, for a job to define the modules afresh.
Module *module_define_without_object(const ModuleDefinition *definition);
void modules_reset(void);
