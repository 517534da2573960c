// Making objects. Each returns 0 with an exception pending when it fails, and may collect.
#pragma once

#include "runtime/thread.h"

// A zeroed instance. The caller has initialized `klass` and checked that it can be instantiated. An instance of a
// class with a finalizer is registered here, in every tier, and not when Object.<init> returns.
MUST_CHECK Ref object_new(Thread *t, Class *klass);

// Throws NegativeArraySizeException too.
MUST_CHECK Ref array_new(Thread *t, Class *array_class, int32_t length);
MUST_CHECK Ref array_new_multi(Thread *t, Class *array_class, const int32_t *lengths, uint32_t dimensions);

// A small array, or an instance without a finalizer, that the program believes to exist already. So this never fails:
// it passes the heap's limit if it must.
Ref object_new_surely(Thread *t, Class *klass, int32_t length);

// Object.clone, with its check for Cloneable.
MUST_CHECK Ref object_clone(Thread *t, Ref object);

// System.arraycopy, with all its checks. Returns false with an exception pending; collects only then.
MUST_CHECK bool array_copy(Thread *t, Ref from, int32_t from_index, Ref to, int32_t to_index, int32_t length);

// System.gc.
void collect_fully(Thread *t);

// Unloads what classes it can, if the metaspace has grown to its threshold.
void collect_if_metadata_has_grown(Thread *t);

// A full collection that clears soft references: the last resort before an OutOfMemoryError that the heap does not
// raise.
void collect_everything(Thread *t);

// Returns when collections have left references for the Reference Handler. May collect.
void references_await_pending(Thread *t);

// For the builder: moves every live object to the pinned space, with its identity hash ready where it is a mirror.
void collect_into_pinned_space(Thread *t);
