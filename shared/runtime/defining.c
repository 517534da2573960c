// Deriving a class from its bytes (JVMS 5.3.5). The first classes are defined before there is a Thread.
#include "runtime/loading.h"

#include "base/activity.h"
#include "base/options.h"
#include "method_area/class_build.h"
#include "method_area/code.h"
#include "runtime/access.h"
#include "runtime/allocate.h"
#include "runtime/class_mirror.h"
#include "runtime/class_table.h"
#include "runtime/exception.h"
#include "runtime/known.h"
#include "runtime/upcalls.h"
#include "runtime/whereabouts.h"
#include <string.h>

// Without -XX:MaxMetaspaceSize: well short of what would fill a section, which stops the process.
#define DEFAULT_METASPACE_MAX (448 * MIB)

#define CHANGE_ERROR "java/lang/IncompatibleClassChangeError"

// A class whose supertypes this thread is loading.
typedef struct Derivation {
    const struct Derivation *outer;
    const Loader *loader;
    const Symbol *name;
} Derivation;

Arena layer_class_files = {.source = 1 + SECTION_CONSTANT};

static _Thread_local const Derivation *innermost_derivation;

static COLD void reject(Thread *t, const char *error_class, const char *message) {
    if (!t) fatal("%s: %s", error_class, message);
    exception_throw(t, error_class, "%s", message);
}

static bool has_room(size_t size) {
    size_t limit = options.metaspace_max ? MIN(options.metaspace_max, DEFAULT_METASPACE_MAX) : DEFAULT_METASPACE_MAX;
    return sections_private_bytes() + size <= limit + code_data_bytes();
}

// The JDK's own classes are exempt: there are only so many, and throwing and reporting the error needs some.
static bool check_room(Thread *t, const ClassDefinition *definition) {
    if (definition->from_boot_path) return true;
    collect_if_metadata_has_grown(t);
    if (has_room(definition->bytes.length)) return true;
    collect_everything(t);
    if (has_room(definition->bytes.length)) return true;
    throw_out_of_memory(t, "Metaspace");
    return false;
}

static const ClassFile *parse(Thread *t, const ClassDefinition *definition) {
    Loader *loader = definition->loader;
    Bytes bytes = definition->bytes;
    if (!definition->in_image || options.building_layer)
        bytes.data =
            arena_copy(options.building_layer ? &layer_class_files : &loader->constant, bytes.data, bytes.length);
    ParseOptions how = {.expected_name = definition->name ? definition->name->text : NULL,
                        .trusted = definition->trusted || loader->kind <= LOADER_PLATFORM,
                        .skip_name_checks = definition->in_image,
                        .preview_enabled = options.enable_preview};
    ClassError error;
    const ClassFile *file = classfile_parse(&loader->constant, bytes, &how, &error);
    if (!file) reject(t, error.error_class, error.message);
    return file;
}

static bool check_name(Thread *t, const ClassParts *parts) {
    SCRATCH_ARENA(scratch);
    const Symbol *name = parts->name;
    if (!parts->hidden && name != parts->file->name) {
        reject(t, "java/lang/NoClassDefFoundError",
               arena_format(&scratch, "%s (wrong name: %s)", name->text, parts->file->name->text));
        return false;
    }
    if (parts->loader->kind <= LOADER_PLATFORM || strncmp(name->text, "java/", strlen("java/")) != 0) return true;
    exception_throw(t, "java/lang/SecurityException",
                    "Class loader (instance of): %s tried to load prohibited package name: %.*s",
                    loader_external_name(&scratch, parts->loader), (int)package_name_length(name),
                    name_with_dots(&scratch, name->text));
    return false;
}

static bool load_interfaces(Thread *t, ClassParts *parts) {
    const ClassFile *file = parts->file;
    parts->interfaces = ARENA_ARRAY(&parts->loader->constant, Class *, file->interface_count);
    for (uint32_t i = 0; i < file->interface_count; i++) {
        Class *interface = class_load(t, parts->loader, constant_symbol(file, file->interfaces[i]));
        if (!interface) return false;
        parts->interfaces[i] = interface;
        if (class_is_interface(interface)) continue;
        SCRATCH_ARENA(scratch);
        reject(t, CHANGE_ERROR,
               arena_format(&scratch, "class %s can not implement %s, because it is not an interface (%s)",
                            name_with_dots(&scratch, parts->name->text), class_external_name(&scratch, interface),
                            class_whereabouts(&scratch, interface)));
        return false;
    }
    return true;
}

static bool load_superclass(Thread *t, ClassParts *parts) {
    if (!parts->file->super_name) return true;
    parts->super = class_load(t, parts->loader, parts->file->super_name);
    if (!parts->super) return false;
    if (!class_is_interface(parts->super)) return true;
    SCRATCH_ARENA(scratch);
    reject(t, CHANGE_ERROR,
           arena_format(&scratch, "class %s has interface %s as super class",
                        name_with_dots(&scratch, parts->name->text), class_external_name(&scratch, parts->super)));
    return false;
}

