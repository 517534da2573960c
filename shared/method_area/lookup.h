// The searches for methods that resolution and selection share. None collects.
#pragma once

#include "base/vector.h"
#include "method_area/class.h"

// Whether `method` can override and be overridden at all.
static inline bool method_is_virtual(const Method *method) {
    return !(method->access & (ACC_STATIC | ACC_PRIVATE)) && method->name->text[0] != '<';
}

// Sets `method_index` of a new class.
void class_index_methods(Class *klass);

// The first method with none of the flags `excluded` that `klass` or a superclass declares, or NULL.
Method *class_find_inherited(const Class *klass, const Symbol *name, const Symbol *descriptor, uint16_t excluded);

typedef VECTOR(Method *) MethodList;

// The maximally specific superinterface methods (JVMS 5.4.3.3): those that are not abstract, or if all are, those.
MethodList class_most_specific_methods(Arena *arena, const Class *klass, const Symbol *name, const Symbol *descriptor);
