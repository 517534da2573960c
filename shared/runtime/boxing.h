// Primitive values in objects (java.lang.Integer and its kin), and the conversions that reflection allows.
#pragma once

#include "runtime/thread.h"

// The class whose instances hold a `type`, which is primitive; java.lang.Void for void. Never collects.
Class *box_class(BasicType type);

// The primitive type that instances of `klass` hold, or TYPE_REFERENCE if it is no box class. Never collects.
BasicType box_type(const Class *klass);

// A new box, never a cached one. A reference is returned as it is, and void gives null. Returns 0 with an exception
// pending when it fails; may collect.
Ref box_new(Thread *t, BasicType type, Value value);

// The Integer or Long that valueOf would give without making one, or 0. Never collects.
Ref box_find_cached(BasicType type, Value value);

// The field in which a box holds its `type`. Never collects.
const Field *box_field(BasicType type);

// What `box`, an instance of a box class, holds.
Value box_value(Ref box);

// Converts `value` by identity or by a widening primitive conversion (JLS 5.1.2). False if there is none.
MUST_CHECK bool value_widen(Value *value, BasicType from, BasicType to);

// Unboxes `object` and widens it to the primitive type `to`. False if it is null, no box, or does not widen.
MUST_CHECK bool box_unwrap(Ref object, BasicType to, Value *value);
