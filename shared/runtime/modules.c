#include "runtime/modules.h"

#include "base/lock.h"
#include "base/options.h"
#include "runtime/class_mirror.h"
#include "runtime/exception.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include <string.h>

static LAYERED Module *java_base;
static LAYERED bool has_classes_before_modules;  // The boot loader, and not only those of java.base.
static Lock lock = LOCK_INITIALIZER;

Module *module_java_base(void) { return LOAD_ACQUIRE(&java_base); }

static Narrow *module_place(Ref object) { return &FIELD(Narrow, object, KNOWN_OFFSET("java/lang/Module", "vmmodule")); }

Module *module_of(Ref object) {
    Module *module = widen(LOAD_ACQUIRE(module_place(object)));
    if (module || FIELD(Ref, object, KNOWN_OFFSET("java/lang/Module", "name"))) return module;
    return &loader_of(FIELD(Ref, object, KNOWN_OFFSET("java/lang/Module", "loader")))->unnamed;
}

Ref module_object(const Module *module) {
    if (module->object) return *module->object;
    Ref loader = *module->loader->object;
    return loader ? FIELD(Ref, loader, KNOWN_OFFSET("java/lang/ClassLoader", "unnamedModule")) : 0;
}

// For classes that the boot loader defined before Java code made their module's object.
static void bind_mirrors_of(const Module *module) {
    for (const Class *klass = LOAD_ACQUIRE(&module->loader->defined); klass; klass = klass->next_in_loader) {
        if (class_is_array(klass) || class_module(klass) != module) continue;
        mirror_bind(klass, 0);
        if (!klass->package->source) klass->package->source = klass->source;
    }
}

static bool is_java_base(const ModuleDefinition *definition) { return definition->name == SYMBOL("java.base"); }

// Why `definition` cannot join its loader, or NULL.
static const char *find_conflict(Arena *arena, const ModuleDefinition *definition) {
    const char *name = definition->name->text;
    if (table_get(&definition->loader->modules, definition->name))
        return arena_format(arena, "Module %s is already defined", name);
    for (size_t i = 0; i < definition->package_count && !is_java_base(definition); i++) {
        const Package *package = table_get(&definition->loader->packages, definition->packages[i]);
        if (package && package->module)
            return arena_format(
                arena, "Package %s for module %s is already in another module, %s, defined to the class loader",
                package->name->text, name, package->module->name->text);
        if (package && package->source)
            return arena_format(arena,
                                "Package %s for module %s is already in the unnamed module defined to the class loader",
                                package->name->text, name);
    }
    return NULL;
}

static Module *add_module(const ModuleDefinition *definition) {
    Loader *loader = definition->loader;
    Module *module = ARENA_NEW(&loader->state, Module);
    *module = (Module){.name = definition->name,
                       .version = definition->version,
                       .location = definition->location,
                       .loader = loader,
                       .object = loader_root_new(loader, definition->object),
                       .is_open = definition->is_open};
    table_put(&loader->modules, &loader->state, module->name, module);
    for (size_t i = 0; i < definition->package_count; i++)
        STORE_RELEASE(&loader_package(loader, definition->packages[i])->module, module);
    return module;
}

bool module_define(Thread *t, const ModuleDefinition *definition) {
    SCRATCH_ARENA(scratch);
    lock_acquire(&lock);
    const char *conflict = find_conflict(&scratch, definition);
    Module *module = conflict ? NULL : add_module(definition);
    pthread_mutex_unlock(&lock);
    if (!module) {
        exception_throw(t, is_java_base(definition) ? "java/lang/InternalError" : "java/lang/IllegalStateException",
                        "%s", conflict);
        return false;
    }
    STORE_RELEASE(module_place(definition->object), narrow(module));
    if (is_java_base(definition)) STORE_RELEASE(&java_base, module);
    if (is_java_base(definition) || (has_classes_before_modules && module->loader->kind == LOADER_BOOT))
        bind_mirrors_of(module);
    return true;
}

Module *module_define_without_object(const ModuleDefinition *definition) {
    Module *module = add_module(definition);
    if (is_java_base(definition)) java_base = module;
    return module;
}

void module_set_boot_unnamed(Ref object) {
    Loader *boot = loader_builtin(LOADER_BOOT);
    boot->unnamed.object = loader_root_new(boot, object);
    if (options.boot_class_path && java_base) bind_mirrors_of(&boot->unnamed);
}

static void add_to_set(Table *set, Loader *owner, const Module *module) {
    if (module->loader->kind == LOADER_CUSTOM) STORE_RELEASE(&module->loader->is_settled, true);
    LOCK_SCOPE(&lock);
    table_put(set, &owner->state, module, module);
}

void module_add_reads(Module *from, Module *to) {
    if (!to) {
        from->reads_all_unnamed = true;
    } else if (!module_reads(from, to)) {
        add_to_set(&from->reads, from->loader, to);
    }
}

void package_export(Package *package, Module *to) {
    if (!to) {
        package->exported_to_all = true;
    } else if (!package_is_exported(package, to)) {
        add_to_set(&package->exported_to, package->loader, to);
    }
}

void package_export_to_unnamed(Package *package) { package->exported_to_unnamed = true; }

bool module_reads(const Module *from, const Module *to) {
    if (from == to || !from->name || to == java_base) return true;
    return (!to->name && from->reads_all_unnamed) || table_get(&from->reads, to);
}

bool package_is_exported(const Package *package, const Module *to) {
    const Module *owner = package_module(package);
    if (package->exported_to_all || owner == to || !owner->name || owner->is_open) return true;
    return (!to->name && package->exported_to_unnamed) || table_get(&package->exported_to, to);
}

static bool is_located_at(const Module *module, const char *prefix) {
    return module->location && !strncmp(module->location->text, prefix, strlen(prefix));
}

const Symbol *module_shown_version(const Module *module) {
    LoaderKind kind = module->loader->kind;
    if (kind <= LOADER_PLATFORM && is_located_at(module, "jrt:/java.")) return NULL;
    if (kind != LOADER_CUSTOM && is_located_at(module, "jrt:/jdk.") && module->version == java_base->version)
        return NULL;
    return module->version;
}

void modules_reset(void) {
    for (LoaderKind kind = LOADER_BOOT; kind < LOADER_CUSTOM; kind++) {
        Loader *loader = loader_builtin(kind);
        TABLE_EACH (entry, &loader->packages) {
            Package *package = widen(entry->value);
            // With a source, a package would count as being in the unnamed module already.
            const Symbol *source = package->module == java_base ? package->source : NULL;
            *package = (Package){.name = package->name, .loader = loader, .source = source};
        }
        loader->modules = (Table){0};
    }
    java_base = NULL;
    has_classes_before_modules = true;
}
