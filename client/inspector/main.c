// Usage: carafe-inspector JDK_KEY APPLICATION_KEY CLASS PARTS METHOD_GLOB
// The application's key may be empty.
#include "base/options.h"
#include "builder/classes.h"
#include "client/inspector/inspector.h"
#include "heap/heap.h"
#include "layer/file.h"
#include "layer/layer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Arena inspector_arena;

static _Noreturn void fail(const char *reason) {
    fprintf(stderr, "carafe: %s\n", reason);
    _exit(EXIT_FAILURE);
}

static LayerFile open_layer(const char *key, const LayerFile *base) {
    Wire__LayerUse use;
    LayerFile layer = key_is_valid(key) ? layer_file_open(key, base, &use) : (LayerFile){.fd = -1};
    if (layer.fd < 0) fail("the layer has just been dropped or changed; try again after `carafe wait`");
    return layer;
}

static void map_layers(const char *jdk_key, const char *application_key) {
    address_space_reserve();
    LayerFile jdk = open_layer(jdk_key, NULL);
    LayerFile application = *application_key ? open_layer(application_key, &jdk) : jdk;
    if (!layer_file_map(&jdk, *application_key ? &application : NULL) || !heap_create(layer_heap_bytes()))
        fail("the layer cannot be mapped");
    layer_map_heap();
}

// The names of hidden classes differ from their external ones in more than the dots.
static const Class *find_class(const char *name) {
    size_t length = strlen(name);
    EACH_CLASS (klass) {
        if (klass->file && klass->name->length == length &&
            strcmp(class_external_name(&inspector_arena, klass), name) == 0)
            return klass;
    }
    fail("the class has just left the cache");
}

static void *allocate(size_t size) { return arena_allocate(&inspector_arena, size); }
static void keep(void *block UNUSED) {}

int main(int count, char **arguments) {
    if (count != 6) fail("carafe-inspector serves `carafe class`");
    json_set_alloc_funcs(allocate, keep);  // A large class makes 200,000 blocks.
    map_layers(arguments[1], arguments[2]);
    json_t *answer = class_describe(find_class(arguments[3]), arguments[4], arguments[5]);
    const char *text = checked_allocation(json_dumps(answer, JSON_COMPACT));
    _exit(fputs(text, stdout) >= 0 && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}
