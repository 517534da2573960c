// The security manager's say in which classes a class may name (ClassLoader.checkPackageAccess).
//
// It is asked when a constant is resolved, so it matters whether that is before or after it is installed. A layer
// therefore resolves no restricted class ahead: its shared code has a guard for each such constant, whose slow path
// resolves it, and a call site that names one is left for the job to link.
#pragma once

#include "method_area/loader.h"
#include "runtime/thread.h"

// Whether the JDK's SecurityManager would ask `from` for a permission to use `klass`: whether an application's class
// names one in sun.*, or in a package of the JDK that is not exported to all.
bool class_is_restricted(const Class *from, const Class *klass);

// Has a security manager, if there is one, decide whether `from` may use `klass`, which it got through `loader`.
// False with an exception pending. May collect.
MUST_CHECK bool class_check_package_access(Thread *t, const Class *from, Loader *loader, const Class *klass);

// Whether there is a security manager that overrides checkPackageAccess, and so may refuse any class.
bool security_manager_has_own_rules(void);

// For the builder: the guard of the entry `index` of `from`, which names a restricted class.
uint8_t *package_access_guard(const Class *from, uint32_t index);

// The guard that the builder has made for `entry`, or NULL.
uint8_t *package_access_find_guard(const Constant *entry);

// For the builder, when it has compiled all: turns the entries of `from` that need such a guard into predictions.
void package_access_unresolve(Class *from);
