#include "method_area/dispatch.h"

#include "method_area/loader.h"
#include "method_area/lookup.h"
#include "method_area/stubs.h"
#include "method_area/supertypes.h"
#include <string.h>

static bool is_package_private(const Method *method) { return !(method->access & (ACC_PUBLIC | ACC_PROTECTED)); }

static bool can_override_from(const Package *package, const Method *method) {
    return !is_package_private(method) || method->holder->package == package;
}

// Whether a class in `package` can override a method that has been in `slot`, and so, transitively, the slot itself.
static bool slot_is_open_to(const Class *super, uint32_t slot, const Package *package) {
    for (; super && slot < super->vtable_length; super = super->super) {
        if (can_override_from(package, widen(super->vtable[slot]))) return true;
    }
    return false;
}

// Puts `method` in each slot that it overrides. One of them becomes its own if just the same classes can override both.
static void override_slots(VtablePlan *plan, Method *method, const Class *super, const Package *package) {
    for (const Class *ancestor = super; ancestor; ancestor = ancestor->super) {
        const Method *inherited = class_declared_method(ancestor, method->name, method->descriptor);
        if (!inherited || !method_is_virtual(inherited)) continue;
        if ((inherited->access & ACC_FINAL) && can_override_from(package, inherited))
            plan->overridden_final = inherited;
        int32_t slot = inherited->dispatch_index;
        if (slot == NO_DISPATCH_INDEX || !slot_is_open_to(super, (uint32_t)slot, package)) continue;
        plan->slots[slot] = narrow(method);
        if (!is_package_private(method) || !slot_is_open_to(super, (uint32_t)slot, NULL)) method->dispatch_index = slot;
    }
}

static void number_interface_methods(Method *methods, uint32_t count) {
    int32_t next = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (method_is_virtual(&methods[i])) methods[i].dispatch_index = next++;
    }
}

VtablePlan dispatch_plan_vtable(Arena *scratch, const ClassFile *file, Method *methods, const Class *super,
                                const Package *package) {
    VtablePlan plan = {.length = super ? super->vtable_length : 0};
    plan.slots = ARENA_ARRAY(scratch, Narrow, plan.length + file->method_count);
    if (super) memcpy(plan.slots, super->vtable, plan.length * sizeof(Narrow));
    for (uint32_t i = 0; i < file->method_count; i++) {
        Method *method = &methods[i];
        if (!method_is_virtual(method)) continue;
        override_slots(&plan, method, super, package);
        if (method->dispatch_index != NO_DISPATCH_INDEX || ((method->access | file->access) & ACC_FINAL)) continue;
        method->dispatch_index = (int32_t)plan.length;
        plan.slots[plan.length++] = narrow(method);
    }
    if (file->access & ACC_INTERFACE) {
        number_interface_methods(methods, file->method_count);
        plan.length = 0;
    }
    return plan;
}

static Method *stand_in_new(const Class *klass, const Method *resolved, StandIn reason) {
    MethodInfo *info = ARENA_NEW(&klass->loader->constant, MethodInfo);
    *info =
        (MethodInfo){.name = resolved->name, .descriptor = resolved->descriptor, .access = ACC_PUBLIC | ACC_ABSTRACT};
    Method *method = ARENA_NEW(&klass->loader->state, Method);
    *method = (Method){.entry = STUB_INTERPRET,
                       .holder = (Class *)klass,
                       .name = info->name,
                       .info = info,
                       .dispatch_index = NO_DISPATCH_INDEX,
                       .access = info->access,
                       .stand_in = reason};
    method_set_descriptor(method, info->descriptor);
    return method;
}

static Method *select_default(Arena *scratch, const Class *klass, Method *resolved) {
    MethodList found = class_most_specific_methods(scratch, klass, resolved->name, resolved->descriptor);
    if (!found.count) return resolved;
    Method *first = found.items[0];
    if (first->access & ACC_ABSTRACT) return resolved->access & ACC_ABSTRACT ? resolved : first;
    return found.count == 1 ? first : stand_in_new(klass, resolved, STAND_IN_CONFLICT);
}

Method *dispatch_select_default(const Class *klass, Method *resolved) {
    SCRATCH_ARENA(scratch);
    return select_default(&scratch, klass, resolved);
}

static Method *select_implementation(Arena *scratch, const Class *klass, Method *declared) {
    Method *method = class_find_inherited(klass, declared->name, declared->descriptor, ACC_STATIC | ACC_PRIVATE);
    if (!method) return select_default(scratch, klass, declared);
    return method->access & ACC_PUBLIC ? method : stand_in_new(klass, declared, STAND_IN_NOT_PUBLIC);
}

// The table of `klass` for `interface`, or NULL if it has none.
static const Narrow *interface_table(const Class *klass, const Class *interface) {
    const SuperEntry *entry = class_super_entry(klass, interface);
    return entry ? widen(entry->methods) : NULL;
}

static const Narrow *build_interface_table(Arena *scratch, const Class *klass, const Class *interface) {
    size_t size = interface->dispatched_count * sizeof(Narrow);
    if (!size || (klass->access & (ACC_ABSTRACT | ACC_INTERFACE))) return NULL;
    Narrow *table = arena_allocate(scratch, size);
    for (uint32_t i = 0; i < interface->method_count; i++) {
        Method *declared = &interface->methods[i];
        if (declared->dispatch_index != NO_DISPATCH_INDEX)
            table[declared->dispatch_index] = narrow(select_implementation(scratch, klass, declared));
    }
    const Narrow *inherited = interface_table(klass->super, interface);
    return inherited && !memcmp(inherited, table, size) ? inherited : arena_copy(&klass->loader->constant, table, size);
}

void dispatch_build_supers(Class *klass) {
    SCRATCH_ARENA(scratch);
    VECTOR(SuperEntry) entries = {0};
    for (uint32_t i = 0; i < klass->all_interface_count; i++) {
        const Class *interface = widen(klass->all_interfaces[i]);
        const Narrow *table = build_interface_table(&scratch, klass, interface);
        VECTOR_PUSH(&scratch, &entries, (SuperEntry){narrow(interface), narrow(table)});
    }
    if (klass->file && !class_is_interface(klass)) {
        for (const Class *deep = klass; deep->depth == DISPLAY_DEPTH; deep = deep->super)
            VECTOR_PUSH(&scratch, &entries, (SuperEntry){narrow(deep), 0});
    }
    supertypes_hash(klass, entries.items, entries.count);
}

static bool visit_implementations(const Class *klass, const Class *interface, OverrideVisitor visit, void *context) {
    const Narrow *table = interface_table(klass, interface);
    if (table == interface_table(klass->super, interface) || !table) return true;
    for (uint32_t i = 0; i < interface->method_count; i++) {
        Method *declared = &interface->methods[i];
        if (declared->dispatch_index == NO_DISPATCH_INDEX) continue;
        Method *selected = widen(table[declared->dispatch_index]);
        if (selected != declared && !visit(declared, selected, context)) return false;
    }
    return true;
}

bool dispatch_visit_overrides(const Class *klass, OverrideVisitor visit, void *context) {
    const Class *super = klass->super;
    if (!super || class_is_interface(klass)) return true;
    for (uint32_t i = 0; i < super->vtable_length; i++) {
        if (klass->vtable[i] != super->vtable[i] && !visit(widen(super->vtable[i]), widen(klass->vtable[i]), context))
            return false;
    }
    for (uint32_t i = 0; i < klass->all_interface_count; i++) {
        if (!visit_implementations(klass, widen(klass->all_interfaces[i]), visit, context)) return false;
    }
    return true;
}