static bool load_supertypes(Thread *t, ClassParts *parts) {
    Derivation derivation = {innermost_derivation, parts->loader, parts->hidden ? NULL : parts->name};
    for (const Derivation *outer = derivation.outer; outer; outer = outer->outer) {
        if (outer->loader != parts->loader || outer->name != parts->name || parts->hidden) continue;
        reject(t, "java/lang/ClassCircularityError", parts->name->text);
        return false;
    }
    innermost_derivation = &derivation;
    bool loaded = load_interfaces(t, parts) && load_superclass(t, parts);
    innermost_derivation = derivation.outer;
    return loaded;
}

static COLD void reject_final_override(Thread *t, const Class *klass, const Method *method) {
    SCRATCH_ARENA(scratch);
    reject(t, CHANGE_ERROR,
           arena_format(&scratch, "class %s overrides final method %s.%s%s", class_external_name(&scratch, klass),
                        class_external_name(&scratch, method->holder), method->name->text, method->descriptor->text));
}

// What the built-in loaders take from the JDK's image is as trustworthy as what the boot loader does.
static bool needs_verification(const Class *klass) {
    if (options.verify == VERIFY_NONE || klass->generated_for || klass->is_magic_accessor) return false;
    if (options.verify == VERIFY_ALL || klass->loader->kind == LOADER_CUSTOM) return true;
    bool from_image = klass->source && !strncmp(klass->source->text, "jrt:/", strlen("jrt:/"));
    return klass->loader->kind != LOADER_BOOT && !from_image;
}

static Ref value_or_null(const Ref *handle) { return handle ? *handle : 0; }

static Class *build_and_publish(Thread *t, const ClassDefinition *definition, const ClassParts *parts) {
    const Method *overridden_final;
    Class *klass = class_build(parts, &overridden_final);
    klass->source = definition->source;
    klass->generated_for = definition->generated_for;
    klass->nest_host = definition->nest_host;
    if (!klass->nest_host &&
        (klass->hidden || !attribute_find(klass->file, klass->file->attributes, SYMBOL("NestHost")).data))
        klass->nest_host = klass;
    klass->verified = !needs_verification(klass);
    if (!definition->in_image && t && !access_check_supertypes(t, klass)) return NULL;
    if (overridden_final) {
        reject_final_override(t, klass, overridden_final);
        return NULL;
    }
    if (!mirror_create(klass, value_or_null(definition->protection_domain), value_or_null(definition->class_data))) {
        if (!t) fatal("no room in the heap for the class %s", klass->name->text);
        throw_out_of_memory(t, "Java heap space");
        return NULL;
    }
    return class_table_add_defined(t, klass, definition->from_boot_path);
}

static bool has_supertypes(const Class *klass, const ClassParts *parts) {
    for (uint32_t i = 0; i < klass->interface_count; i++) {
        if (klass->interfaces[i] != parts->interfaces[i]) return false;
    }
    return klass->super == parts->super;
}

// With other supertypes than the builder gave it, only the parsed file is of use.
static Class *define_from_slot(Thread *t, const ClassDefinition *definition, Class *cached) {
    ClassParts parts = {.file = cached->file, .name = cached->name, .loader = cached->loader};
    if (!load_supertypes(t, &parts)) return NULL;
    if (!has_supertypes(cached, &parts)) return build_and_publish(t, definition, &parts);
    if (definition->source && cached->source != definition->source && class_state(cached) == CLASS_CACHED)
        cached->source = definition->source;
    return class_table_add_from_slot(t, cached, value_or_null(definition->protection_domain)) ? cached : NULL;
}

// Lets a layer serve the definition if it has a class of that name. Returns whether that has settled the matter.
static bool offer_to_layer(Thread *t, ClassDefinition *definition, const Symbol *name, Class **result) {
    if (definition->hidden) return false;
    if (definition->loader->kind == LOADER_CUSTOM) {
        Class *cached = layer_find_slot_class(definition, name);
        if (cached) *result = define_from_slot(t, definition, cached);
        return cached != NULL;
    }
    Class *cached = table_get(&definition->loader->classes, name);
    if (!cached || class_state(cached) != CLASS_CACHED) return false;
    Ref pending = t ? t->exception : 0;
    *result = layer_define_class(t, cached, definition);
    return *result || (t && t->exception != pending);
}

static bool may_be_transformed(const Thread *t, const ClassDefinition *definition) {
    return t && t->object && !t->exception && !definition->hidden && !definition->generated_for &&
           !known_class_is_loading();
}

Class *class_define(Thread *t, const ClassDefinition *given) {
    ACTIVITY_SCOPE(ACTIVITY_LOADING);
    ClassDefinition copy = *given, *definition = &copy;  // A slot may take the place of its loader.
    SCRATCH_ARENA(scratch);
    if (UNLIKELY(options.java_agents.count) && may_be_transformed(t, definition))
        instrumentation_transform(t, &scratch, definition);
    Class *claimed = NULL;
    if (definition->name && offer_to_layer(t, definition, definition->name, &claimed)) return claimed;
    if (!check_room(t, definition)) return NULL;
    const ClassFile *file = parse(t, definition);
    if (!file) return NULL;
    if (!definition->name && offer_to_layer(t, definition, file->name, &claimed)) return claimed;
    ClassParts parts = {.file = file,
                        .name = definition->name ? definition->name : file->name,
                        .loader = definition->loader,
                        .hidden = definition->hidden};
    return check_name(t, &parts) && load_supertypes(t, &parts) ? build_and_publish(t, definition, &parts) : NULL;
}
