#include "builder/slots.h"

#include "builder/archive.h"
#include "builder/sources.h"
#include "builder/streams.h"
#include "layer/contents.h"
#include "layer/slots.h"
#include "layer/source.h"
#include "method_area/loader_slot.h"
#include "runtime/class_table.h"
#include "runtime/exception.h"
#include "runtime/loading.h"
#include "runtime/prediction.h"
#include <string.h>
#include <sys/stat.h>

// What hints say that a name meant to one slot.
typedef struct Meaning {
    Loader *slot, *definer;
    const Symbol *name;
    const Symbol *source;  // These two if the slot is the definer.
    uint64_t content_hash, checksum;
    bool was_tried;
} Meaning;

// A source, opened.
typedef struct Store {
    zip_t *jar;          // NULL for a folder.
    const char *prefix;  // Of the names of its entries or files; NULL if it cannot be read.
    Table by_checksum;   // To 1 + the index of an entry. Filled on first need.
} Store;

static Arena arena;
static Arena kept = {.source = 1 + SECTION_CONSTANT};
static VECTOR(Loader *) slots;
static VECTOR(Table) meanings_by_slot;  // Of each: from a name to 1 + its place in `meanings`.
static VECTOR(Meaning) meanings;
static VECTOR(Store) stores;
static Table store_numbers;  // From a source to 1 + its place in `stores`.
static ClassList *loads;     // Where the loads of the verification under way are listed, or NULL.

static Table *meanings_of(const Loader *slot) {
    uint32_t i = 0;
    while (slots.items[i] != slot) i++;
    return &meanings_by_slot.items[i];
}

static Loader *find_slot(const Wire__LoaderHint *hint) {
    VECTOR_EACH (slot, &slots) {
        if ((*slot)->identity.id == hint->id) return *slot;
    }
    return NULL;
}

static void add_slot(const Wire__LoaderHint *hint) {
    if (!hint->key || slots.count == MOST_SLOTS || find_slot(hint)) return;
    Loader *loader = loader_new(0);
    loader->is_settled = true;
    loader->slot = ARENA_NEW(&loader->state, LoaderSlot);
    loader->identity = (LoaderIdentity){hint->type, hint->key, hint->ordinal, hint->id};
    VECTOR_PUSH(&arena, &slots, loader);
    VECTOR_PUSH(&arena, &meanings_by_slot, (Table){0});
}

Loader *slots_loader_numbered(const Wire__Hints *hints, uint32_t number) {
    if (number < LOADER_CUSTOM) return loader_builtin(number);
    return number - LOADER_CUSTOM < hints->n_loaders ? find_slot(hints->loaders[number - LOADER_CUSTOM]) : NULL;
}

static void note_meaning(const Wire__Hints *hints, Loader *slot, const Wire__ClassHint *hint) {
    Meaning meaning = {slot, slots_loader_numbered(hints, hint->loader), hint_symbol(hint->name),
                       .content_hash = hint->content_hash, .checksum = hint->checksum};
    if (!slot || !slot->slot || !meaning.definer || !meaning.name || meaning.name->text[0] == '[') return;
    if (table_get(meanings_of(slot), meaning.name)) return;
    if (hint->source >= 1 && hint->source <= hints->n_sources)
        meaning.source = hint_symbol(hints->sources[hint->source - 1]);
    VECTOR_PUSH(&arena, &meanings, meaning);
    table_put(meanings_of(slot), &arena, meaning.name, widen(meanings.count));
}

void slots_note(const Wire__Hints *hints) {
    for (size_t i = 0; i < hints->n_loaders; i++) add_slot(hints->loaders[i]);
    for (size_t i = 0; i < hints->n_classes; i++)
        note_meaning(hints, slots_loader_numbered(hints, hints->classes[i]->loader), hints->classes[i]);
    for (size_t i = 0; i < hints->n_loaders; i++) {
        const Wire__LoaderHint *hint = hints->loaders[i];
        for (const uint32_t *number = hint->initiated; number < hint->initiated + hint->n_initiated; number++) {
            if (*number >= 1 && *number <= hints->n_classes)
                note_meaning(hints, find_slot(hint), hints->classes[*number - 1]);
        }
    }
}

static Store open_store(const Symbol *source) {
    SourcePlace place;
    struct stat file;
    if (!source_parse(&arena, source, &place) || stat(place.path, &file) != 0) return (Store){0};
    if (S_ISDIR(file.st_mode)) return (Store){.prefix = arena_format(&arena, "%s/", place.path)};
    zip_t *jar = S_ISREG(file.st_mode) ? zip_open(place.path, ZIP_RDONLY, NULL) : NULL;
    if (!jar || !*place.inner) return (Store){jar, .prefix = jar ? "" : NULL};
    zip_t *nested = archive_open_nested(jar, place.inner);
    if (!nested) return (Store){jar, .prefix = arena_format(&arena, "%s/", place.inner)};
    zip_discard(jar);
    return (Store){nested, .prefix = ""};
}

// Good until the next call.
static Store *store_of(const Symbol *source) {
    if (!table_get(&store_numbers, source)) {
        Store store = open_store(source);
        if (store.jar) streams_add_jar(store.jar);
        VECTOR_PUSH(&arena, &stores, store);
        table_put(&store_numbers, &arena, source, widen(stores.count));
    }
    return &stores.items[narrow(table_get(&store_numbers, source)) - 1];
}

static zip_int64_t entry_with_checksum(Store *store, uint64_t checksum) {
    zip_stat_t entry;
    for (zip_uint64_t i = 0, is_new = !store->by_checksum.buckets; is_new && !zip_stat_index(store->jar, i, 0, &entry);
         i++)
        table_put(&store->by_checksum, &arena, checksum_key(entry_checksum(entry.crc, entry.size)),
                  widen((Narrow)i + 1));
    return (zip_int64_t)narrow(table_get(&store->by_checksum, checksum_key(checksum))) - 1;
}

