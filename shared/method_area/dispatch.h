// Overriding and selection (JVMS 5.4.5, 5.4.6), worked out once for each class and kept in its tables.
//
// A vtable has slots only for methods that classes declare. A call that resolves to an interface's method goes through
// the receiver's table for that interface, whichever instruction makes it.
#pragma once

#include "method_area/class.h"

// The vtable of a class that does not exist yet, because its size depends on this.
typedef struct VtablePlan {
    Narrow *slots;
    uint32_t length;
    const Method *overridden_final;  // If not NULL, the class is illegal.
} VtablePlan;

// Gives each of `methods`, those of `file`, its dispatch_index. The slots are in `scratch`.
VtablePlan dispatch_plan_vtable(Arena *scratch, const ClassFile *file, Method *methods, const Class *super,
                                const Package *package);

// Sets `supers`, with a table for each interface if `klass` can have instances. The rest of `klass` is complete.
void dispatch_build_supers(Class *klass);

// What `klass` inherits from its interfaces for `resolved`: the one default method, a stand-in if there are several,
// or else an abstract method.
Method *dispatch_select_default(const Class *klass, Method *resolved);

// Calls `visit` wherever the tables of `klass` select another method than an interface or its superclass has there.
// Stops and returns false when `visit` does.
typedef bool (*OverrideVisitor)(Method *overridden, Method *selected, void *context);
bool dispatch_visit_overrides(const Class *klass, OverrideVisitor visit, void *context);
