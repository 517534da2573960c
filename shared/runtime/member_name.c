#include "runtime/member_name.h"

#include "runtime/reflection.h"

static void member_name_set(Ref member, const void *target, const Class *klass, int32_t flags, int64_t index) {
    FIELD(Narrow, member, MEMBER_NAME("vmtarget")) = narrow(target);
    FIELD(int64_t, member, MEMBER_NAME("vmindex")) = index;
    FIELD(int32_t, member, MEMBER_NAME("flags")) = flags;
    object_store_ref(member, MEMBER_NAME("clazz"), class_mirror(klass));
}

void member_name_set_method(Ref member, Method *method, const Class *through, bool may_dispatch) {
    bool dispatches = may_dispatch && method->dispatch_index != NO_DISPATCH_INDEX &&
                      !((method->access | method->holder->access) & ACC_FINAL);
    const Class *klass = method->holder;
    ReferenceKind kind = method->access & ACC_STATIC ? REF_INVOKE_STATIC : REF_INVOKE_SPECIAL;
    if (dispatches) {
        // An interface's method that a class inherits counts as that class's own.
        if (class_is_interface(klass) && !class_is_interface(through)) klass = through;
        kind = class_is_interface(klass) ? REF_INVOKE_INTERFACE : REF_INVOKE_VIRTUAL;
    }
    int32_t flags = method->access | (int32_t)kind << MEMBER_KIND_SHIFT |
                    (method->name == SYMBOL("<init>") ? MEMBER_IS_CONSTRUCTOR : MEMBER_IS_METHOD) |
                    (method->info->hints & HINT_CALLER_SENSITIVE ? MEMBER_CALLER_SENSITIVE : 0);
    member_name_set(member, method, klass, flags, dispatches ? method->dispatch_index : NO_DISPATCH_INDEX);
}

void member_name_set_field(Ref member, Field *field, bool for_writing) {
    int32_t kind = field->access & ACC_STATIC ? REF_GET_STATIC : REF_GET_FIELD;
    if (for_writing) kind += REF_PUT_FIELD - REF_GET_FIELD;
    int32_t flags = field->access | kind << MEMBER_KIND_SHIFT | MEMBER_IS_FIELD |
                    (field_is_trusted_final(field) ? MEMBER_TRUSTED_FINAL : 0);
    member_name_set(member, field, field->holder, flags, field->offset);
}
