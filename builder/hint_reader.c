#include "builder/hint_reader.h"

#include "builder/classes.h"
#include "builder/slots.h"
#include "builder/sources.h"
#include "builder/streams.h"
#include "classfile/bytecode.h"
#include "method_area/call_site.h"
#include "proto/hints.pb-c.h"
#include "runtime/dynamic.h"
#include "runtime/exception.h"
#include "runtime/loading.h"
#include "wire/message.h"
#include <fcntl.h>
#include <string.h>

typedef struct Reader {
    Thread *t;
    Arena *arena;
    Usage usage;
    Table seen;          // The classes and methods in `usage`.
    ClassList numbered;  // Those of the hints in hand, NULL where missing.
} Reader;

static bool is_first_sight(Reader *reader, const void *thing) {
    if (table_get(&reader->seen, thing)) return false;
    table_put(&reader->seen, reader->arena, thing, thing);
    return true;
}

static Class *class_numbered(const Reader *reader, uint32_t number) {
    return number >= 1 && number <= reader->numbered.count ? reader->numbered.items[number - 1] : NULL;
}

static Method *any_method_named(const Reader *reader, const Wire__MethodName *hint) {
    Class *holder = hint ? class_numbered(reader, hint->holder) : NULL;
    if (!holder || !holder->file || class_state(holder) < CLASS_LINKED) return NULL;
    EACH_METHOD (method, holder) {
        if (method_name_hash(method) == hint->hash) return method;
    }
    return NULL;
}

// Only a method that has verified bytecode.
static Method *method_named(const Reader *reader, const Wire__MethodName *hint) {
    Method *method = any_method_named(reader, hint);
    return method && method->info->code ? method : NULL;
}

static bool is_invokedynamic_at(const Method *method, uint32_t wanted) {
    uint32_t bci = 0;
    while (bci < wanted && bci < method->info->code_length) bci += bytecode_length(method->info->code, bci);
    return bci == wanted && bci < method->info->code_length && method->info->code[bci] == OP_invokedynamic;
}

static Class *generated_class(const Reader *reader, const Wire__ClassHint *hint) {
    Method *method = method_named(reader, hint->site_method);
    if (!method || !is_invokedynamic_at(method, hint->site_bci)) return NULL;
    CallSite *site = method_call_site(method, hint->site_bci);
    return site->target || call_site_link_directly(reader->t, method, site) ? site->target->holder : NULL;
}

static void add_class(Reader *reader, const Wire__Hints *hints, const Wire__ClassHint *hint) {
    const Symbol *name = hint_symbol(hint->name);
    Class *klass = hint->site_method ? generated_class(reader, hint) : NULL;
    Loader *loader = name ? slots_loader_numbered(hints, hint->loader) : NULL;
    if (loader) klass = sources_load(reader->t, loader, name);
    if (klass && !class_link(reader->t, klass)) exception_take(reader->t);
    if (klass && is_first_sight(reader, klass)) VECTOR_PUSH(reader->arena, &reader->usage.classes, klass);
    VECTOR_PUSH(reader->arena, &reader->numbered, klass);
}

// The compiler compares receivers with these classes, so each must be one that an object can have.
static uint32_t class_of_cell(uint32_t number, void *reader) {
    Class *klass = class_numbered(reader, number);
    bool can_have_instances = klass && class_state(klass) >= CLASS_LINKED && klass->kind != KIND_PRIMITIVE &&
                              (class_is_array(klass) || !(klass->access & (ACC_ABSTRACT | ACC_INTERFACE)));
    return can_have_instances ? narrow(klass) : 0;
}

