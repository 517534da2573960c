#include "builder/description.h"

#include "builder/classes.h"
#include "heap/heap.h"
#include "layer/layer.h"
#include "method_area/code.h"
#include "runtime/java_string.h"
#include "wire/listing.h"

typedef struct Description {
    Arena *arena;
    Cells classes, strings;
    uint64_t code_bytes;
} Description;

static void describe_class(Description *description, const Class *klass) {
    static const char *const loaders[] = {
        [LOADER_BOOT] = "boot", [LOADER_PLATFORM] = "platform", [LOADER_APP] = "app", [LOADER_CUSTOM] = "custom"};
    int compiled = 0;
    EACH_METHOD (method, klass) {
        const Code *code = method->code ?: method->reserve;
        compiled += code != NULL;
        if (code && !address_is_layered(code)) description->code_bytes += code->size;
    }
    if (address_is_layered(klass)) return;
    Arena *arena = description->arena;
    const char *row[CLASS_CELLS] = {
        [CELL_NAME] = class_external_name(arena, klass),
        [CELL_LOADER] = loaders[klass->loader->kind],
        [CELL_SOURCE] = klass->source && !klass->hidden ? klass->source->text : "generated",
        [CELL_VERIFIED] = klass->verified ? "yes" : "no",
        [CELL_METHODS] = arena_format(arena, "%d", (int)klass->method_count),
        [CELL_COMPILED] = arena_format(arena, "%d", compiled),
    };
    for (int i = 0; i < CLASS_CELLS; i++) VECTOR_PUSH(arena, &description->classes, row[i]);
}

static void describe_string(Ref string, void *context) {
    Description *description = context;
    if (string < object_ref(heap_pinned_space().data + layer_heap_bytes())) return;
    AUTO_FREE char *text = string_to_utf8(string);
    Arena *arena = description->arena;
    VECTOR_PUSH(arena, &description->strings, arena_format(arena, "%s", text));
    VECTOR_PUSH(arena, &description->strings, arena_format(arena, "%d", string_length(string)));
}

static ProtobufCBinaryData packed(Arena *arena, Cells cells, size_t width) {
    Bytes listing = listing_pack(arena, cells, width);
    return (ProtobufCBinaryData){listing.length, (uint8_t *)listing.data};
}

void build_describe(Arena *arena, Wire__BuildResult *result) {
    Description description = {.arena = arena};
    EACH_CLASS (klass) {
        if (klass->file) describe_class(&description, klass);
    }
    strings_visit_shared(describe_string, &description);
    result->code_bytes = description.code_bytes;
    result->class_count = description.classes.count / CLASS_CELLS;
    result->classes = packed(arena, description.classes, CLASS_CELLS);
    result->strings = packed(arena, description.strings, STRING_CELLS);
}
