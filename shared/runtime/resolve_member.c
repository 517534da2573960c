// Resolving fields and methods by name (JVMS 5.4.3.2 to 5.4.3.4), and the errors of failed selection.
#include "runtime/resolve.h"

#include "base/activity.h"
#include "method_area/call_site.h"
#include "method_area/dispatch.h"
#include "method_area/lookup.h"
#include "runtime/access.h"
#include "runtime/constraints.h"
#include "runtime/dynamic.h"
#include "runtime/exception.h"
#include "runtime/whereabouts.h"

#define CHANGE_ERROR "java/lang/IncompatibleClassChangeError"

static bool constrain_field(Thread *t, const Class *from, const Field *field) {
    const Class *holder = field->holder;
    const Symbol *disputed = constraints_impose(field->descriptor, from->loader, holder->loader);
    if (!disputed) return true;
    SCRATCH_ARENA(scratch);
    const char *type = name_with_dots(&scratch, disputed->text);
    exception_throw(t, "java/lang/LinkageError",
                    "loader constraint violation: when resolving field \"%s\" of type %s, the class loader %s of the "
                    "current class, %s, and the class loader %s for the field's defining %s, %s, have different Class "
                    "objects for type %s (%s; %s)",
                    field->name->text, type, loader_external_name(&scratch, from->loader),
                    class_external_name(&scratch, from), loader_external_name(&scratch, holder->loader),
                    class_external_kind(holder), class_external_name(&scratch, holder), type,
                    class_whereabouts_with_parent(&scratch, from), class_whereabouts_with_parent(&scratch, holder));
    return false;
}

Field *resolve_field_by_name(Thread *t, Class *from, Class *owner, const Symbol *name, const Symbol *descriptor) {
    ACTIVITY_SCOPE(ACTIVITY_LINKING);
    Field *field = class_find_field(owner, name, descriptor);
    if (!field) {
        exception_throw(t, "java/lang/NoSuchFieldError", "%s", name->text);
        return NULL;
    }
    return !from || (access_check_field(t, from, owner, field) && constrain_field(t, from, field)) ? field : NULL;
}

static const char *reference_name(Arena *arena, const Class *owner, const Symbol *name, const Symbol *descriptor) {
    return descriptor_external_method(arena, class_external_name(arena, owner), name, descriptor);
}

static bool constrain_method(Thread *t, const Class *from, const Class *owner, const Method *method) {
    const Class *holder = method->holder;
    const Symbol *disputed = constraints_impose(method->descriptor, from->loader, holder->loader);
    if (!disputed) return true;
    SCRATCH_ARENA(scratch);
    exception_throw(t, "java/lang/LinkageError",
                    "loader constraint violation: when resolving %smethod '%s' the class loader %s of the current "
                    "class, %s, and the class loader %s for the method's defining class, %s, have different Class "
                    "objects for the type %s used in the signature (%s; %s)",
                    class_is_interface(owner) ? "interface " : "",
                    reference_name(&scratch, owner, method->name, method->descriptor),
                    loader_external_name(&scratch, from->loader), from->name->text,
                    loader_external_name(&scratch, holder->loader), holder->name->text, disputed->text,
                    class_whereabouts_with_parent(&scratch, from), class_whereabouts_with_parent(&scratch, holder));
    return false;
}

static bool is_polymorphic(const Method *method) { return method->linker || method_needs_call_site(method); }

// A signature-polymorphic method matches any descriptor, but only through the class that declares it.
static Method *find_method(const Class *owner, const Symbol *name, const Symbol *descriptor) {
    Method *method = class_find_method(owner, name, descriptor);
    if (method && !is_polymorphic(method)) return method;
    method = class_declared_method(owner, name, NULL);
    return method && is_polymorphic(method) ? method : NULL;
}

