#include "runtime/whereabouts.h"

#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/modules.h"

static const char *loader_object_name(Arena *arena, Ref object) {
    if (!object) return "'bootstrap'";
    Ref name = FIELD(Ref, object, KNOWN_OFFSET("java/lang/ClassLoader", "nameAndId"));
    if (!name) return class_external_name(arena, object_class(object));
    AUTO_FREE char *text = string_to_utf8(name);
    return arena_format(arena, "%s", text);
}

const char *loader_external_name(Arena *arena, const Loader *loader) {
    return loader_object_name(arena, *loader->object);
}

// "module m@1.0 of loader 'app'".
static const char *place_of(Arena *arena, const Class *klass) {
    const Module *module = class_module(klass);
    const char *loader = loader_external_name(arena, klass->loader);
    if (!module->name) return arena_format(arena, "unnamed module of loader %s", loader);
    const Symbol *version = module_shown_version(module);
    return arena_format(arena, "module %s%s%s of loader %s", module->name->text, version ? "@" : "",
                        version ? version->text : "", loader);
}

const char *class_whereabouts(Arena *arena, const Class *klass) {
    return arena_format(arena, "%s is in %s", class_external_name(arena, klass), place_of(arena, klass));
}

const char *class_whereabouts_with_parent(Arena *arena, const Class *klass) {
    const char *text = class_whereabouts(arena, klass);
    if (klass->loader->kind != LOADER_CUSTOM) return text;
    Ref parent = FIELD(Ref, *klass->loader->object, KNOWN_OFFSET("java/lang/ClassLoader", "parent"));
    return arena_format(arena, "%s, parent loader %s", text, loader_object_name(arena, parent));
}

const char *classes_whereabouts(Arena *arena, const Class *one, const Class *other) {
    if (class_module(one) != class_module(other))
        return arena_format(arena, "%s; %s", class_whereabouts(arena, one), class_whereabouts(arena, other));
    return arena_format(arena, "%s and %s are in %s", class_external_name(arena, one),
                        class_external_name(arena, other), place_of(arena, other));
}
