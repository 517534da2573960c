// java.lang.invoke.MethodHandleNatives: resolving MemberNames, and changing the targets of call sites.
#include "jni/jni_support.h"
#include "method_area/call_site.h"
#include "runtime/access.h"
#include "runtime/allocate.h"
#include "runtime/boxing.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/loading.h"
#include "runtime/member_name.h"
#include "runtime/reflection.h"
#include "runtime/resolve.h"
#include <stdio.h>

static int32_t member_flags(Ref member) { return FIELD(int32_t, member, MEMBER_NAME("flags")); }

static Value natives_init(Thread *t UNUSED, Slot *arguments) {
    Ref member = slot_ref(&arguments[0]), reflected = slot_ref(&arguments[1]);
    if (object_class(reflected) == KNOWN_CLASS("java/lang/reflect/Field")) {
        member_name_set_field(member, reflect_field_of(reflected), false);
        return NO_VALUE;
    }
    // A signature-polymorphic method means nothing without a call's descriptor, so it stays unresolved.
    Method *method = reflect_method_of(reflected);
    if (!method->linker && !method_needs_call_site(method))
        member_name_set_method(member, method, method->holder, true);
    return NO_VALUE;
}

static bool fill_if_null(Thread *t, Handle member, size_t offset, const Symbol *text) {
    if (FIELD(Ref, *member, offset)) return true;
    Ref string = string_intern_symbol(t, text);
    if (string) object_store_ref(*member, offset, string);
    return string;
}

// Fills in the name and the type, which the library takes as a descriptor.
static Value natives_expand(Thread *t, Slot *arguments) {
    Handle member = &arguments[0].bits;
    const Method *method = member_name_method(*member);
    const Field *field = member_name_field(*member);
    bool is_field = member_flags(*member) & MEMBER_IS_FIELD;
    if (!method) {
        exception_throw(t, "java/lang/InternalError", "nothing to expand");
    } else if (fill_if_null(t, member, MEMBER_NAME("name"), is_field ? field->name : method->name)) {
        fill_if_null(t, member, MEMBER_NAME("type"), is_field ? field->descriptor : method->descriptor);
    }
    return NO_VALUE;
}

static void write_descriptor(FILE *out, Ref mirror) {
    const Class *klass = mirror_class(mirror);
    if (klass->kind == KIND_PRIMITIVE) {
        fputc(klass->type, out);
    } else {
        fprintf(out, class_is_array(klass) ? "%s" : "L%s;", klass->name->text);
    }
}

// The descriptor of a MethodType, a Class or a String; NULL if it is too long for any member to have.
static const Symbol *descriptor_of(Ref type) {
    if (object_class(type) == KNOWN_CLASS("java/lang/String")) return string_to_symbol(type);
    AUTO_FREE char *text = NULL;
    size_t length;
    FILE *out = checked_allocation(open_memstream(&text, &length));
    if (object_class(type)->kind != KIND_MIRROR) {
        Ref parameters = FIELD(Ref, type, KNOWN_OFFSET("java/lang/invoke/MethodType", "ptypes"));
        fputc('(', out);
        for (int32_t i = 0; i < array_length(parameters); i++) write_descriptor(out, ARRAY_DATA(Ref, parameters)[i]);
        fputc(')', out);
        type = FIELD(Ref, type, KNOWN_OFFSET("java/lang/invoke/MethodType", "rtype"));
    }
    write_descriptor(out, type);
    fclose(out);
    return length <= SYMBOL_MAX_LENGTH ? symbol_intern(text, length) : NULL;
}

// What an unresolved MemberName asks for, and who asks.
typedef struct Query {
    Class *owner;
    const Symbol *name, *descriptor;
    ReferenceKind kind;
    Class *caller;  // NULL for a trusted lookup.
    bool is_unconditional;
} Query;

// The library checks access to fields itself, with messages of its own.
static bool resolve_as_field(Thread *t, Handle member, const Query *query) {
    Field *field = resolve_field_by_name(t, NULL, query->owner, query->name, query->descriptor);
    if (field && query->caller && !query->is_unconditional &&
        access_allows_member(t, query->caller, query->owner, field->holder, field->access))
        field = resolve_field_by_name(t, query->caller, query->owner, query->name, query->descriptor);
    if (!field || t->exception) return false;
    member_name_set_field(*member, field, query->kind == REF_PUT_FIELD || query->kind == REF_PUT_STATIC);
    return true;
}

static bool check_method_kind(Thread *t, Method *method, ReferenceKind kind) {
    SCRATCH_ARENA(arena);
    bool is_static = method->access & ACC_STATIC;
    if (is_static != (kind == REF_INVOKE_STATIC)) {
        const char *expectation = !is_static                   ? "Expected static"
                                  : kind == REF_INVOKE_VIRTUAL ? "Expecting non-static"
                                                               : "Expected instance not static";
        exception_throw(t, "java/lang/IncompatibleClassChangeError", "%s method '%s'", expectation,
                        method_external_name(&arena, method));
    } else if (kind == REF_INVOKE_SPECIAL && (method->access & ACC_ABSTRACT)) {
        throw_unrunnable_method(t, method, 0);
    } else if (method_needs_call_site(method)) {
        exception_throw(t, "java/lang/InternalError", "%s can only be linked at a call site", method->name->text);
    }
    return !t->exception;
}

