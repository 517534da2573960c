// Call sites and constants that the class library links, through java.lang.invoke.MethodHandleNatives.
#include "runtime/dynamic.h"

#include "base/activity.h"
#include "base/lock.h"
#include "classfile/opcodes.h"
#include "runtime/access.h"
#include "runtime/allocate.h"
#include "runtime/boxing.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/loading.h"
#include "runtime/member_name.h"
#include "runtime/reflection.h"
#include "runtime/resolve.h"

#define UPCALL(name, descriptor) KNOWN_METHOD("java/lang/invoke/MethodHandleNatives", name, descriptor)
#define OBJECT "Ljava/lang/Object;"
#define CLASS "Ljava/lang/Class;"
#define STRING "Ljava/lang/String;"
#define MEMBER "Ljava/lang/invoke/MemberName;"

// The mirror of the field type at `type`, which `from` must be allowed to name.
static Ref accessible_type(Thread *t, Class *from, const char *type) {
    Class *klass = class_load_descriptor(t, from->loader, type);
    return klass && class_check_naming(t, from, klass) ? class_mirror(klass) : 0;
}

static Ref method_type_new(Thread *t, Class *from, const Symbol *descriptor) {
    HANDLE_SCOPE(t);
    Handle parameters = handle_new(t, reflect_parameter_types(t, from->loader, descriptor));
    if (!*parameters) return 0;
    for (int32_t i = 0; i < array_length(*parameters); i++) {
        if (!class_check_naming(t, from, mirror_class(ARRAY_DATA(Ref, *parameters)[i]))) return 0;
    }
    Ref result = accessible_type(t, from, descriptor_return_type(descriptor));
    if (!result) return 0;
    Method *find = UPCALL("findMethodHandleType", "(" CLASS "[" CLASS ")Ljava/lang/invoke/MethodType;");
    return call_static(t, find, result, *parameters).ref;
}

// The name and the type (a MethodType or a Class) of a member or dynamic entry.
typedef struct NameAndType {
    Handle name, type;
} NameAndType;

static bool name_and_type_resolve(Thread *t, Class *from, uint32_t index, NameAndType *result) {
    const Symbol *descriptor = constant_member_descriptor(from->file, index);
    result->type = handle_new(t, descriptor->text[0] == '(' ? method_type_new(t, from, descriptor)
                                                            : accessible_type(t, from, descriptor->text));
    if (!*result->type) return false;
    result->name = handle_new(t, string_intern_symbol(t, constant_member_name(from->file, index)));
    return *result->name;
}

static Ref method_handle_new(Thread *t, Class *from, uint32_t index) {
    HANDLE_SCOPE(t);
    int32_t kind = from->file->constants[index].handle.kind;
    uint32_t member = from->file->constants[index].handle.member;
    Class *owner = resolve_class(t, from, from->file->constants[member].member.owner);
    NameAndType named;
    if (!owner || !name_and_type_resolve(t, from, member, &named)) return 0;
    if (kind > REF_PUT_STATIC && !resolve_method(t, from, member)) return 0;
    Method *link =
        UPCALL("linkMethodHandleConstant", "(" CLASS "I" CLASS STRING OBJECT ")Ljava/lang/invoke/MethodHandle;");
    return call_static(t, link, class_mirror(from), kind, class_mirror(owner), *named.name, *named.type).ref;
}

// Any loadable constant, boxed. Only the pending exception tells of failure.
static Ref constant_object(Thread *t, Class *from, uint32_t index) {
    const Constant *constant = &from->file->constants[index];
    switch (from->file->tags[index]) {
    case CONSTANT_INTEGER: return box_new(t, TYPE_INT, (Value){.j = constant->bits32});
    case CONSTANT_FLOAT: return box_new(t, TYPE_FLOAT, (Value){.j = constant->bits32});
    case CONSTANT_LONG: return box_new(t, TYPE_LONG, (Value){.j = (int64_t)constant->bits64});
    case CONSTANT_DOUBLE: return box_new(t, TYPE_DOUBLE, (Value){.j = (int64_t)constant->bits64});
    case CONSTANT_CLASS: {
        const Class *klass = resolve_class(t, from, index);
        return klass ? class_mirror(klass) : 0;
    }
    default: {
        const Ref *object = resolve_object(t, from, index);
        return object ? *object : 0;
    }
    }
}

// A DYNAMIC or INVOKE_DYNAMIC entry with all its parts resolved (JVMS 5.4.3.6).
typedef struct Bootstrap {
    Handle method;
    NameAndType named;
    Handle arguments;  // An Object[], or null for none.
} Bootstrap;

static bool resolve_parts(Thread *t, Class *from, uint32_t index, Bootstrap *result) {
    if (!thread_poll(t)) return false;  // A dynamic constant can be its own argument.
    const BootstrapMethod *specifier = &from->file->bootstraps[from->file->constants[index].member.owner];
    result->method = resolve_object(t, from, specifier->handle);
    if (!result->method || !name_and_type_resolve(t, from, index, &result->named)) return false;
    int32_t count = specifier->argument_count;
    result->arguments = handle_new(t, count ? array_new(t, KNOWN_CLASS("[" OBJECT), count) : 0);
    for (int32_t i = 0; i < count && !t->exception; i++) {
        Ref argument = constant_object(t, from, specifier->arguments[i]);
        array_store_ref(*result->arguments, i, argument);
    }
    return !t->exception;
}

