#include "method_area/lookup.h"

#include "method_area/loader.h"

enum { FEW_METHODS = 4 };

// One less than a power of two that leaves the index at most half full.
static uint32_t index_mask(const Class *klass) { return UINT32_MAX >> (__builtin_clz(klass->method_count) - 1); }

// By address, so that a search reads no Symbol.
static uint32_t index_start(const Symbol *name) { return (uint32_t)(narrow(name) * 0x9E3779B97F4A7C15 >> 32); }

void class_index_methods(Class *klass) {
    if (klass->method_count <= FEW_METHODS) return;
    uint32_t mask = index_mask(klass);
    uint16_t *index = ARENA_ARRAY(&klass->loader->constant, uint16_t, mask + 1);
    for (uint32_t i = 0; i < klass->method_count; i++) {
        uint32_t place = index_start(klass->methods[i].name);
        while (index[place & mask]) place++;
        index[place & mask] = (uint16_t)(i + 1);
    }
    klass->method_index = index;
}

static bool method_matches(const Method *method, const Symbol *name, const Symbol *descriptor) {
    return method->name == name && (!descriptor || method->descriptor == descriptor);
}

Method *class_declared_method(const Class *klass, const Symbol *name, const Symbol *descriptor) {
    if (!klass->method_index) {
        for (uint32_t i = 0; i < klass->method_count; i++) {
            if (method_matches(&klass->methods[i], name, descriptor)) return &klass->methods[i];
        }
        return NULL;
    }
    uint32_t mask = index_mask(klass);
    for (uint32_t place = index_start(name); klass->method_index[place & mask]; place++) {
        Method *method = &klass->methods[klass->method_index[place & mask] - 1];
        if (method_matches(method, name, descriptor)) return method;
    }
    return NULL;
}

Field *class_declared_field(const Class *klass, const Symbol *name, const Symbol *descriptor) {
    for (uint32_t i = 0; i < klass->field_count; i++) {
        Field *field = &klass->fields[i];
        if (field->name == name && (!descriptor || (field->descriptor == descriptor && field->info))) return field;
    }
    return NULL;
}

Field *class_find_field(const Class *klass, const Symbol *name, const Symbol *descriptor) {
    for (; klass; klass = klass->super) {
        Field *field = class_declared_field(klass, name, descriptor);
        for (uint32_t i = 0; !field && i < klass->interface_count; i++)
            field = class_find_field(klass->interfaces[i], name, descriptor);
        if (field) return field;
    }
    return NULL;
}

Method *class_find_inherited(const Class *klass, const Symbol *name, const Symbol *descriptor, uint16_t excluded) {
    for (; klass; klass = klass->super) {
        Method *method = class_declared_method(klass, name, descriptor);
        if (method && !(method->access & excluded)) return method;
    }
    return NULL;
}

static bool is_overridden_in(MethodList *candidates, const Method *method) {
    VECTOR_EACH (other, candidates) {
        if (*other != method && class_is_subtype((*other)->holder, method->holder)) return true;
    }
    return false;
}

MethodList class_most_specific_methods(Arena *arena, const Class *klass, const Symbol *name, const Symbol *descriptor) {
    MethodList candidates = {0}, defaults = {0}, abstracts = {0};
    for (uint32_t i = 0; i < klass->all_interface_count; i++) {
        Method *method = class_declared_method(widen(klass->all_interfaces[i]), name, descriptor);
        if (method && method_is_virtual(method)) VECTOR_PUSH(arena, &candidates, method);
    }
    if (candidates.count <= 1) return candidates;
    VECTOR_EACH (method, &candidates) {
        if (is_overridden_in(&candidates, *method)) continue;
        VECTOR_PUSH(arena, (*method)->access & ACC_ABSTRACT ? &abstracts : &defaults, *method);
    }
    return defaults.count ? defaults : abstracts;
}

static Method *find_in_interface_or_object(const Class *klass, const Symbol *name, const Symbol *descriptor) {
    Method *method = class_declared_method(klass, name, descriptor);
    if (method) return method;
    method = class_declared_method(klass->super, name, descriptor);
    return method && (method->access & ACC_PUBLIC) && method_is_virtual(method) ? method : NULL;
}

Method *class_find_method(const Class *klass, const Symbol *name, const Symbol *descriptor) {
    Method *method = class_is_interface(klass) ? find_in_interface_or_object(klass, name, descriptor)
                                               : class_find_inherited(klass, name, descriptor, 0);
    if (method) return method;
    SCRATCH_ARENA(scratch);
    MethodList found = class_most_specific_methods(&scratch, klass, name, descriptor);
    return found.count ? found.items[0] : NULL;
}