// `java` words this by instruction. Here `method`, which may be NULL, tells whether that was invokestatic.
static COLD void throw_wrong_kind_of_owner(Thread *t, const Class *owner, const Method *method) {
    SCRATCH_ARENA(scratch);
    bool is_interface = class_is_interface(owner);
    if (method && (method->access & ACC_STATIC)) {
        exception_throw(t, CHANGE_ERROR, "Method '%s' must be %sMethodref constant",
                        reference_name(&scratch, owner, method->name, method->descriptor),
                        is_interface ? "Interface" : "");
    } else {
        exception_throw(t, CHANGE_ERROR, "Found %s %s, but %s was expected", is_interface ? "interface" : "class",
                        class_external_name(&scratch, owner), is_interface ? "class" : "interface");
    }
}

Method *resolve_method_by_name(Thread *t, Class *from, Class *owner, const Symbol *name, const Symbol *descriptor,
                               bool is_interface) {
    ACTIVITY_SCOPE(ACTIVITY_LINKING);
    SCRATCH_ARENA(scratch);
    Method *method = find_method(owner, name, descriptor);
    if (class_is_interface(owner) != is_interface) {
        throw_wrong_kind_of_owner(t, owner, method);
        return NULL;
    }
    if (!method) {
        exception_throw(t, "java/lang/NoSuchMethodError", "'%s'", reference_name(&scratch, owner, name, descriptor));
        return NULL;
    }
    if (from && !(access_check_method(t, from, owner, method) && constrain_method(t, from, owner, method))) return NULL;
    if (method->holder != owner && name == SYMBOL("<init>")) {
        exception_throw(t, "java/lang/NoSuchMethodError", "%s: method '%s' not found",
                        class_external_name(&scratch, owner),
                        descriptor_external_method(&scratch, NULL, name, descriptor));
        return NULL;
    }
    return method->linker ? linker_method(method, descriptor) : method;
}

Method *resolve_special_method(const Class *from, const Class *owner, Method *resolved) {
    bool is_super_call = owner != from && owner != from->super && !class_is_interface(owner) &&
                         resolved->name->text[0] != '<' && class_is_subtype(from, owner);
    if (is_super_call) {
        owner = from->super;
        Method *method = class_find_inherited(owner, resolved->name, resolved->descriptor, ACC_STATIC);
        if (method) return method;
    }
    bool is_inherited_default = class_is_interface(resolved->holder) && resolved->holder != owner;
    return is_inherited_default ? dispatch_select_default(owner, resolved) : resolved;
}

static void throw_conflict(Thread *t, const Method *stand_in) {
    SCRATCH_ARENA(scratch);
    MethodList rivals = class_most_specific_methods(&scratch, stand_in->holder, stand_in->name, stand_in->descriptor);
    const char *names = "";
    VECTOR_EACH (rival, &rivals)
        names = arena_format(&scratch, "%s %s.%s", names, (*rival)->holder->name->text, (*rival)->name->text);
    exception_throw(t, CHANGE_ERROR, "Conflicting default methods:%s", names);
}

void throw_unrunnable_method(Thread *t, Method *method, Ref receiver) {
    SCRATCH_ARENA(scratch);
    if (method->stand_in == STAND_IN_CONFLICT) {
        throw_conflict(t, method);
    } else if (method->stand_in == STAND_IN_NOT_PUBLIC) {
        const Class *klass = receiver ? object_class(receiver) : method->holder;
        exception_throw(t, "java/lang/IllegalAccessError", "'%s'",
                        reference_name(&scratch, klass, method->name, method->descriptor));
    } else if (receiver) {
        exception_throw(t, "java/lang/AbstractMethodError",
                        "Receiver class %s does not define or inherit an implementation of the resolved method "
                        "'abstract %s' of %s %s.",
                        class_external_name(&scratch, object_class(receiver)),
                        descriptor_external_method(&scratch, NULL, method->name, method->descriptor),
                        class_external_kind(method->holder), class_external_name(&scratch, method->holder));
    } else {
        exception_throw(t, "java/lang/AbstractMethodError", "'%s'", method_external_name(&scratch, method));
    }
}
