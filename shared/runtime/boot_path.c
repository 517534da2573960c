#include "runtime/boot_path.h"

#include "base/options.h"
#include "classfile/jimage.h"
#include "runtime/jar_reader.h"
#include "runtime/modules.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static Bytes read_from_directory(Arena *arena, const char *directory, const char *name) {
    FILE *file = fopen(arena_format(arena, "%s/%s", directory, name), "rbe");
    if (!file) return (Bytes){0};
    Bytes bytes = {0};
    struct stat status;
    if (!fstat(fileno(file), &status) && S_ISREG(status.st_mode) && status.st_size <= INT32_MAX) {
        uint8_t *contents = arena_allocate(arena, (size_t)status.st_size + 1);
        bytes = (Bytes){contents, fread(contents, 1, (size_t)status.st_size, file)};
    }
    fclose(file);
    return bytes;
}

// `list` has directories and jars, separated by colons.
static BootClassFile search_list(Arena *arena, const char *list, const char *name) {
    char *rest = arena_copy(arena, list, strlen(list) + 1);
    for (const char *entry; (entry = strsep(&rest, ":"));) {
        struct stat status;
        if (stat(entry, &status)) continue;
        Bytes bytes = S_ISDIR(status.st_mode) ? read_from_directory(arena, entry, name)
                                              : jar_read_entry(arena, jar_open(entry), name);
        if (bytes.data) return (BootClassFile){bytes, symbol_of(entry), false};
    }
    return (BootClassFile){0};
}

// What --patch-module gave for `module`, or NULL.
static const char *patches_of(const Symbol *module) {
    static const char prefix[] = "jdk.module.patch.";
    VECTOR_EACH (property, &options.properties) {
        if (!strncmp(property->name, prefix, sizeof prefix - 1) &&
            !strncmp(property->value, module->text, module->length) && property->value[module->length] == '=')
            return property->value + module->length + 1;
    }
    return NULL;
}

static const char *concatenate(Arena *arena, const char *start, const char *end) {
    char *text = arena_allocate(arena, strlen(start) + strlen(end) + 1);
    stpcpy(stpcpy(text, start), end);
    return text;
}

static BootClassFile search_module(Arena *arena, const Symbol *module, const char *name) {
    const char *patches = patches_of(module);
    BootClassFile patched = patches ? search_list(arena, patches, name) : (BootClassFile){0};
    if (patched.bytes.data) return patched;
    return (BootClassFile){jimage_find(module->text, name), symbol_of(concatenate(arena, "jrt:/", module->text)), true};
}

static const Module *named_module_of(const Symbol *class_name) {
    const Symbol *name = symbol_find(class_name->text, package_name_length(class_name));
    const Package *package = name ? table_get(&loader_builtin(LOADER_BOOT)->packages, name) : NULL;
    return package ? LOAD_ACQUIRE(&package->module) : NULL;
}

BootClassFile boot_path_find(Arena *arena, const Symbol *class_name) {
    const Module *module = named_module_of(class_name);
    bool before_modules = !module_java_base();
    if (!module && !before_modules && !options.boot_class_path) return (BootClassFile){0};
    const char *name = concatenate(arena, class_name->text, ".class");
    if (module) return search_module(arena, module->name, name);
    if (before_modules) return search_module(arena, SYMBOL("java.base"), name);
    return search_list(arena, options.boot_class_path, name);
}
