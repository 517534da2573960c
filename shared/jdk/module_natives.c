// What java.lang.Module and jdk.internal.loader.BootLoader tell the VM and ask it.
#include "base/vector.h"
#include "jni/jni_support.h"
#include "runtime/allocate.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "runtime/modules.h"
#include "runtime/reflection.h"
#include <string.h>

#define ARGUMENT_ERROR "java/lang/IllegalArgumentException"

static const Symbol *symbol_or_null(Ref string) { return string ? string_to_symbol(string) : NULL; }

static bool is_reserved_package(const Symbol *name) {
    size_t length = strlen("java");
    return !strncmp(name->text, "java", length) && (name->length == length || name->text[length] == '/');
}

static bool read_packages(Thread *t, Arena *arena, Ref names, ModuleDefinition *definition) {
    int32_t count = names ? array_length(names) : 0;
    const Symbol **packages = ARENA_ARRAY(arena, const Symbol *, count + 1);
    for (int32_t i = 0; i < count; i++) {
        Ref name = ARRAY_DATA(Ref, names)[i];
        packages[i] = object_is_instance(name, KNOWN_CLASS("java/lang/String")) ? string_to_internal_name(name) : NULL;
        if (!packages[i]) return reflect_reject(t, "Bad package name");
        if (definition->loader->kind <= LOADER_PLATFORM || !is_reserved_package(packages[i])) continue;
        exception_throw(t, ARGUMENT_ERROR, "Class loader (instance of): %s tried to define prohibited package name: %s",
                        class_external_name(arena, object_class(*definition->loader->object)),
                        name_with_dots(arena, packages[i]->text));
        return false;
    }
    definition->packages = packages;
    definition->package_count = (size_t)count;
    return true;
}

JVM_EXPORT void JVM_DefineModule(JNIEnv *env, jobject module, jboolean is_open, jstring version, jstring location,
                                 jobjectArray packages) {
    VM_ENTRY(env);
    if (!jni_require_object(t, module)) return;
    Ref object = jni_ref(module);
    ModuleDefinition definition = {
        .object = object,
        .loader = loader_of(FIELD(Ref, object, KNOWN_OFFSET("java/lang/Module", "loader"))),
        .name = symbol_or_null(FIELD(Ref, object, KNOWN_OFFSET("java/lang/Module", "name"))),
        .version = symbol_or_null(jni_ref(version)),
        .location = symbol_or_null(jni_ref(location)),
        .is_open = is_open,
    };
    SCRATCH_ARENA(scratch);
    if (!definition.name) {
        reflect_reject(t, "Module name cannot be null");
    } else if (read_packages(t, &scratch, jni_ref(packages), &definition)) {
        module_define(t, &definition);
    }
}

JVM_EXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv *env, jobject module) {
    VM_ENTRY(env);
    if (jni_require_object(t, module)) module_set_boot_unnamed(jni_ref(module));
}

// NULL with an exception pending if `object` is null or is not defined.
static Module *defined_module(Thread *t, jobject object) {
    if (!jni_require_object(t, object)) return NULL;
    Module *module = module_of(jni_ref(object));
    if (!module) reflect_reject(t, "module is invalid");
    return module;
}

JVM_EXPORT void JVM_AddReadsModule(JNIEnv *env, jobject from_object, jobject to_object) {
    VM_ENTRY(env);
    Module *from = defined_module(t, from_object);
    Module *to = from && jni_ref(to_object) ? defined_module(t, to_object) : NULL;
    if (!t->exception) module_add_reads(from, to);
}

// NULL if the module exports everything anyway, or with an exception pending.
static Package *package_to_export(Thread *t, jobject module_object, jstring name_string) {
    const Module *module = defined_module(t, module_object);
    if (!module || !jni_require_object(t, name_string) || !module->name || module->is_open) return NULL;
    const Symbol *name = string_to_internal_name(jni_ref(name_string));
    Package *package = name ? table_get(&module->loader->packages, name) : NULL;
    if (package && package->module == module) return package;
    exception_throw(t, ARGUMENT_ERROR, "Package %s not found in module %s", name ? name->text : "", module->name->text);
    return NULL;
}

JVM_EXPORT void JVM_AddModuleExports(JNIEnv *env, jobject from, jstring name, jobject to_object) {
    VM_ENTRY(env);
    Module *to = defined_module(t, to_object);
    Package *package = to ? package_to_export(t, from, name) : NULL;
    if (package) package_export(package, to);
}

JVM_EXPORT void JVM_AddModuleExportsToAll(JNIEnv *env, jobject from, jstring name) {
    VM_ENTRY(env);
    Package *package = package_to_export(t, from, name);
    if (package) package_export(package, NULL);
}

JVM_EXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv *env, jobject from, jstring name) {
    VM_ENTRY(env);
    Package *package = package_to_export(t, from, name);
    if (package) package_export_to_unnamed(package);
}

// Where the boot loader's classes of a package come from; null if it has defined none.
JVM_EXPORT jstring JVM_GetSystemPackage(JNIEnv *env, jstring name_string) {
    VM_ENTRY(env);
    const Symbol *name = symbol_or_null(jni_ref(name_string));
    const Package *package = name ? table_get(&loader_builtin(LOADER_BOOT)->packages, name) : NULL;
    if (!package || !package->source || !name->length) return NULL;
    const Symbol *location = package_module(package)->location;
    return jni_local(t, string_new(t, (location ? location : package->source)->text));
}

JVM_EXPORT jobjectArray JVM_GetSystemPackages(JNIEnv *env) {
    VM_ENTRY(env);
    SCRATCH_ARENA(scratch);
    VECTOR(const Symbol *) names = {0};
    Table packages = {LOAD_ACQUIRE(&loader_builtin(LOADER_BOOT)->packages.buckets)};  // The same even if it grows.
    TABLE_EACH (entry, &packages) {
        const Package *package = widen(entry->value);
        if (package->source && package->name->length) VECTOR_PUSH(&scratch, &names, package->name);
    }
    jobjectArray array = jni_local(t, array_new(t, KNOWN_CLASS("[Ljava/lang/String;"), (int32_t)names.count));
    for (uint32_t i = 0; array && i < names.count; i++) {
        Ref name = string_new(t, names.items[i]->text);
        if (!name) return NULL;
        array_store_ref(jni_ref(array), (int32_t)i, name);
    }
    return array;
}
