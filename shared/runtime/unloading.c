#include "runtime/unloading.h"

#include "method_area/loader.h"
#include "method_area/profile.h"
#include "runtime/constraints.h"
#include "runtime/upcalls.h"

// A count that happens to equal a dead class's address is cleared too, which a profile can bear.
static void clean_profile(const Method *method, const Table *dead_classes) {
    if (method->access & ACC_NATIVE || !method->profile) return;
    Narrow lowest = narrow(section_start(SECTION_STATE));
    for (ProfileCell *cell = method->profile; cell < method->profile + profile_length(method); cell++) {
        if (*cell >= lowest && table_get(dead_classes, widen(*cell))) *cell = 0;
    }
}

static void clean_module_set(const Table *modules) {
    TABLE_EACH (entry, modules) {
        if (((const Module *)widen(entry->value))->loader->is_dead) entry->value = 0;
    }
}

// Removes what a loader knows of others without keeping them alive.
static void clean_loader(const Loader *loader, const Table *dead_classes) {
    for (const Class *klass = loader->defined; klass; klass = klass->next_in_loader) {
        for (uint32_t i = 0; i < klass->method_count; i++) clean_profile(&klass->methods[i], dead_classes);
    }
    TABLE_EACH (entry, &loader->packages) clean_module_set(&((const Package *)widen(entry->value))->exported_to);
    TABLE_EACH (entry, &loader->modules) clean_module_set(&((const Module *)widen(entry->value))->reads);
    clean_module_set(&loader->unnamed.reads);
}

static uint32_t unloaded_count;

uint32_t unloaded_class_count(void) { return unloaded_count; }

void unload_dead_loaders(bool (*is_live)(Ref object)) {
    SCRATCH_ARENA(scratch);
    Table dead_classes = {0};
    bool any_dead = false;
    for (Loader *loader = loaders_first(); loader; loader = loader->next) {
        if (loader->kind != LOADER_CUSTOM || !*loader->object || is_live(*loader->object)) continue;
        any_dead = loader->is_dead = true;
        for (Class *klass = loader->defined; klass; klass = klass->next_in_loader) {
            table_put(&dead_classes, &scratch, klass, klass);
            unloaded_count += !class_is_array(klass) && class_state(klass) != CLASS_CACHED;
        }
    }
    if (!any_dead) return;
    for (const Loader *loader = loaders_first(); loader; loader = loader->next) {
        if (!loader->is_dead) clean_loader(loader, &dead_classes);
    }
    constraints_forget_dead_loaders();
    compiler_forget_dead_loaders();
    loaders_free_dead();
}
