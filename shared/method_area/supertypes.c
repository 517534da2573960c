#include "method_area/supertypes.h"

#include "method_area/loader.h"
#include <string.h>

// Multipliers to try before doubling the table. Most tries fail within a few keys.
enum { TRIES_PER_SIZE = 48 };

static void fill_display(Class *klass) {
    const Class *super = klass->super;
    if (super) memcpy(klass->display, super->display, sizeof klass->display);
    bool is_plain_class = !class_is_interface(klass) && klass->kind < KIND_PRIMITIVE;
    klass->depth = !is_plain_class ? DISPLAY_DEPTH : super ? MIN(super->depth + 1, DISPLAY_DEPTH) : 0;
    if (klass->depth < DISPLAY_DEPTH) klass->display[klass->depth] = narrow(klass);
}

static void add_unique(Narrow *list, uint32_t *count, Narrow interface) {
    for (uint32_t i = 0; i < *count; i++) {
        if (list[i] == interface) return;
    }
    list[(*count)++] = interface;
}

static void list_interfaces(Class *klass) {
    if (!klass->super) return;
    uint32_t count = klass->all_interface_count = klass->super->all_interface_count;
    klass->all_interfaces = klass->super->all_interfaces;
    if (!klass->interface_count) return;

    size_t most = count;
    for (uint32_t i = 0; i < klass->interface_count; i++) most += 1 + klass->interfaces[i]->all_interface_count;
    SCRATCH_ARENA(scratch);
    Narrow *list = ARENA_ARRAY(&scratch, Narrow, most);
    for (uint32_t i = 0; i < count; i++) list[i] = klass->all_interfaces[i];
    for (uint32_t i = 0; i < klass->interface_count; i++) {
        const Class *direct = klass->interfaces[i];
        add_unique(list, &count, narrow(direct));
        for (uint32_t j = 0; j < direct->all_interface_count; j++) add_unique(list, &count, direct->all_interfaces[j]);
    }
    if (count == klass->all_interface_count) return;
    klass->all_interfaces = arena_copy(&klass->loader->constant, list, count * sizeof(Narrow));
    klass->all_interface_count = count;
}

void supertypes_list(Class *klass) {
    fill_display(klass);
    list_interfaces(klass);
}

static uint32_t place_of(const Class *klass, Narrow super) {
    return class_super_offset(klass, super) / sizeof(SuperEntry);
}

// `marks` has a byte for each place, none of which holds `mark` yet.
static bool is_perfect(const Class *klass, const SuperEntry *entries, uint32_t count, uint8_t *marks, uint8_t mark) {
    for (uint32_t i = 0; i < count; i++) {
        uint8_t *place = &marks[place_of(klass, entries[i].klass)];
        if (*place == mark) return false;
        *place = mark;
    }
    return true;
}

static bool find_multiplier(Class *klass, const SuperEntry *entries, uint32_t count, uint32_t bits) {
    SCRATCH_ARENA(scratch);
    uint8_t *marks = arena_allocate(&scratch, (size_t)1 << bits);
    klass->supers_mask = ((1U << bits) - 1) * sizeof(SuperEntry);
    for (uint32_t attempt = 1; attempt <= TRIES_PER_SIZE; attempt++) {
        if (is_perfect(klass, entries, count, marks, (uint8_t)attempt)) return true;
        klass->supers_multiplier = (klass->supers_multiplier * 0x5851F42D4C957F2DU + 0x14057B7EF767814EU) | 1;
    }
    return false;
}

// A subtype has all the entries of its superclass, so it is enough to look for its own there.
static bool super_has_all(const Class *super, const SuperEntry *entries, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const SuperEntry *entry = class_super_entry(super, widen(entries[i].klass));
        if (!entry || entry->methods != entries[i].methods) return false;
    }
    return true;
}

void supertypes_hash(Class *klass, const SuperEntry *entries, uint32_t count) {
    const Class *super = klass->super;
    klass->supers_multiplier = super ? super->supers_multiplier : 0x9E3779B97F4A7C15U;
    if (super && super_has_all(super, entries, count)) {
        klass->supers = super->supers;
        klass->supers_mask = super->supers_mask;
        return;
    }
    uint32_t bits = 1;
    while ((1U << bits) < count || !find_multiplier(klass, entries, count, bits)) bits++;
    SuperEntry *table = ARENA_ARRAY(&klass->loader->constant, SuperEntry, (size_t)1 << bits);
    for (uint32_t i = 0; i < count; i++) table[place_of(klass, entries[i].klass)] = entries[i];
    klass->supers = narrow(table);
}
