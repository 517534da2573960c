// Usage: carafe-inspector JDK_KEY APPLICATION_KEY (class NAME PARTS METHOD_GLOB | strings GLOB)
// The application's key may be empty.
#include "base/options.h"
#include "builder/classes.h"
#include "client/inspector/inspector.h"
#include "layer/file.h"
#include "layer/layer.h"
#include "runtime/java_string.h"

#include <fnmatch.h>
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

// Returns where the objects that an application's layer adds begin.
static Ref map_layers(const char *jdk_key, const char *application_key) {
    address_space_reserve();
    LayerFile jdk = open_layer(jdk_key, NULL);
    LayerFile application = *application_key ? open_layer(application_key, &jdk) : jdk;
    if (!layer_file_map(&jdk, *application_key ? &application : NULL) || !heap_create(layer_heap_bytes()))
        fail("the layer cannot be mapped");
    layer_map_heap();
    return *application_key ? (Ref)((PINNED_START + jdk.header.heap_bytes) >> REF_SHIFT) : 0;
}

typedef struct StringSearch {
    const char *glob;
    Ref first;
    json_t *found;
} StringSearch;

static void note_string(Ref string, void *context) {
    const StringSearch *search = context;
    if (string < search->first) return;
    AUTO_FREE char *text = string_to_utf8(string);
    if (fnmatch(search->glob, text, 0) == 0)
        json_array_append_new(search->found,
                              json_pack("{so si}", "text", json_from_java(text), "length", string_length(string)));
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

int main(int count, char **arguments) {
    bool wants_class = count == 7 && strcmp(arguments[3], "class") == 0;
    if (!wants_class && (count != 5 || strcmp(arguments[3], "strings") != 0))
        fail("carafe-inspector serves `carafe class` and `carafe strings`");
    StringSearch search = {arguments[4], map_layers(arguments[1], arguments[2]), json_array()};
    if (!wants_class) strings_visit_shared(note_string, &search);
    json_t *answer = wants_class ? class_describe(find_class(arguments[4]), arguments[5], arguments[6]) : search.found;
    _exit(json_dumpf(answer, stdout, JSON_COMPACT) == 0 && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}
