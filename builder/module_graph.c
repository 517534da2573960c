#include "builder/module_graph.h"

#include "base/options.h"
#include "builder/failure.h"
#include "jdk/boot.h"
#include "layer/input.h"
#include "layer/module_path.h"
#include "runtime/modules.h"
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// A line is a letter and its fields, separated by spaces. Modules come first, so that the others can name them.
enum { MODULE = 'M', PACKAGE = 'P', READS = 'R', EXPORTS = 'X', FIELD_COUNT = 5 };

static void describe_named(FILE *out, char kind, const Module *from, const char *package, const Table *modules) {
    TABLE_EACH (entry, modules) {
        const Module *to = widen(entry->value);
        if (to->name) fprintf(out, "%c %s %s %s\n", kind, from->name->text, to->name->text, package);
    }
}

static void describe_modules(FILE *out, const Loader *loader) {
    TABLE_EACH (entry, &loader->modules) {
        const Module *module = widen(entry->value);
        fprintf(out, "%c %s %d %d %d %s\n", MODULE, module->name->text, loader->kind, module->is_open,
                module->reads_all_unnamed, module->location->text);
    }
}

static void describe_relations(FILE *out, const Loader *loader) {
    TABLE_EACH (entry, &loader->modules) {
        const Module *module = widen(entry->value);
        describe_named(out, READS, module, "", &module->reads);
    }
    TABLE_EACH (entry, &loader->packages) {
        const Package *package = widen(entry->value);
        if (!package->module) continue;
        fprintf(out, "%c %s %s %d %d\n", PACKAGE, package->module->name->text, package->name->text,
                package->exported_to_all, package->exported_to_unnamed);
        describe_named(out, EXPORTS, package->module, package->name->text, &package->exported_to);
    }
}

static _Noreturn void resolve_and_describe(FILE *out) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setenv("LC_ALL", "C.UTF-8", true);
    if (!vm_boot(vm_create())) vm_halt(NULL, 1);
    for (LoaderKind kind = LOADER_BOOT; kind < LOADER_CUSTOM; kind++) describe_modules(out, loader_builtin(kind));
    for (LoaderKind kind = LOADER_BOOT; kind < LOADER_CUSTOM; kind++) describe_relations(out, loader_builtin(kind));
    _exit(fflush(out) != 0);
}

FILE *module_graph_resolve(void) {
    FILE *description = fdopen(memfd_create("modules", MFD_CLOEXEC), "w+");
    pid_t child = description ? fork() : -1;
    if (child == 0) resolve_and_describe(description);
    int status = 1;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) build_fail("its modules cannot be resolved");
    rewind(description);
    return description;
}

static Module *module_named(const char *name) {
    for (LoaderKind kind = LOADER_BOOT; kind < LOADER_CUSTOM; kind++) {
        Module *module = table_get(&loader_builtin(kind)->modules, symbol_of(name));
        if (module) return module;
    }
    build_fail("the module %s has a name that cannot be cached", name);
}

static void apply(char kind, const char *const *fields) {
    if (kind == MODULE) {
        ModuleDefinition definition = {.loader = loader_builtin((LoaderKind)(*fields[1] - '0')),
                                       .name = symbol_of(fields[0]),
                                       .location = symbol_of(fields[4]),
                                       .is_open = *fields[2] == '1'};
        module_define_without_object(&definition)->reads_all_unnamed = *fields[3] == '1';
        return;
    }
    Module *module = module_named(fields[0]);
    if (kind == READS) module_add_reads(module, module_named(fields[1]));
    if (kind == EXPORTS) package_export(loader_package(module->loader, symbol_of(fields[2])), module_named(fields[1]));
    if (kind != PACKAGE) return;
    Package *package = loader_package(module->loader, symbol_of(fields[1]));
    package->module = module;
    package->exported_to_all = *fields[2] == '1';
    package->exported_to_unnamed = *fields[3] == '1';
}

void module_graph_define(FILE *description) {
    AUTO_FREE char *line = NULL;
    for (size_t size = 0; getline(&line, &size, description) > 2;) {
        const char *fields[FIELD_COUNT];
        char *rest = line + 2;
        for (int i = 0; i < FIELD_COUNT; i++) fields[i] = strsep(&rest, " \n") ?: "";
        apply(*line, fields);
    }
    fclose(description);
}

void module_graph_check_files(void) {
    SCRATCH_ARENA(arena);
    const char *jars = options_property(MODULE_PATH_PROPERTY), *stamps = options_property(MODULE_STAMPS_PROPERTY);
    char *rest = arena_format(&arena, "%s", jars);
    for (const char *jar; (jar = strsep(&rest, ":"));) input_wait_until_settled(jar);
    if (!stamps || strcmp(stamps, module_path_stamps(&arena, jars).text) != 0)
        build_fail("its module path has changed");
}
