// The objects of java.lang.reflect that stand for the VM's methods and fields. Their `slot` is the member's index in
// its holder's `methods` or `fields`. Those that take a Thread return 0 with an exception pending when they fail, and
// may collect.
#pragma once

#include "runtime/thread.h"

// A new java.lang.reflect.Method, or for <init> and <clinit> a Constructor.
MUST_CHECK Ref reflect_executable_new(Thread *t, Method *method);

// A new java.lang.reflect.Field.
MUST_CHECK Ref reflect_field_new(Thread *t, Field *field);

// The way back: from a Method or Constructor, and from a Field. Never collect.
Method *reflect_method_of(Ref executable);
Field *reflect_field_of(Ref field);

// A Class[] of the parameter types in a method descriptor, as `loader` loads them.
MUST_CHECK Ref reflect_parameter_types(Thread *t, Loader *loader, const Symbol *descriptor);

// A Class[] of the mirrors of `classes`.
MUST_CHECK Ref reflect_class_array(Thread *t, Class *const *classes, uint32_t count);

// Whether `field` is final and not even reflection may change it: it is static, or of a record or a hidden class.
bool field_is_trusted_final(const Field *field);

// What Class.getModifiers gives: for a nested class, the flags in its InnerClasses entry. Never collects.
int32_t class_modifiers(const Class *klass);

// Whether `klass` is a record class. Never collects.
bool class_is_record(const Class *klass);