// What a class loader or the security manager throws is wrapped as if the bootstrap method had thrown it.
static void wrap_unless_error(Thread *t) {
    if (object_is_instance(t->exception, KNOWN_CLASS("java/lang/Error"))) return;
    Method *wrap = KNOWN_METHOD("java/lang/BootstrapMethodError", "<init>", "(Ljava/lang/Throwable;)V");
    Ref error = call_new(t, wrap, exception_take(t));
    if (error) t->exception = error;
}

static bool bootstrap_resolve(Thread *t, Class *from, uint32_t index, Bootstrap *result) {
    if (!resolve_parts(t, from, index, result)) wrap_unless_error(t);
    return !t->exception;
}

static Ref computed_constant_new(Thread *t, Class *from, uint32_t index) {
    HANDLE_SCOPE(t);
    Bootstrap b;
    if (!bootstrap_resolve(t, from, index, &b)) return 0;
    Method *link = UPCALL("linkDynamicConstant", "(" OBJECT "I" OBJECT OBJECT OBJECT OBJECT ")" OBJECT);
    Value constant =
        call_static(t, link, class_mirror(from), (int32_t)index, *b.method, *b.named.name, *b.named.type, *b.arguments);
    return t->exception ? 0 : constant.ref;
}

Ref dynamic_constant_new(Thread *t, Class *from, uint32_t index) {
    Ref constant;
    switch (from->file->tags[index]) {
    case CONSTANT_METHOD_TYPE: constant = method_type_new(t, from, constant_symbol(from->file, index)); break;
    case CONSTANT_METHOD_HANDLE: constant = method_handle_new(t, from, index); break;
    default: constant = computed_constant_new(t, from, index);
    }
    return t->exception ? 0 : constant;
}

// These two return the MemberName to call, and leave its last argument in the array `appendix`.

static Ref link_bootstrapped(Thread *t, Class *from, uint32_t index, Handle appendix) {
    Bootstrap b;
    if (!bootstrap_resolve(t, from, index, &b)) return 0;
    Method *link = UPCALL("linkCallSite", "(" OBJECT "I" OBJECT OBJECT OBJECT OBJECT "[" OBJECT ")" MEMBER);
    Value member = call_static(t, link, class_mirror(from), (int32_t)index, *b.method, *b.named.name, *b.named.type,
                               *b.arguments, *appendix);
    return member.ref;
}

static Ref link_polymorphic(Thread *t, Class *from, uint32_t index, Handle appendix) {
    const Method *declared = resolve_method(t, from, index);
    NameAndType named;
    if (!declared || !name_and_type_resolve(t, from, index, &named)) return 0;
    Method *link = UPCALL("linkMethod", "(" CLASS "I" CLASS STRING OBJECT "[" OBJECT ")" MEMBER);
    Value member = call_static(t, link, class_mirror(from), REF_INVOKE_VIRTUAL, class_mirror(declared->holder),
                               *named.name, *named.type, *appendix);
    return member.ref;
}

// Of threads that link one site at once, the first to finish decides for all, by a target or by an error.
static Lock settling = LOCK_INITIALIZER;

bool call_site_publish(CallSite *site, Method *target) {
    LOCK_SCOPE(&settling);
    if (!site->target && !site->error) STORE_RELEASE(&site->target, target);
    return site->target != NULL;
}

static void call_site_settle(Thread *t, Loader *loader, CallSite *site, Ref member, Ref appendix) {
    bool failed_for_good = t->exception && object_is_instance(t->exception, KNOWN_CLASS("java/lang/LinkageError"));
    Method *target = t->exception ? NULL : member_name_method(member);
    LOCK_SCOPE(&settling);
    if (site->target || site->error) {
        if (failed_for_good) exception_take(t);
    } else if (failed_for_good) {
        STORE_RELEASE(&site->error, loader_root_new(loader, t->exception));
    } else if (target) {
        site->appendix = appendix ? loader_root_new(loader, appendix) : NULL;
        STORE_RELEASE(&site->target, target);
    }
}

void call_site_fail(Thread *t, Loader *loader, CallSite *site) {
    wrap_unless_error(t);
    call_site_settle(t, loader, site, 0, 0);
}

static void link_through_library(Thread *t, Method *caller, CallSite *site) {
    const uint8_t *at = caller->info->code + site->bci;
    HANDLE_SCOPE(t);
    Handle appendix = handle_new(t, array_new(t, KNOWN_CLASS("[" OBJECT), 1));
    if (!*appendix) return;
    Ref member =
        (*at == OP_invokedynamic ? link_bootstrapped : link_polymorphic)(t, caller->holder, read_u16(at + 1), appendix);
    call_site_settle(t, caller->holder->loader, site, member, ARRAY_DATA(Ref, *appendix)[0]);
}

bool call_site_link(Thread *t, Method *caller, CallSite *site) {
    ACTIVITY_SCOPE(ACTIVITY_LINKING);
    if (!LOAD_ACQUIRE(&site->target) && !LOAD_ACQUIRE(&site->error)) {
        if (caller->info->code[site->bci] == OP_invokedynamic && call_site_link_directly(t, caller, site)) return true;
        if (t->exception) {
            call_site_fail(t, caller->holder->loader, site);
        } else {
            link_through_library(t, caller, site);
        }
    }
    if (!t->exception && !LOAD_ACQUIRE(&site->target)) t->exception = *LOAD_ACQUIRE(&site->error);
    return !t->exception;
}

// Claiming a layer's target may unlink the site instead.
Method *call_site_ready_target(Thread *t, Method *caller, CallSite *site) {
    for (;;) {
        Method *target = LOAD_ACQUIRE(&site->target);
        if (target ? !class_initialize(t, target->holder) : !call_site_link(t, caller, site)) return NULL;
        if (target && class_state(target->holder) != CLASS_CACHED) return target;
    }
}
