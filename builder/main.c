// carafe-builder: makes one layer, as proto/builder.proto asks, by loading classes into a VM and writing that out.
#include "base/machine.h"
#include "base/options.h"
#include "builder/build.h"
#include "builder/class_path.h"
#include "builder/classes.h"
#include "builder/description.h"
#include "builder/failure.h"
#include "builder/hint_reader.h"
#include "builder/module_graph.h"
#include "builder/snapshot.h"
#include "builder/sources.h"
#include "jdk/boot.h"
#include "layer/class_path_check.h"
#include "layer/file.h"
#include "layer/identity.h"
#include "layer/module_path.h"
#include "runtime/exception.h"
#include "runtime/loading.h"
#include "runtime/modules.h"
#include "wire/installation.h"
#include "wire/message.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static Arena arena;

// A job chose the keys. If they were not those of the rest of the request, another job would get the wrong layer.
static void check_request(const Wire__BuildRequest *request) {
    if (!request || !request->jdk) build_fail("the request is malformed");
    if (strcmp(request->build_id, build_id) != 0) build_fail("Carafe has been replaced by another build");
    options.jdk_home = request->jdk->home;
    options.java_home = request->jdk->java_home;
    if (strcmp(identify_jdk(&arena)->key, request->jdk->key) != 0)
        build_fail("the job's CPU features are not the builder's");
    const Wire__App *application = request->app;
    if (!application) return;
    if (strcmp(application_key(request->jdk, application).text, application->key) != 0)
        build_fail("the application's key is wrong");
    for (size_t i = 0; i < application->n_module_options; i++) {
        const char *option = application->module_options[i], *equals = strchr(option, '=');
        if (!equals || !is_module_option(option)) build_fail("%s is no module option", option);
        VECTOR_PUSH(&arena, &options.properties,
                    (Property){arena_format(&arena, "%.*s", (int)(equals - option), option), equals + 1});
    }
    const char *obstacle = obstacle_to_application_layer(&arena);
    if (obstacle) build_fail("%s", obstacle);
}

// Some hosts kill a whole control group when it runs out of memory. The JDK's layer takes 80 MiB to build, beside a
// job.
static void check_memory(void) {
    enum { LEAST_MEBIBYTES = 192, LEAST_ADDRESS_GIBIBYTES = 32 };
    size_t mebibytes = machine_memory_bytes() / MIB;
    if (mebibytes < LEAST_MEBIBYTES)
        build_fail("the daemon is limited to %zu MiB of memory, and building needs %d", mebibytes, LEAST_MEBIBYTES);
    if (machine_address_bytes() / GIB < LEAST_ADDRESS_GIBIBYTES)
        build_fail("the daemon has inherited a `ulimit -v`, and building needs %d GiB", LEAST_ADDRESS_GIBIBYTES);
}

static void add_whole_class(Thread *t, LoaderKind loader, const char *name, MethodList *methods) {
    Class *klass = class_try_load(t, loader_builtin(loader), symbol_of(name));
    if (!klass || !class_link(t, klass)) {
        exception_take(t);
        return;
    }
    EACH_METHOD (method, klass) {
        if (method->info->code && !method->hinted) VECTOR_PUSH(&arena, methods, method);
        method->hinted = true;
    }
}

// The JDK's own list of the classes that programs commonly load, then ours, then those that the boot heap uses.
static MethodList common_methods(Thread *t) {
    MethodList methods = {0};
    ClassList in_use = {0};
    EACH_CLASS (klass) {
        if (klass->file && !klass->hidden) VECTOR_PUSH(&arena, &in_use, klass);
    }
    FILE *list = fopen(arena_format(&arena, "%s/lib/classlist", options.jdk_home), "re");
    for (char line[1024]; list && fgets(line, sizeof(line), list);) {
        line[strcspn(line, " \r\n")] = '\0';
        if (*line && *line != '#' && *line != '@') add_whole_class(t, LOADER_BOOT, line, &methods);
    }
    if (list) fclose(list);
#define COMMON(name) add_whole_class(t, LOADER_BOOT, name, &methods);
#include "jdk/common_classes.def"
#undef COMMON
    VECTOR_EACH (klass, &in_use) add_whole_class(t, LOADER_BOOT, (*klass)->name->text, &methods);
    return methods;
}

static void build_jdk_layer(void) {
    arena_reserve(&layer_class_files, JDK_CLASS_FILE_BYTES - PAGE_BYTES);
    Thread *t = vm_create();
    snapshot_jdk(t);
    build_layer(t, &arena, common_methods(t), CODE_FOR_JDK);
}

static int create(const char *path) {
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (fd < 0) build_fail("cannot create %s: %s", path, strerror(errno));
    return fd;
}

static void build_application_layer(const Wire__BuildRequest *request) {
    LayerFile jdk = {.fd = open(request->jdk_layer_path, O_RDONLY | O_CLOEXEC)};
    if (jdk.fd < 0 || !layer_file_read(&jdk, NULL) || !layer_file_map(&jdk, NULL))
        build_fail("cannot map the JDK layer");
    bool has_module_path = options_property(MODULE_PATH_PROPERTY);
    if (has_module_path) module_graph_check_files();
    FILE *graph = has_module_path ? module_graph_resolve() : NULL;
    Thread *t = vm_create();
    if (has_module_path) {
        module_graph_define(graph);
    } else {
        snapshot_modules(t, request->app);
    }
    class_path_open(request->app->class_path, request->app->n_class_path);
    sources_start();
    Usage usage = hints_apply(t, &arena, request);
    AUTO_CLOSE int merged = create(request->merged_hints_path);
    if (!write_fully(merged, hints_encode(&arena, &usage))) build_fail("cannot write the hints: %s", strerror(errno));
    layer_contents.is_first = !*request->previous_hints_path;
    layer_contents.is_whole = usage.is_whole;
    NameList names = usage.is_whole ? class_path_jar_classes(&arena) : (NameList){0};
    VECTOR_EACH (name, &names) add_whole_class(t, LOADER_APP, (*name)->text, &usage.methods);
    build_layer(t, &arena, usage.methods, CODE_FOR_APPLICATION);
    if (!has_module_path) return;
    module_graph_check_files();
    modules_reset();
}

int main(void) {
    Wire__BuildRequest *request = message_read(STDIN_FILENO, &wire__build_request__descriptor);
    check_request(request);
    check_memory();
    options.building_layer = true;
#ifdef CARAFE_ASSERTS
    options.verify_ir = true;
#endif
    options.heap_max = 2 * GIB;
    options.young_initial = GIB;  // No collection may find a reference to enqueue: there is no thread to handle it.
    address_space_reserve();
    if (request->app) {
        build_application_layer(request);
    } else {
        build_jdk_layer();
    }
    Wire__BuildResult result = WIRE__BUILD_RESULT__INIT;
    result.outcome = WIRE__BUILD_RESULT__OUTCOME__BUILT;
    LayerSummary summary = request->app ? layer_summarize(request->app) : (LayerSummary){0};
    if (!layer_file_write(create(request->layer_path), &summary))
        build_fail("cannot write the layer: %s", strerror(errno));
    build_describe(&arena, &result);
    _exit(message_write(STDOUT_FILENO, &result.base) ? 0 : 1);
}
