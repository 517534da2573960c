#include "layer/slots.h"

#include "base/activity.h"
#include "base/lock.h"
#include "layer/contents.h"
#include "layer/source.h"
#include "method_area/call_site.h"
#include "method_area/loader_slot.h"
#include "runtime/class_mirror.h"
#include "runtime/class_table.h"
#include "runtime/constraints.h"
#include "runtime/dynamic.h"
#include "runtime/loading.h"
#include "runtime/package_access.h"
#include "runtime/prediction.h"
#include "runtime/upcalls.h"
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static Lock lock = LOCK_INITIALIZER;

// Of the identities given out in this job. Loaders without a source mostly generate their classes, and must not use up
// the room of the others.
typedef struct Keys {
    uint32_t count;
    uint64_t items[MOST_SLOTS];
} Keys;

static Keys *keys_for(const ClassDefinition *definition) {
    static Keys with_source, without_source;
    return definition->source ? &with_source : &without_source;
}

static uint64_t hash_symbol(const Symbol *symbol, uint64_t seed) { return XXH64(symbol->text, symbol->length, seed); }

static Class *class_with_bytes(const Loader *loader, const Symbol *name, Bytes bytes) {
    Class *klass = table_get(&loader->slot->predictions, name);
    if (!klass || klass->loader != loader || klass->file->bytes.length != bytes.length) return NULL;
    return memcmp(klass->file->bytes.data, bytes.data, bytes.length) == 0 ? klass : NULL;
}

// The slot of the loader that had this identity last time; else a free one of the same type that has the class.
static Loader *choose_slot(LoaderIdentity identity, const Symbol *name, Bytes bytes) {
    Loader *similar = NULL;
    VECTOR_EACH (place, &layer_contents.slots) {
        Loader *loader = *place;
        if (loader->slot->is_bound || loader->identity.type != identity.type) continue;
        if (loader->identity.key == identity.key && loader->identity.ordinal == identity.ordinal) return loader;
        if (!similar && class_with_bytes(loader, name, bytes)) similar = loader;
    }
    return similar;
}

static uint32_t count_twins(const Keys *keys, uint64_t key) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < keys->count; i++) count += keys->items[i] == key;
    return count;
}

static uint64_t new_id(LoaderIdentity identity) {
    uint64_t id = identity.key + identity.ordinal;
    for (uint32_t i = 0; i < layer_contents.slots.count;) {
        bool is_taken = layer_contents.slots.items[i]->identity.id == id;
        if (is_taken) id += MOST_TWINS;
        i = is_taken ? 0 : i + 1;
    }
    return id;
}

// Classes that skip verification would not load what the layer's code takes for granted.
static bool may_have_slot(const ClassDefinition *definition) {
    return layer_status.may_have_application && options.verify != VERIFY_NONE &&
           keys_for(definition)->count < MOST_SLOTS && !definition->loader->modules.buckets &&
           (!definition->source || source_is_url_of_file(definition->source));
}

static void identify(const ClassDefinition *definition, const Symbol *name) {
    Loader *loader = definition->loader;
    LoaderIdentity identity = {.type = hash_symbol(object_class(*loader->object)->name, 0)};
    identity.key = hash_symbol(definition->source ?: SYMBOL(""), hash_symbol(name, identity.type)) | 1;
    Keys *keys = keys_for(definition);
    identity.ordinal = count_twins(keys, identity.key);
    if (identity.ordinal == MOST_TWINS) return;
    keys->items[keys->count++] = identity.key;
    Loader *slot = choose_slot(identity, name, definition->bytes);
    identity.id = slot ? slot->identity.id : new_id(identity);
    (slot ? slot : loader)->identity = identity;
    if (!slot) return;
    slot->slot->is_bound = true;
    class_table_hand_over(loader, slot);
}

Class *layer_find_slot_class(ClassDefinition *definition, const Symbol *name) {
    ACTIVITY_SCOPE(ACTIVITY_CLAIMING);
    if (!LOAD_ACQUIRE(&definition->loader->is_settled)) {
        LOCK_SCOPE(&lock);
        if (!definition->loader->is_settled && may_have_slot(definition)) identify(definition, name);
        STORE_RELEASE(&definition->loader->is_settled, true);
    }
    Loader *loader = definition->loader = loader_current(definition->loader);
    if (!loader->slot || definition->trusted || options.building_layer) return NULL;
    Class *cached = class_with_bytes(loader, name, definition->bytes);
    return cached && !cached->package->module && !security_manager_has_own_rules() ? cached : NULL;
}

// Linking the site would have resolved these methods for its host.
static bool impose_constraints(const Class *generated) {
    const ClassFile *file = generated->file;
    for (uint32_t i = 1; generated->resolved && i < file->constant_count; i++) {
        bool is_method = file->tags[i] == CONSTANT_METHOD || file->tags[i] == CONSTANT_INTERFACE_METHOD;
        const Method *method = is_method ? generated->resolved[i] : NULL;
        if (method && constraints_impose(method->descriptor, generated->loader, method->holder->loader)) return false;
    }
    return true;
}

static void unlink_site(Thread *t, const Class *generated) {
    const Class *host = generated->generated_for;
    for (const Method *method = host->methods; method < host->methods + host->method_count; method++) {
        for (CallSite *site = method_call_sites(method); site && site->bci != UINT32_MAX; site++) {
            const Method *target = LOAD_ACQUIRE(&site->target);
            if (!target || target->holder != generated) continue;
            STORE_RELEASE(&site->target, NULL);
            if (t->exception) call_site_fail(t, host->loader, site);
        }
    }
}

bool slot_claim_generated(Thread *t, Class *cached) {
    if (prediction_replay(t, cached) && impose_constraints(cached))
        return class_table_add_from_slot(t, cached, mirror_protection_domain(cached->generated_for));
    unlink_site(t, cached);
    prediction_failed(t, cached->generated_for);
    return !t->exception;
}
