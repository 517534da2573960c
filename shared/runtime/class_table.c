#include "runtime/class_table.h"

#include "base/activity.h"
#include "base/log.h"
#include "method_area/loader_slot.h"
#include "runtime/allocate.h"
#include "runtime/class_mirror.h"
#include "runtime/constraints.h"
#include "runtime/exception.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "runtime/whereabouts.h"

static ClassCounts counts;

static COLD void print_load(const Class *klass, const char *source) {
    SCRATCH_ARENA(scratch);
    log_print("class,load", LOG_INFO, "%s source: %s", class_external_name(&scratch, klass), source);
}

static void note_visible(const Class *klass, uint32_t *count) {
    __atomic_add_fetch(count, 1, __ATOMIC_RELAXED);
    if (!klass->package->source) klass->package->source = klass->source ? klass->source : SYMBOL("");
    if (log_is_configured()) print_load(klass, klass->source ? klass->source->text : "__JVM_DefineClass__");
}

// What stands in the way of a name meaning a class to a loader. Both are NULL if nothing does.
typedef struct Obstacle {
    Class *recorded;
    const Class *promised;
} Obstacle;

static void record(Loader *loader, Class *klass) {
    loader_depend_on(loader, klass->loader);
    table_put(&loader->classes, &loader->state, klass->name, klass);
    if (loader->slot) loader_slot_confirm(loader->slot, klass);
}

static Obstacle try_to_record(Loader *loader, Class *klass) {
    LOCK_SCOPE(&class_table_lock);
    loader = loader_current(loader);
    Obstacle obstacle = {.recorded = class_find_loaded(loader, klass->name)};
    if (obstacle.recorded) return obstacle;
    obstacle.promised = constraints_bind(loader, klass);
    if (!obstacle.promised) record(loader, klass);
    return obstacle;
}

static COLD void throw_obstacle(Thread *t, const Loader *loader, const Class *klass, Obstacle obstacle) {
    SCRATCH_ARENA(scratch);
    const char *loader_name = loader_external_name(&scratch, loader), *name = class_external_name(&scratch, klass);
    if (obstacle.recorded) {
        exception_throw(t, "java/lang/LinkageError", "loader %s attempted duplicate %s definition for %s. (%s)",
                        loader_name, class_external_kind(klass), name, class_whereabouts_with_parent(&scratch, klass));
        return;
    }
    const Class *other = obstacle.promised;
    exception_throw(t, "java/lang/LinkageError",
                    "loader constraint violation: loader %s wants to load %s %s. A different %s with the same name "
                    "was previously loaded by %s. (%s)",
                    loader_name, class_external_kind(klass), name, class_external_kind(other),
                    loader_external_name(&scratch, other->loader), class_whereabouts_with_parent(&scratch, other));
}

static Class *enter(Thread *t, Class *klass, bool may_race, uint32_t *count) {
    Obstacle obstacle = klass->hidden ? (Obstacle){0} : try_to_record(klass->loader, klass);
    if (obstacle.recorded && may_race) return obstacle.recorded;
    if (obstacle.recorded || obstacle.promised) {
        throw_obstacle(t, klass->loader, klass, obstacle);
        return NULL;
    }
    if (!address_is_layered(klass)) loader_add_defined(klass);
    note_visible(klass, count);
    return klass;
}

Class *class_table_add_defined(Thread *t, Class *klass, bool may_race) {
    return enter(t, klass, may_race, &counts.defined);
}

bool class_table_add_initiated(Thread *t, Loader *loader, Class *klass) {
    Obstacle obstacle = try_to_record(loader, klass);
    if (obstacle.recorded ? obstacle.recorded == klass : !obstacle.promised) return true;
    throw_obstacle(t, loader, klass, obstacle);
    return false;
}

void class_table_publish_cached(Class *klass, Ref protection_domain) {
    if (class_state(klass) != CLASS_CACHED) return;
    mirror_bind(klass, protection_domain);
    LOCK_SCOPE(&class_table_lock);
    if (class_state(klass) != CLASS_CACHED) return;
    if (!klass->hidden) constraints_bind(klass->loader, klass);
    STORE_RELEASE(klass->state, klass->verified ? CLASS_LINKED : CLASS_LOADED);
    note_visible(klass, &counts.claimed);
}

void class_table_hand_over(Loader *loader, Loader *slot) {
    LOCK_SCOPE(&class_table_lock);
    *slot->object = *loader->object;
    TABLE_EACH (entry, &loader->classes) record(slot, widen(entry->value));
    STORE_RELEASE(&loader->successor, slot);
    STORE_RELEASE(&FIELD(Narrow, *slot->object, KNOWN_OFFSET("java/lang/ClassLoader", "vmloader")), narrow(slot));
}

// False if the heap is full.
static bool revive(Class *klass, Ref protection_domain) {
    LOCK_SCOPE(&class_table_lock);
    if (class_state(klass) != CLASS_CACHED) return true;
    if (!mirror_recreate(klass, protection_domain)) return false;
    STORE_RELEASE(klass->state, CLASS_LOADED);
    return true;
}

bool class_table_add_from_slot(Thread *t, Class *klass, Ref protection_domain) {
    ACTIVITY_SCOPE(ACTIVITY_CLAIMING);
    if (!revive(klass, protection_domain)) {
        throw_out_of_memory(t, "Java heap space");
        return false;
    }
    return enter(t, klass, false, &counts.claimed) != NULL;
}

static bool is_preloaded(const Class *boot_class) { return boot_class->file && address_is_layered(boot_class); }

void class_table_print_preloaded(void) {
    for (const Class *klass = loader_builtin(LOADER_BOOT)->defined; klass; klass = klass->next_in_loader) {
        if (is_preloaded(klass)) print_load(klass, "shared objects file");
    }
}

uint32_t class_table_count_preloaded(void) {
    uint32_t count = 0;
    for (const Class *klass = LOAD_ACQUIRE(&loader_builtin(LOADER_BOOT)->defined); klass; klass = klass->next_in_loader)
        count += is_preloaded(klass);
    return count;
}

void class_table_remove(Loader *loader, const Symbol *name) {
    LOCK_SCOPE(&class_table_lock);
    table_put(&loader->classes, &loader->state, name, NULL);
}

ClassCounts class_table_counts(void) { return counts; }
