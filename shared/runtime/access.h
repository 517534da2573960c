// Access control (JVMS 5.4.4), and the checks that a class must pass against its supertypes (5.3.5).
// Those that take a Thread may collect.
#pragma once

#include "method_area/loader.h"
#include "runtime/thread.h"

// Whether `from` may name `target`, which may be an array class. Never collects.
bool access_allows_class(const Class *from, const Class *target);

// Whether `from` may use a member with the flags `access` that `holder` declares, through a reference that names
// `owner`. Finding nest hosts may leave a VirtualMachineError pending, with the result false.
bool access_allows_member(Thread *t, Class *from, const Class *owner, Class *holder, uint16_t access);

// The same, but they return false with IllegalAccessError pending.
MUST_CHECK bool access_check_class(Thread *t, const Class *from, const Class *target);
MUST_CHECK bool access_check_field(Thread *t, Class *from, const Class *owner, const Field *field);
MUST_CHECK bool access_check_method(Thread *t, Class *from, const Class *owner, const Method *method);

// That the direct supertypes of `klass` are accessible, not final, and permit it if they are sealed.
// Returns false with an exception pending, and collects only then.
MUST_CHECK bool access_check_supertypes(Thread *t, const Class *klass);

// False too if a VirtualMachineError is now pending.
bool classes_are_nestmates(Thread *t, Class *one, Class *other);
