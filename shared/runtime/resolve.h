// Resolution of constant-pool entries (JVMS 5.4.3), with access checks and loader constraints. Each returns NULL
// with an exception pending when it fails, fails the same way ever after, and may collect. None initializes a class.
//
// from->resolved[index] keeps a success: the Class, Field or Method; or for a string, method type, method handle or
// dynamic constant a Handle to the object (boxed, if it is a primitive).
#pragma once

#include "runtime/thread.h"

// What the entry has resolved to, or NULL if it has not. Never collects.
static inline void *resolved_entry(const Class *from, uint32_t index) {
    void **resolved = LOAD_ACQUIRE(&from->resolved);
    return resolved ? LOAD_ACQUIRE(&resolved[index]) : NULL;
}

Class *resolve_class(Thread *t, Class *from, uint32_t index);
Field *resolve_field(Thread *t, Class *from, uint32_t index);

// resolve_class without looking for an earlier success, or keeping this one.
Class *resolve_class_afresh(Thread *t, Class *from, uint32_t index);

// For a signature-polymorphic method: the Method for its erased descriptor if it is one of the VM's linkers, else the
// declared one, for which method_needs_call_site holds. Also resolves the entry's class.
Method *resolve_method(Thread *t, Class *from, uint32_t index);

// STRING, METHOD_TYPE, METHOD_HANDLE and DYNAMIC entries. The last three run Java code.
Handle resolve_object(Thread *t, Class *from, uint32_t index);

// The method that invokespecial runs for entry `index`, which has resolved to `resolved` (JVMS 6.5). Never collects.
Method *resolve_special_target(const Class *from, uint32_t index, Method *resolved);

// Whether `method` may assign `field`: a final one only in its own class, and from version 53 on in its initializers.
static inline bool method_may_write(const Method *method, const Field *field) {
    if (!(field->access & ACC_FINAL)) return true;
    if (method->holder != field->holder) return false;
    bool is_initializer = method->name->text[0] == '<' && !((method->access ^ field->access) & ACC_STATIC);
    return is_initializer || method->holder->file->major_version < 53;
}

// Resolution by name, for a reference from `from` to a member of `owner`. It remembers nothing. A NULL `from` skips
// the access checks and loader constraints. `is_interface` says which kind of method reference this is.
Field *resolve_field_by_name(Thread *t, Class *from, Class *owner, const Symbol *name, const Symbol *descriptor);
Method *resolve_method_by_name(Thread *t, Class *from, Class *owner, const Symbol *name, const Symbol *descriptor,
                               bool is_interface);

// Like resolve_special_target, for a reference that names `owner`. Never collects.
Method *resolve_special_method(const Class *from, const Class *owner, Method *resolved);

// Throws what a call of `method`, which has ACC_ABSTRACT, must: AbstractMethodError, or the error that it stands in
// for. `receiver` may be 0 if it is not at hand.
void throw_unrunnable_method(Thread *t, Method *method, Ref receiver);

// Makes entry `index` of a class that the VM has just generated resolve to `target`. Never collects.
void resolve_preset(Class *from, uint32_t index, void *target);

// Whether the security manager and the access rules let `from` name `klass`. False with an exception pending.
// May collect.
MUST_CHECK bool class_check_naming(Thread *t, Class *from, Class *klass);
