// Loader constraints (JVMS 5.3.4): promises that a name means the same class to several loaders.
//
// The built-in loaders count as one, because their delegation already keeps them in agreement. So a layer, whose
// classes are theirs, needs no constraints. Nothing here collects.
#pragma once

#include "base/lock.h"
#include "method_area/loader.h"

// Guards the constraints and all writes to Loader.classes, which must stay consistent with each other.
extern Lock class_table_lock;

// Constrains each class that a field or method descriptor names. Returns NULL, or the name of one that cannot be.
const Symbol *constraints_impose(const Symbol *descriptor, Loader *one, Loader *other);

// With class_table_lock held, as `loader` is about to record `klass`: returns the other class that it is bound to
// mean by that name, or NULL after binding it to `klass`.
const Class *constraints_bind(Loader *loader, Class *klass);

// Drops the loaders that are being unloaded, and their classes. Inside a safepoint operation only.
void constraints_forget_dead_loaders(void);

// Whether `descriptor` names a class that constraints_impose would look at. The builder imposes nothing: each job does.
bool constraints_arise_from(const Symbol *descriptor);
