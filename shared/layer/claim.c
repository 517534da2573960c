// How a cached class becomes visible: the layer's side of runtime/upcalls.h.
#include "base/activity.h"
#include "base/lock.h"
#include "layer/contents.h"
#include "layer/layer.h"
#include "layer/slots.h"
#include "runtime/class_mirror.h"
#include "runtime/class_table.h"
#include "runtime/loading.h"
#include "runtime/package_access.h"
#include "runtime/resolve.h"
#include "runtime/upcalls.h"
#include <string.h>
#include <unistd.h>

Class *(*layer_builder_load)(Thread *t, Loader *loader, const Symbol *name);

// Once a loader has been told that a class is not loaded, it goes on to define it, and another thread's claim by name
// would make that a duplicate. So such classes are remembered, under the lock that covers every claim by name.
static Table declined;
static Arena arena;
static Lock lock = LOCK_INITIALIZER;

typedef enum Verdict { AS_PREDICTED, NOT_AS_PREDICTED, LOADING_FAILED } Verdict;

static Verdict load_supertype(Thread *t, const Class *klass, Class *predicted) {
    if (class_state(predicted) != CLASS_CACHED && !layer_status.distrusted) return AS_PREDICTED;
    if (!thread_poll(t)) return LOADING_FAILED;
    Class *found = class_load(t, klass->loader, predicted->name);
    return !found ? LOADING_FAILED : found == predicted ? AS_PREDICTED : NOT_AS_PREDICTED;
}

// In the order of an ordinary definition.
static Verdict load_supertypes(Thread *t, const Class *klass) {
    for (uint32_t i = 0; i < klass->interface_count; i++) {
        Verdict verdict = load_supertype(t, klass, klass->interfaces[i]);
        if (verdict != AS_PREDICTED) return verdict;
    }
    return load_supertype(t, klass, klass->super);
}

static bool is_in_any(const TextList *directories, const Class *klass) {
    VECTOR_EACH (directory, directories) {
        AUTO_FREE char *path = text_format("%s%s.class", *directory, klass->name->text);
        if (access(path, F_OK) == 0) return true;
    }
    return false;
}

static bool is_shadowed(const Class *klass) {
    const ClaimGroup *group = klass->claim_group;
    return group->entry && (is_in_any(&group->directories, klass) || is_in_any(&layer_status.new_directories, klass));
}

static bool is_in_doubt(const ClaimGroup *group) {
    return group->entry && (group->entry->is_stale || layer_status.may_shadow);
}

static void drop_entry_of(Thread *t, const Class *klass) {
    if (class_path_entry(klass)) class_path_entry(klass)->is_stale = true;
    layer_distrust(t);
}

static void heed_security_manager(Thread *t, const Class *klass) {
    if (security_manager_has_own_rules() && class_path_entry(klass) && !class_is_stale(klass)) drop_entry_of(t, klass);
}

static bool group_is_open(const ClaimGroup *group) {
    return LOAD_ACQUIRE(&group->protection_domain) && !is_in_doubt(group);
}

Class *layer_load_class(Thread *t, Loader *loader, const Symbol *name) {
    ACTIVITY_SCOPE(ACTIVITY_CLAIMING);
    if (loader->kind == LOADER_BOOT) return NULL;
    if (layer_builder_load) return layer_builder_load(t, loader, name);
    if (loader->kind == LOADER_CUSTOM) return NULL;
    Class *klass = table_get(&loader->classes, name);
    if (!klass || !klass->claim_group) return NULL;
    heed_security_manager(t, klass);
    bool by_name =
        group_is_open(klass->claim_group) && !is_shadowed(klass) && load_supertypes(t, klass) == AS_PREDICTED;
    if (t->exception) return NULL;

    LOCK_SCOPE(&lock);
    if (class_state(klass) != CLASS_CACHED) return klass;
    if (!by_name || table_get(&declined, klass)) {
        table_put(&declined, &arena, klass, klass);
        return NULL;
    }
    class_table_publish_cached(klass, *klass->claim_group->protection_domain);
    return klass;
}

// The loader has the jar open by now and keeps it so. If the file is still the validated one, that is what it has.
static void open_group(ClaimGroup *group, const ClassDefinition *definition) {
    if (group->protection_domain || !group->by_name || !definition->protection_domain) return;
    if (!source_is_file(definition->source) || is_in_doubt(group)) return;
    if (group->entry && input_check(&group->entry->input) == INPUT_CHANGED) return;
    STORE_RELEASE(&group->protection_domain, global_handle_new(*definition->protection_domain));
}

static void forget(Thread *t, Class *cached) {
    if (!layer_status.distrusted) {
        LOCK_SCOPE(&lock);
        VECTOR_PUSH(&arena, &layer_status.mispredicted, cached->name);
    }
    drop_entry_of(t, cached);
    class_table_remove(cached->loader, cached->name);
}

Class *layer_define_class(Thread *t, Class *cached, const ClassDefinition *definition) {
    ACTIVITY_SCOPE(ACTIVITY_CLAIMING);
    heed_security_manager(t, cached);
    Bytes predicted = cached->file->bytes;
    bool is_same = cached->loader == definition->loader && predicted.length == definition->bytes.length &&
                   memcmp(predicted.data, definition->bytes.data, predicted.length) == 0;
    Verdict verdict = is_same ? load_supertypes(t, cached) : NOT_AS_PREDICTED;
    if (verdict == NOT_AS_PREDICTED) forget(t, cached);
    if (verdict != AS_PREDICTED) return NULL;
    if (is_in_doubt(cached->claim_group)) cached->verified = false;
    class_table_publish_cached(cached, definition->protection_domain ? *definition->protection_domain : 0);
    if (!is_shadowed(cached)) open_group(cached->claim_group, definition);
    return cached;
}

// If a supertype is not the predicted one, the layer is distrusted by then and has unlinked the class's call site.
bool layer_claim_generated(Thread *t, Class *cached) {
    ACTIVITY_SCOPE(ACTIVITY_CLAIMING);
    if (cached->loader->slot) return slot_claim_generated(t, cached);
    if (!class_demand(t, cached->generated_for) || load_supertypes(t, cached) == LOADING_FAILED) return false;
    class_table_publish_cached(cached, mirror_protection_domain(cached->generated_for));
    return true;
}
