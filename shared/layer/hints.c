#include "layer/hints.h"

#include "base/options.h"
#include "classfile/bytecode.h"
#include "layer/source.h"
#include "method_area/call_site.h"
#include "method_area/loader.h"
#include "proto/hints.pb-c.h"
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct Encoder {
    Arena *arena;
    Table numbers;  // From each class, custom loader and source to its number.
    VECTOR(ProtobufCBinaryData) sources;
    VECTOR(Wire__ClassHint *) classes;
    VECTOR(Wire__MethodHint *) methods;
} Encoder;

bool source_is_file(const Symbol *source) {
    return source && (text_starts_with(source->text, "jrt:") || text_starts_with(source->text, "file:"));
}

static const Class *origin_of(const Class *klass) {
    klass = class_element(klass);
    return klass->generated_for ?: klass;
}

// Whoever defines a class chooses its source, so that alone proves nothing.
bool class_has_file(const Class *klass) {
    static Arena arena;
    static Table found;
    klass = origin_of(klass);
    if (klass->hidden) return false;
    if (options.building_layer || address_is_layered(klass) || table_get(&found, klass)) return true;
    if (!source_holds_class(klass->source, klass)) return false;
    table_put(&found, &arena, klass, klass);
    return true;
}

bool class_is_cacheable(const Class *klass) {
    klass = origin_of(klass);
    if (klass->kind == KIND_PRIMITIVE) return true;
    bool is_known = klass->loader->kind == LOADER_CUSTOM ? klass->loader->identity.key && !klass->package->module
                                                         : source_is_file(klass->source);
    return is_known && class_has_file(klass);
}

const Symbol *hint_symbol(ProtobufCBinaryData text) {
    bool is_valid = text.len > 0 && text.len < PATH_MAX && !memchr(text.data, '\0', text.len);
    return is_valid ? symbol_intern((const char *)text.data, text.len) : NULL;
}

uint32_t method_code_hash(const Method *method) {
    return (uint32_t)XXH3_64bits(method->info->code, method->info->code_length);
}

void profile_map_classes(const Method *method, ProfileCell *cells, ClassCellMap map, void *context) {
    const uint8_t *code = method->info->code;
    for (uint32_t bci = 0; bci < method->info->code_length; bci += bytecode_length(code, bci)) {
        if (!profile_has_classes(code[bci])) continue;
        ProfileCell *site = cells + bci;
        ProfileCell seen[] = {site[PROFILE_FIRST_CLASS], site[PROFILE_SECOND_CLASS]};
        ProfileCell *next = site + PROFILE_FIRST_CLASS;
        next[0] = next[1] = 0;
        for (size_t i = 0; i < COUNT_OF(seen) && seen[i]; i++) {
            *next = map(seen[i], context);
            if (*next) {
                next++;
            } else {
                site[PROFILE_COUNT] |= PROFILE_MANY_CLASSES;
            }
        }
    }
}

static ProtobufCBinaryData binary_of(const Symbol *symbol) {
    return (ProtobufCBinaryData){symbol->length, (uint8_t *)symbol->text};
}

static uint32_t number_of(Encoder *encoder, const Class *klass);

static Wire__MethodName *name_method(Encoder *encoder, const Method *method) {
    Wire__MethodName *name = ARENA_NEW(encoder->arena, Wire__MethodName);
    wire__method_name__init(name);
    name->holder = number_of(encoder, method->holder);
    name->hash = method_name_hash(method);
    return name;
}

// False for a class whose site another thread linked first.
static bool name_call_site(Encoder *encoder, const Class *generated, Wire__ClassHint *hint) {
    const Class *host = generated->generated_for;
    for (const Method *method = host->methods; method < host->methods + host->method_count; method++) {
        for (const CallSite *site = method_call_sites(method); site && site->bci != UINT32_MAX; site++) {
            const Method *target = LOAD_ACQUIRE(&site->target);
            if (!target || target->holder != generated) continue;
            hint->site_method = name_method(encoder, method);
            hint->site_bci = site->bci;
            return true;
        }
    }
    return false;
}

static uint32_t number_of_loader(const Encoder *encoder, const Loader *loader) {
    return loader->kind == LOADER_CUSTOM ? narrow(table_get(&encoder->numbers, loader)) : loader->kind;
}

static void name_file(Encoder *encoder, const Class *klass, Wire__ClassHint *hint) {
    if (!table_get(&encoder->numbers, klass->source)) {
        VECTOR_PUSH(encoder->arena, &encoder->sources, binary_of(klass->source));
        table_put(&encoder->numbers, encoder->arena, klass->source, widen(encoder->sources.count));
    }
    hint->source = narrow(table_get(&encoder->numbers, klass->source));
    hint->content_hash = class_content_hash(klass->file->bytes);
    hint->checksum = class_checksum(klass->file->bytes);
}

