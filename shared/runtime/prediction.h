// Checking what a layer predicts about the names of a slot (method_area/loader_slot.h), by asking the real loader.
#pragma once

#include "runtime/thread.h"

// Loads the prerequisites of `klass` in order. False at the first that fails, with an exception pending, or that turns
// out to be another class. May collect.
MUST_CHECK bool prediction_replay(Thread *t, const Class *klass);

// The slow path of a guard in shared code: resolves `entry`, a constant of the innermost method's class, and either
// opens the guard or takes that class's code out of use. May throw and collect.
void prediction_resolve(Thread *t, const Constant *entry);

// Takes all shared code that holds a method of `klass` out of use. May collect.
void prediction_failed(Thread *t, Class *klass);

// For the builder: makes `classes` the prerequisites of `klass`, leaving out repeats and primitives.
void prediction_set_prerequisites(Class *klass, Class *const *classes, uint32_t count);
