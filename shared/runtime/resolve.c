// Resolving the entries of a constant pool, and keeping what came of it.
#include "runtime/resolve.h"

#include "base/lock.h"
#include "method_area/loader_slot.h"
#include "runtime/access.h"
#include "runtime/dynamic.h"
#include "runtime/exception.h"
#include "runtime/failures.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "runtime/package_access.h"
#include "runtime/prediction.h"

static void **entry_place(Class *from, uint32_t index) {
    void **resolved = LOAD_ACQUIRE(&from->resolved);
    if (!resolved)
        resolved = PUBLISH_ONCE(&from->resolved, ARENA_ARRAY(&from->loader->state, void *, from->file->constant_count));
    return &resolved[index];
}

static void *keep(Class *from, uint32_t index, void *result) {
    return result ? PUBLISH_ONCE(entry_place(from, index), result) : NULL;
}

void resolve_preset(Class *from, uint32_t index, void *target) { STORE_RELEASE(entry_place(from, index), target); }

// Like `java`, throws a new error with the class, message and cause of `error`, so that the stack trace is this one.
static void throw_again(Thread *t, const Ref *error) {
    const Class *klass = object_class(*error);
    if (klass->loader->kind != LOADER_BOOT) {
        t->exception = *error;
        return;
    }
    Ref message = FIELD(Ref, *error, KNOWN_OFFSET("java/lang/Throwable", "detailMessage"));
    Ref cause = FIELD(Ref, *error, KNOWN_OFFSET("java/lang/Throwable", "cause"));
    AUTO_FREE char *text = message ? string_to_utf8(message) : NULL;
    t->exception = cause == *error ? 0 : cause;
    (t->exception ? exception_wrap : exception_throw)(t, klass->name->text, text ? "%s" : NULL, text);
}

static bool fails_again(Thread *t, Class *from, uint32_t index) {
    if (!LOAD_ACQUIRE(&from->resolved)) return false;
    const Ref *error = failure_find(from->loader, entry_place(from, index));
    if (error) throw_again(t, error);
    return error != NULL;
}

// Of two threads that race to a success and a failure, the first to get here decides for both (JVMS 5.4.3).
static Lock outcome_lock = LOCK_INITIALIZER;

static void *keep_unless_failed(Class *from, uint32_t index, void *result) {
    LOCK_SCOPE(&outcome_lock);
    return failure_find(from->loader, entry_place(from, index)) ? NULL : keep(from, index, result);
}

// After a success, or with a NULL `result`: gives what the entry has resolved to, or throws what it has failed with.
static void *settle(Thread *t, Class *from, uint32_t index, void *result) {
    void *kept = result ? keep_unless_failed(from, index, result) : NULL;
    if (result && !kept) fails_again(t, from, index);
    return kept;
}

// After a failure: remembers it if it is one of linkage, unless another thread has succeeded, whose result this gives.
static COLD void *settle_failure(Thread *t, Class *from, uint32_t index) {
    if (!object_is_instance(t->exception, KNOWN_CLASS("java/lang/LinkageError"))) return NULL;
    LOCK_SCOPE(&outcome_lock);
    void *result = resolved_entry(from, index);
    if (result) {
        exception_take(t);
    } else {
        failure_record(from->loader, entry_place(from, index), t->exception);
    }
    return result;
}

// Shared code keeps no success in the entry. But once it is out of use, a thread that has succeeded in it meanwhile has
// opened the guard.
static bool has_lost_to_shared_code(Thread *t, Loader *loader, const Symbol *name) {
    const Class *klass = class_find_loaded(loader, name);
    const uint8_t *guard = klass ? table_get(&loader->slot->guards, class_element(klass)) : NULL;
    return guard && LOAD_ACQUIRE(guard) && object_is_instance(t->exception, KNOWN_CLASS("java/lang/LinkageError"));
}

// Another class of the loader may open the guard later, but this entry has to fail for good.
static COLD Class *settle_class_failure(Thread *t, Class *from, uint32_t index, bool is_loaded) {
    const LoaderSlot *slot = address_is_layered(from) ? from->loader->slot : NULL;
    const Symbol *name = constant_symbol(from->file, index);
    if (!slot || (name->text[0] != '[' && !table_get(&slot->predictions, name))) return settle_failure(t, from, index);
    prediction_failed(t, from);
    if (is_loaded || !has_lost_to_shared_code(t, from->loader, name)) return settle_failure(t, from, index);
    exception_take(t);
    return resolve_class_afresh(t, from, index);
}

bool class_check_naming(Thread *t, Class *from, Class *klass) {
    return class_check_package_access(t, from, from->loader, klass) && access_check_class(t, from, klass);
}

Class *resolve_class_afresh(Thread *t, Class *from, uint32_t index) {
    // A hidden class has no other way to name itself.
    if (index == from->file->this_class) return from;
    if (fails_again(t, from, index)) return NULL;
    Class *klass = class_load(t, from->loader, constant_symbol(from->file, index));
    if (!klass || !class_check_naming(t, from, klass)) return settle_class_failure(t, from, index, klass != NULL);
    return fails_again(t, from, index) ? NULL : klass;
}

Class *resolve_class(Thread *t, Class *from, uint32_t index) {
    Class *klass = resolved_entry(from, index);
    if (klass && class_state(class_element(klass)) == CLASS_CACHED) {
        // A layer's entry is a prediction until its class is claimed.
        if (!class_demand(t, klass)) return NULL;
        if (class_state(class_element(klass)) == CLASS_CACHED) resolve_preset(from, index, klass = NULL);
    }
    return klass ? klass : settle(t, from, index, resolve_class_afresh(t, from, index));
}

// Once its class is resolved, looking a member up again can only fail in the same way, so nothing is remembered.
Field *resolve_field(Thread *t, Class *from, uint32_t index) {
    Field *field = resolved_entry(from, index);
    if (field) return field;
    const ClassFile *file = from->file;
    Class *owner = resolve_class(t, from, file->constants[index].member.owner);
    if (!owner) return NULL;
    field = resolve_field_by_name(t, from, owner, constant_member_name(file, index),
                                  constant_member_descriptor(file, index));
    return keep(from, index, field);
}

Method *resolve_method(Thread *t, Class *from, uint32_t index) {
    Method *method = resolved_entry(from, index);
    if (method) return method;
    const ClassFile *file = from->file;
    Class *owner = resolve_class(t, from, file->constants[index].member.owner);
    if (!owner) return NULL;
    method =
        resolve_method_by_name(t, from, owner, constant_member_name(file, index),
                               constant_member_descriptor(file, index), file->tags[index] == CONSTANT_INTERFACE_METHOD);
    return keep(from, index, method);
}

Handle resolve_object(Thread *t, Class *from, uint32_t index) {
    Handle root = resolved_entry(from, index);
    if (root) return root;
    if (fails_again(t, from, index)) return NULL;
    Ref object = from->file->tags[index] == CONSTANT_STRING
                     ? string_intern_symbol(t, constant_symbol(from->file, index))
                     : dynamic_constant_new(t, from, index);
    if (t->exception) return settle_failure(t, from, index);
    return settle(t, from, index, loader_root_new(from->loader, object));
}

Method *resolve_special_target(const Class *from, uint32_t index, Method *resolved) {
    return resolve_special_method(from, resolved_entry(from, from->file->constants[index].member.owner), resolved);
}