// 0 for a class that hints cannot name.
static uint32_t number_of(Encoder *encoder, const Class *klass) {
    uint32_t number = narrow(table_get(&encoder->numbers, klass));
    if (number || !class_is_cacheable(klass)) return number;
    bool is_custom = klass->loader->kind == LOADER_CUSTOM;
    if (is_custom && !number_of_loader(encoder, klass->loader)) return 0;
    Wire__ClassHint *hint = ARENA_NEW(encoder->arena, Wire__ClassHint);
    wire__class_hint__init(hint);
    if (klass->generated_for) {
        if (!name_call_site(encoder, klass, hint)) return 0;
    } else {
        hint->loader = number_of_loader(encoder, klass->loader);
        hint->name = binary_of(klass->name);
        if (is_custom && klass->file && klass->source) name_file(encoder, klass, hint);
    }
    VECTOR_PUSH(encoder->arena, &encoder->classes, hint);
    table_put(&encoder->numbers, encoder->arena, klass, widen(encoder->classes.count));
    return encoder->classes.count;
}

static uint32_t number_of_cell(uint32_t cell, void *encoder) { return number_of(encoder, widen(cell)); }

static void add_method(Encoder *encoder, const Method *method) {
    if (!number_of(encoder, method->holder)) return;
    Wire__MethodHint *hint = ARENA_NEW(encoder->arena, Wire__MethodHint);
    wire__method_hint__init(hint);
    hint->method = name_method(encoder, method);
    hint->code_hash = method_code_hash(method);
    VECTOR_PUSH(encoder->arena, &encoder->methods, hint);
    if (!method->profile) return;
    hint->n_cells = profile_length(method);
    hint->cells = arena_copy(encoder->arena, method->profile, hint->n_cells * sizeof(ProfileCell));
    profile_map_classes(method, hint->cells, number_of_cell, encoder);
}

static Wire__LoaderHint *describe_loader(Encoder *encoder, const LoaderUsage *usage) {
    Wire__LoaderHint *hint = ARENA_NEW(encoder->arena, Wire__LoaderHint);
    wire__loader_hint__init(hint);
    hint->type = usage->loader->identity.type;
    hint->key = usage->loader->identity.key;
    hint->ordinal = usage->loader->identity.ordinal;
    hint->id = usage->loader->identity.id;
    hint->initiated = ARENA_ARRAY(encoder->arena, uint32_t, usage->initiated.count);
    VECTOR_EACH (klass, &usage->initiated) {
        uint32_t number = number_of(encoder, *klass);
        if (number) hint->initiated[hint->n_initiated++] = number;
    }
    return hint;
}

Bytes hints_encode(Arena *arena, const Usage *usage) {
    Encoder encoder = {.arena = arena};
    for (uint32_t i = 0; i < usage->loaders.count; i++)
        table_put(&encoder.numbers, arena, usage->loaders.items[i].loader, widen(LOADER_CUSTOM + i));
    VECTOR_EACH (klass, &usage->classes) number_of(&encoder, *klass);
    VECTOR_EACH (method, &usage->methods) add_method(&encoder, *method);

    Wire__Hints hints = WIRE__HINTS__INIT;
    hints.present = true;
    hints.whole = usage->is_whole;
    hints.lender = (char *)usage->lender.text;
    hints.loaders = ARENA_ARRAY(arena, Wire__LoaderHint *, usage->loaders.count);
    VECTOR_EACH (loader, &usage->loaders) hints.loaders[hints.n_loaders++] = describe_loader(&encoder, loader);
    hints.overridden = ARENA_ARRAY(arena, Wire__MethodName *, usage->overridden.count);
    VECTOR_EACH (method, &usage->overridden) hints.overridden[hints.n_overridden++] = name_method(&encoder, *method);
    hints.n_streams = usage->streams.count;
    hints.streams = usage->streams.items;
    hints.n_sources = encoder.sources.count;
    hints.sources = encoder.sources.items;
    hints.n_classes = encoder.classes.count;
    hints.classes = encoder.classes.items;
    hints.n_methods = encoder.methods.count;
    hints.methods = encoder.methods.items;
    hints.mispredicted = ARENA_ARRAY(arena, ProtobufCBinaryData, usage->mispredicted.count);
    VECTOR_EACH (name, &usage->mispredicted) hints.mispredicted[hints.n_mispredicted++] = binary_of(*name);

    uint8_t *packed = arena_allocate(arena, wire__hints__get_packed_size(&hints));
    return (Bytes){packed, wire__hints__pack(&hints, packed)};
}
