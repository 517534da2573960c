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

// Those of a member's flags that the JVMS defines and reflection shows.
static inline int32_t field_modifiers(const Field *field) { return field->access & 0x50DF; }
static inline int32_t method_modifiers(const Method *method) { return method->access & 0x1DFF; }

// The entries of an InnerClasses attribute (JVMS 4.7.6): constant-pool indexes, of which the middle two may be 0.
typedef struct InnerClassEntry {
    uint16_t inner, outer, simple_name, access;
} InnerClassEntry;

typedef struct InnerClasses {
    const uint8_t *entries;
    uint32_t count;
} InnerClasses;

InnerClasses class_inner_classes(const Class *klass);
InnerClassEntry inner_classes_get(InnerClasses list, uint32_t index);

// The entry in which `klass` describes itself. `inner` is 0 if there is none.
InnerClassEntry class_own_inner_entry(const Class *klass);

// An attribute of the class itself; absent for arrays and primitives.
Attribute class_attribute(const Class *klass, const Symbol *name);

// The body of an attribute as a byte[], and the text of a Signature attribute as a String. Null if it is absent.
Ref reflect_attribute_bytes(Thread *t, Attribute attribute);
Ref reflect_generic_signature(Thread *t, const Class *holder, const uint8_t *attributes);

// Stores `value`, which a call has just returned, in `field` of `*object`. False if that call threw instead.
MUST_CHECK bool reflect_set(Thread *t, const Ref *object, const Field *field, Ref value);

// A zeroed instance of `klass`, which is initialized first.
MUST_CHECK Ref reflect_blank_new(Thread *t, Class *klass);

// Throws IllegalArgumentException, with no message for NULL. Returns false, for the caller to pass on.
bool reflect_reject(Thread *t, const char *message);

// Whether `index`, which may be anything, is that of an entry whose tag's bit is in `tags`. If not, it rejects.
MUST_CHECK bool reflect_check_constant(Thread *t, const ClassFile *file, int32_t index, uint32_t tags);
