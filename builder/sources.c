#include "builder/sources.h"

#include "builder/class_path.h"
#include "builder/slots.h"
#include "classfile/jimage.h"
#include "layer/contents.h"
#include "layer/layer.h"
#include "layer/source.h"
#include "runtime/class_table.h"
#include "runtime/exception.h"
#include "runtime/loading.h"
#include <string.h>

static Arena state = {.source = 1 + SECTION_STATE};
static Arena scratch;
static Table groups;   // From a Symbol that names each.
static Table loading;  // Names whose definitions are under way: a class may not be its own supertype.

void sources_refuse(const Symbol *name, const char *reason) {
    if (!table_get(&layer_contents.refused, name)) table_put(&layer_contents.refused, &state, name, symbol_of(reason));
}

static ClaimGroup *group_named(const Symbol *name, const ClaimGroup *model) {
    ClaimGroup *group = table_get(&groups, name);
    if (!group)
        table_put(&groups, &scratch, name, group = memcpy(guards_allocate(sizeof(*model)), model, sizeof(*model)));
    return group;
}

static Class *define(Thread *t, const ClassDefinition *definition, ClaimGroup *group) {
    if (table_get(&loading, definition->name)) return NULL;
    table_put(&loading, &scratch, definition->name, definition->name);
    Class *klass = class_define(t, definition);
    table_put(&loading, &scratch, definition->name, NULL);
    if (klass) klass->claim_group = group;
    return klass;
}

static Class *define_from_image(Thread *t, const Module *module, const Symbol *name) {
    SCRATCH_ARENA(arena);
    Bytes bytes = jimage_find(module->name->text, arena_format(&arena, "%s.class", name->text));
    if (!bytes.data) return NULL;
    ClassDefinition definition = {.loader = module->loader, .bytes = bytes, .name = name, .source = module->location};
    return define(t, &definition, group_named(module->location, &(ClaimGroup){.by_name = true}));
}

// `module` is NULL for the class path.
static bool find_file(Arena *arena, const Module *module, const Symbol *name, FoundClass *found) {
    if (!module) return class_path_find(arena, name, found);
    SourcePlace place;
    return source_parse(arena, module->location, &place) && module_jar_find(arena, place.path, name, found);
}

static Class *define_from_file(Thread *t, Loader *loader, const Module *module, const Symbol *name) {
    SCRATCH_ARENA(arena);
    FoundClass found;
    if (table_get(&layer_contents.refused, name) || !find_file(&arena, module, name, &found)) return NULL;
    ClaimGroup model = {found.entry, found.directories, .by_name = found.by_name};
    const char *group = arena_format(&arena, "%s!%.*s", found.url->text, (int)package_name_length(name), name->text);
    ClassDefinition definition = {.loader = loader, .bytes = found.bytes, .name = name, .source = found.url};
    return define(t, &definition, group_named(symbol_of(group), &model));
}

static const Module *module_with_package_of(const Symbol *class_name) {
    const Symbol *name = symbol_find(class_name->text, package_name_length(class_name));
    for (LoaderKind kind = LOADER_BOOT; name && kind < LOADER_CUSTOM; kind++) {
        const Package *package = table_get(&loader_builtin(kind)->packages, name);
        if (package && package->module) return package->module;
    }
    return NULL;
}

// As BuiltinClassLoader does it: a package of a module belongs to that module alone, whichever loader has it.
static Class *load(Thread *t, Loader *loader, const Symbol *name) {
    if (name->length >= PATH_MAX || !thread_poll(t)) return NULL;
    if (loader->slot) return slots_load(t, loader, name);
    const Module *module = module_with_package_of(name);
    if (!module) return loader->kind == LOADER_APP ? define_from_file(t, loader, NULL, name) : NULL;
    bool is_in_image = text_starts_with(module->location->text, "jrt:");
    if (module->loader == loader)
        return is_in_image ? define_from_image(t, module, name) : define_from_file(t, loader, module, name);
    Class *klass = class_try_load(t, module->loader, name);
    return klass && class_table_add_initiated(t, loader, klass) ? klass : NULL;
}

void sources_start(void) { layer_builder_load = load; }

Class *sources_load(Thread *t, Loader *loader, const Symbol *name) {
    Class *klass = class_try_load(t, loader, name);
    bool is_faulty = exception_take(t);
    if (!klass && !loader->slot)
        sources_refuse(name, is_faulty ? "it or a supertype cannot be cached"
                                       : "it is not in a plain jar or directory of the class path, or is over 16 MiB");
    return klass;
}