// Profiles stay out of the layer's sections until they are complete.
static void add_method(Reader *reader, Wire__MethodHint *hint) {
    Method *method = method_named(reader, hint->method);
    if (!method) return;
    if (is_first_sight(reader, method)) {
        method->profile = ARENA_ARRAY(reader->arena, ProfileCell, profile_length(method));
        VECTOR_PUSH(reader->arena, &reader->usage.methods, method);
    }
    if (hint->n_cells != profile_length(method) || hint->code_hash != method_code_hash(method)) return;
    profile_map_classes(method, hint->cells, class_of_cell, reader);
    profile_add(method, method->profile, hint->cells);
}

static void add_overridden(Reader *reader, const Wire__MethodName *hint) {
    Method *method = any_method_named(reader, hint);
    if (!method || !is_first_sight(reader, &method->overridden)) return;
    VECTOR_PUSH(reader->arena, &reader->usage.overridden, method);
    method_mark_overridden(reader->t, method);
}

static void add_mispredictions(Reader *reader, const Wire__Hints *hints) {
    for (size_t i = 0; i < hints->n_mispredicted; i++) {
        const Symbol *name = hint_symbol(hints->mispredicted[i]);
        if (!name || !is_first_sight(reader, name)) continue;
        VECTOR_PUSH(reader->arena, &reader->usage.mispredicted, name);
        sources_refuse(name, "the program defines it with other bytes than the class path holds");
    }
}

typedef VECTOR(Wire__Hints *) HintsList;

static Wire__Hints *read_hints(Arena *arena, HintsList *all, const char *path) {
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    Wire__Hints *hints = fd < 0 ? NULL : message_read_into(arena, fd, &wire__hints__descriptor);
    if (hints) VECTOR_PUSH(arena, all, hints);
    return hints;
}

static void make_last_first(HintsList *all) {
    Wire__Hints *last = all->items[all->count - 1];
    memmove((void *)(all->items + 1), (const void *)all->items, (all->count - 1) * sizeof(Wire__Hints *));
    all->items[0] = last;
}

// Oldest first. A job has run much of its lender's code without a word, so the lender's hints count as its own. They
// lie beside the layers.
static HintsList read_all_hints(Reader *reader, const Wire__BuildRequest *request) {
    HintsList all = {0};
    const char *layer = request->layer_path;
    bool has_inherited = false;
    for (size_t i = 0; i <= request->n_hint_paths; i++) {
        const Wire__Hints *hints =
            read_hints(reader->arena, &all, i ? request->hint_paths[i - 1] : request->previous_hints_path);
        reader->usage.is_whole |= hints && hints->whole;
        if (!hints || has_inherited || !key_is_valid(hints->lender)) continue;
        int folder_length = (int)(basename(layer) - layer);
        has_inherited = read_hints(reader->arena, &all,
                                   arena_format(reader->arena, "%.*s%s.hints", folder_length, layer, hints->lender));
        if (has_inherited) make_last_first(&all);
    }
    return all;
}

Usage hints_apply(Thread *t, Arena *arena, const Wire__BuildRequest *request) {
    Reader reader = {.t = t, .arena = arena};
    HintsList all = read_all_hints(&reader, request);
    VECTOR_EACH (hints, &all) add_mispredictions(&reader, *hints);
    for (uint32_t i = all.count; i-- > 0;) slots_note(all.items[i]);
    slots_fill(t, arena, &reader.usage);
    StreamSizesList streams = {0};
    VECTOR_EACH (hints, &all) {
        reader.numbered.count = 0;
        for (size_t i = 0; i < (*hints)->n_classes; i++) add_class(&reader, *hints, (*hints)->classes[i]);
        for (size_t i = 0; i < (*hints)->n_methods; i++) add_method(&reader, (*hints)->methods[i]);
        for (size_t i = 0; i < (*hints)->n_overridden; i++) add_overridden(&reader, (*hints)->overridden[i]);
        for (size_t i = 0; i < (*hints)->n_streams; i++) VECTOR_PUSH(arena, &streams, (*hints)->streams[i]);
    }
    reader.usage.streams = streams_keep(arena, streams);
    return reader.usage;
}