static bool has_hinted_content(Bytes bytes, const Meaning *meaning) {
    return bytes.data && class_content_hash(bytes) == meaning->content_hash;
}

// The file that has the hinted hash, whichever release's it is, or whatever a jar calls it; `data` is NULL if there is
// none.
static Bytes read_class(Arena *scratch, Store *store, const Meaning *meaning) {
    for (int release = RELEASE + 1; store->prefix && release >= FIRST_VERSIONED_RELEASE; release--) {
        const char *folder = release > RELEASE ? "" : arena_format(scratch, "META-INF/versions/%d/", release);
        const char *file = arena_format(scratch, "%s%s%s.class", store->prefix, folder, meaning->name->text);
        Bytes bytes = store->jar ? archive_read_entry(scratch, store->jar, zip_name_locate(store->jar, file, 0), 0)
                                 : class_file_read(scratch, file);
        if (has_hinted_content(bytes, meaning)) return bytes;
    }
    if (!store->jar) return (Bytes){0};
    Bytes bytes = archive_read_entry(scratch, store->jar, entry_with_checksum(store, meaning->checksum), 0);
    return has_hinted_content(bytes, meaning) ? bytes : (Bytes){0};
}

// The slot's own table stays empty, so that each of its loads comes here.
static Class *define(Thread *t, const Meaning *meaning) {
    SCRATCH_ARENA(scratch);
    ClassDefinition definition = {.loader = meaning->slot, .name = meaning->name, .source = meaning->source};
    if (meaning->source) definition.bytes = read_class(&scratch, store_of(meaning->source), meaning);
    Class *klass = definition.bytes.data ? class_define(t, &definition) : NULL;
    if (!klass) {
        sources_refuse(symbol_of(class_refusal_key(&scratch, meaning->name, meaning->content_hash)),
                       definition.bytes.data ? "it or a supertype cannot be cached"
                                             : "the program defines it with other bytes than its file holds");
        return NULL;
    }
    class_table_remove(meaning->slot, meaning->name);
    return klass;
}

// No loader can give anything but the JDK's class for a name in java/, so that needs no hint.
static Class *find_predicted(Thread *t, Loader *slot, const Symbol *name) {
    uint32_t number = narrow(table_get(meanings_of(slot), name));
    if (!number)
        return text_starts_with(name->text, "java/") ? class_try_load(t, loader_builtin(LOADER_PLATFORM), name) : NULL;
    Meaning *meaning = &meanings.items[number - 1];
    if (meaning->was_tried) return NULL;
    meaning->was_tried = true;
    if (meaning->definer == slot) return define(t, meaning);
    return meaning->definer->slot ? class_try_load(t, meaning->definer, name) : sources_load(t, meaning->definer, name);
}

Class *slots_load(Thread *t, Loader *slot, const Symbol *name) {
    ClassList *outer_loads = loads;
    loads = NULL;
    Class *klass = table_get(&slot->slot->predictions, name);
    if (!klass && (klass = find_predicted(t, slot, name)))
        table_put(&slot->slot->predictions, &slot->constant, name, klass);
    loads = outer_loads;
    if (klass && loads) VECTOR_PUSH(&arena, loads, klass);
    return klass;
}

static void verify(Thread *t, Class *klass) {
    ClassList loaded = {0};
    loads = &loaded;
    klass->verified = class_verify(t, klass);
    loads = NULL;
    exception_take(t);
    if (klass->verified) prediction_set_prerequisites(klass, loaded.items, loaded.count);
}

static void list_slot(Arena *into, Loader *slot, Usage *usage) {
    LoaderUsage listed = {.loader = slot};
    TABLE_EACH (entry, &slot->slot->predictions) VECTOR_PUSH(into, &listed.initiated, widen(entry->value));
    VECTOR_PUSH(into, &usage->loaders, listed);
    VECTOR_PUSH(&kept, &layer_contents.slots, slot);
}

void slots_fill(Thread *t, Arena *into, Usage *usage) {
    // Jobs write to packages, so those go together.
    VECTOR_EACH (meaning, &meanings) {
        if (meaning->definer == meaning->slot) loader_package_of(meaning->slot, meaning->name);
    }
    VECTOR_EACH (meaning, &meanings) {
        class_try_load(t, meaning->slot, meaning->name);
        exception_take(t);
    }
    VECTOR_EACH (slot, &slots) {
        for (Class *klass = (*slot)->defined; klass; klass = klass->next_in_loader) {
            if (klass->file) verify(t, klass);
        }
        if ((*slot)->defined) list_slot(into, *slot, usage);
    }
}

static void seal_class(Class *klass) {
    *klass->mirror = 0;
    if (!klass->file || klass->generated_for) return;
    klass->predicted = klass->resolved;
    klass->resolved = NULL;
    if (attribute_find(klass->file, klass->file->attributes, SYMBOL("NestHost")).data) klass->nest_host = NULL;
}

void slots_seal(void) {
    VECTOR_EACH (place, &slots) {
        Loader *slot = *place;
        slot->classes = slot->dependencies = (Table){0};
        TABLE_EACH (entry, &slot->packages) ((Package *)widen(entry->value))->source = NULL;
        for (Class *klass = slot->defined; klass; klass = klass->next_in_loader) seal_class(klass);
    }
    for (LoaderKind kind = LOADER_BOOT; kind < LOADER_CUSTOM; kind++) loader_builtin(kind)->dependencies = (Table){0};
}