static bool resolve_as_method(Thread *t, Handle member, const Query *query) {
    bool dispatches = query->kind == REF_INVOKE_VIRTUAL || query->kind == REF_INVOKE_INTERFACE;
    bool is_interface = dispatches ? query->kind == REF_INVOKE_INTERFACE : class_is_interface(query->owner);
    Class *constrained = query->is_unconditional ? NULL : query->caller;
    Method *method = resolve_method_by_name(t, constrained, query->owner, query->name, query->descriptor, is_interface);
    if (!method || (query->caller != constrained && !access_check_method(t, query->caller, query->owner, method)) ||
        !check_method_kind(t, method, query->kind))
        return false;
    member_name_set_method(*member, method, query->owner, dispatches);
    return true;
}

static Value natives_resolve(Thread *t, Slot *arguments) {
    enum { LOOKUP_UNCONDITIONAL = 0x20 };
    Handle member = &arguments[0].bits;
    if (member_name_method(*member)) return (Value){.ref = *member};
    Ref owner = FIELD(Ref, *member, MEMBER_NAME("clazz")), name = FIELD(Ref, *member, MEMBER_NAME("name"));
    Ref type = FIELD(Ref, *member, MEMBER_NAME("type")), caller = slot_ref(&arguments[1]);
    if (!owner || !name || !type) {
        exception_throw(t, "java/lang/IllegalArgumentException", "nothing to resolve");
        return NO_VALUE;
    }
    Query query = {
        .owner = mirror_class(owner),
        .name = string_to_symbol(name),
        .descriptor = descriptor_of(type),
        .kind = (ReferenceKind)(member_flags(*member) >> MEMBER_KIND_SHIFT & MEMBER_KIND_MASK),
        .caller = caller ? mirror_class(caller) : NULL,
        .is_unconditional = slot_int(&arguments[2]) & LOOKUP_UNCONDITIONAL,
    };
    bool is_field = member_flags(*member) & MEMBER_IS_FIELD, is_speculative = slot_int(&arguments[3]);
    bool can_exist =
        query.owner->kind != KIND_PRIMITIVE && query.name && query.name != SYMBOL("<clinit>") && query.descriptor;
    if (can_exist && !class_link(t, query.owner)) return NO_VALUE;
    if (can_exist && (is_field ? resolve_as_field : resolve_as_method)(t, member, &query))
        return (Value){.ref = *member};
    if (is_speculative) {
        exception_take(t);
    } else if (!t->exception) {
        exception_throw(t, is_field ? "java/lang/NoSuchFieldError" : "java/lang/NoSuchMethodError",
                        "%s resolution failed", is_field ? "field" : "method");
    }
    return NO_VALUE;
}

static Value natives_field_offset(Thread *t UNUSED, Slot *arguments) {
    return (Value){.j = member_name_field(slot_ref(arguments))->offset};
}

static Value natives_static_field_base(Thread *t UNUSED, Slot *arguments) {
    return (Value){.ref = class_mirror(member_name_field(slot_ref(arguments))->holder)};
}

// For the library's assertions: the index, and the class of a field or the MemberName of a method.
static Value natives_get_member_info(Thread *t, Slot *arguments) {
    Handle member = &arguments[0].bits;
    Handle index = handle_new(t, box_new(t, TYPE_LONG, (Value){.j = FIELD(int64_t, *member, MEMBER_NAME("vmindex"))}));
    Ref info = *index ? array_new(t, KNOWN_CLASS("[Ljava/lang/Object;"), 2) : 0;
    if (!info) return NO_VALUE;
    array_store_ref(info, 0, *index);
    array_store_ref(info, 1,
                    member_flags(*member) & MEMBER_IS_FIELD ? FIELD(Ref, *member, MEMBER_NAME("clazz")) : *member);
    return (Value){.ref = info};
}

// Compiled code reads the target at each call, so nothing depends on it.
static Value natives_set_target(Thread *t UNUSED, Slot *arguments) {
    object_store_ref(slot_ref(&arguments[0]), KNOWN_OFFSET("java/lang/invoke/CallSite", "target"),
                     slot_ref(&arguments[1]));
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return NO_VALUE;
}

static Value nothing(Thread *t UNUSED, Slot *arguments UNUSED) { return NO_VALUE; }

#define MEMBER "Ljava/lang/invoke/MemberName;"
#define SET_TARGET "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V"

// getMembers has no caller in the library, and copyOutBootstrapArguments none while arguments are passed resolved.
static const NativeMethod methods[] = {
    {"registerNatives", "()V", nothing, NULL},
    {"init", "(" MEMBER "Ljava/lang/Object;)V", natives_init, NULL},
    {"expand", "(" MEMBER ")V", natives_expand, NULL},
    {"resolve", "(" MEMBER "Ljava/lang/Class;IZ)" MEMBER, natives_resolve, NULL},
    {"objectFieldOffset", "(" MEMBER ")J", natives_field_offset, NULL},
    {"staticFieldOffset", "(" MEMBER ")J", natives_field_offset, NULL},
    {"staticFieldBase", "(" MEMBER ")Ljava/lang/Object;", natives_static_field_base, NULL},
    {"getMemberVMInfo", "(" MEMBER ")Ljava/lang/Object;", natives_get_member_info, NULL},
    {"setCallSiteTargetNormal", SET_TARGET, natives_set_target, NULL},
    {"setCallSiteTargetVolatile", SET_TARGET, natives_set_target, NULL},
    {"clearCallSiteContext", "(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V", nothing, NULL},
    {"getNamedCon", "(I[Ljava/lang/Object;)I", nothing, NULL},  // Offers no constants for the library to check.
};
NATIVE_CLASS("java/lang/invoke/MethodHandleNatives", methods);
