#include "runtime/access.h"

#include "base/options.h"
#include "runtime/exception.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "runtime/modules.h"
#include "runtime/monitor.h"
#include "runtime/resolve.h"
#include "runtime/whereabouts.h"

#define ACCESS_ERROR "java/lang/IllegalAccessError"
#define CHANGE_ERROR "java/lang/IncompatibleClassChangeError"

// Whether `list`, a NestMembers or PermittedSubclasses attribute of `file`, has `name`.
static bool list_has(const ClassFile *file, Attribute list, const Symbol *name) {
    for (size_t at = 2; at + 2 <= list.length; at += 2) {
        if (constant_symbol(file, read_u16(list.data + at)) == name) return true;
    }
    return false;
}

static bool accepts_nest_member(const Class *host, const Class *member) {
    if (!host->file || host->package != member->package) return false;
    return list_has(host->file, attribute_find(host->file, host->file->attributes, SYMBOL("NestMembers")),
                    member->name);
}

Class *class_nest_host(Thread *t, Class *klass) {
    Class *host = LOAD_ACQUIRE(&klass->nest_host);
    if (host) return host;
    Attribute claim = attribute_find(klass->file, klass->file->attributes, SYMBOL("NestHost"));
    if (!claim.data) return klass;  // A distrusted layer has forgotten even that.
    host = resolve_class(t, klass, read_u16(claim.data));
    if (!host) {
        if (object_is_instance(t->exception, KNOWN_CLASS("java/lang/VirtualMachineError"))) return klass;
        exception_take(t);
        if (options.building_layer) return klass;  // A job may find it.
    }
    return PUBLISH_ONCE(&klass->nest_host, host && accepts_nest_member(host, klass) ? host : klass);
}

bool classes_are_nestmates(Thread *t, Class *one, Class *other) {
    const Class *host = class_nest_host(t, one);
    return !t->exception && class_nest_host(t, other) == host && !t->exception;
}

bool access_allows_class(const Class *from, const Class *target) {
    target = class_element(target);
    if (from->package == target->package || from->is_magic_accessor || !target->file) return true;
    if (from->generated_for) return access_allows_class(from->generated_for, target);
    if (!(target->access & ACC_PUBLIC)) return false;
    const Module *module = class_module(from);
    return module_reads(module, class_module(target)) && package_is_exported(target->package, module);
}

static bool allows_protected(const Class *from, const Class *owner, const Class *holder, uint16_t access) {
    if (class_is_interface(from) || !class_is_subtype(from, holder)) return false;
    return (access & ACC_STATIC) || class_is_subtype(from, owner) || class_is_subtype(owner, from);
}

bool access_allows_member(Thread *t, Class *from, const Class *owner, Class *holder, uint16_t access) {
    if ((access & ACC_PUBLIC) || from == holder || from->is_magic_accessor) return true;
    if (from->generated_for) return access_allows_member(t, from->generated_for, owner, holder, access);
    if (access & ACC_PRIVATE) return classes_are_nestmates(t, from, holder);
    return from->package == holder->package ||
           ((access & ACC_PROTECTED) && allows_protected(from, owner, holder, access));
}

static const char *module_external_name(Thread *t, Arena *arena, const Module *module) {
    if (module->name) return arena_format(arena, "module %s", module->name->text);
    Ref object = module_object(module);
    return arena_format(arena, "unnamed module @0x%x", object ? (unsigned)object_identity_hash(t, object) : 0);
}

// Why the module system keeps `from` from the public class `target`.
static const char *module_denial(Thread *t, Arena *arena, const Class *from, const Class *target) {
    const char *user = module_external_name(t, arena, class_module(from));
    const char *owner = module_external_name(t, arena, class_module(target));
    const char *reason = module_reads(class_module(from), class_module(target))
                             ? arena_format(arena, "%s does not export %s to %s", owner,
                                            name_with_dots(arena, target->package->name->text), user)
                             : arena_format(arena, "%s does not read %s", user, owner);
    return arena_format(arena, "class %s (in %s) cannot access class %s (in %s) because %s",
                        class_external_name(arena, from), user, class_external_name(arena, target), owner, reason);
}

bool access_check_class(Thread *t, const Class *from, const Class *target) {
    if (access_allows_class(from, target)) return true;
    SCRATCH_ARENA(scratch);
    target = class_element(target);
    if (target->access & ACC_PUBLIC) {
        exception_throw(t, ACCESS_ERROR, "%s", module_denial(t, &scratch, from, target));
    } else {
        exception_throw(t, ACCESS_ERROR, "failed to access class %s from class %s (%s)",
                        class_external_name(&scratch, target), class_external_name(&scratch, from),
                        classes_whereabouts(&scratch, target, from));
    }
    return false;
}

static const char *visibility_word(uint16_t access) {
    return access & ACC_PROTECTED ? "protected " : access & ACC_PRIVATE ? "private " : "";
}

bool access_check_field(Thread *t, Class *from, const Class *owner, const Field *field) {
    if (access_allows_member(t, from, owner, field->holder, field->access)) return true;
    if (t->exception) return false;
    SCRATCH_ARENA(scratch);
    exception_throw(t, ACCESS_ERROR, "class %s tried to access %sfield %s.%s (%s)", class_external_name(&scratch, from),
                    visibility_word(field->access), class_external_name(&scratch, field->holder), field->name->text,
                    classes_whereabouts(&scratch, from, field->holder));
    return false;
}

bool access_check_method(Thread *t, Class *from, const Class *owner, const Method *method) {
    if (class_is_array(owner) && method->name == SYMBOL("clone")) return true;
    if (access_allows_member(t, from, owner, method->holder, method->access)) return true;
    if (t->exception) return false;
    SCRATCH_ARENA(scratch);
    exception_throw(t, ACCESS_ERROR, "class %s tried to access %s%smethod '%s' (%s)",
                    class_external_name(&scratch, from), method->access & ACC_ABSTRACT ? "abstract " : "",
                    visibility_word(method->access), method_external_name(&scratch, method),
                    classes_whereabouts(&scratch, from, method->holder));
    return false;
}

static bool permits(const Class *super, const Class *klass) {
    const ClassFile *file = super->file;
    Attribute permitted = attribute_find(file, file->attributes, SYMBOL("PermittedSubclasses"));
    if (!permitted.data) return true;
    if (class_module(klass) != class_module(super)) return false;
    if (!(klass->access & ACC_PUBLIC) && klass->package != super->package) return false;
    return list_has(file, permitted, klass->name);
}

// Subclassing there gives powers that only the accessors which reflection generates may have.
static bool extends_reflection_internals(const Class *klass, const Class *super) {
    const Loader *loader = klass->loader;
    if (super->package->name != SYMBOL("jdk/internal/reflect") || super->loader->kind != LOADER_BOOT) return false;
    if (loader->kind == LOADER_BOOT || class_is_interface(super)) return false;
    return !*loader->object ||
           object_class(*loader->object) != KNOWN_CLASS("jdk/internal/reflect/DelegatingClassLoader");
}

static COLD void throw_inaccessible_supertype(Thread *t, const Class *klass, const Class *super) {
    SCRATCH_ARENA(scratch);
    bool is_interface = class_is_interface(super);
    if (super->access & ACC_PUBLIC) {
        exception_throw(t, ACCESS_ERROR, "%s check failed: %s", is_interface ? "superinterface" : "superclass access",
                        module_denial(t, &scratch, klass, super));
        return;
    }
    const char *role = is_interface                   ? "superinterface"
                       : super->access & ACC_ABSTRACT ? "abstract superclass"
                                                      : "superclass";
    exception_throw(t, ACCESS_ERROR, "class %s cannot access its %s %s (%s)", class_external_name(&scratch, klass),
                    role, class_external_name(&scratch, super), classes_whereabouts(&scratch, klass, super));
}

// What `klass` cannot do with `super` because that is final or sealed, or NULL.
static const char *forbidden_inheritance(const Class *klass, const Class *super) {
    if (super->access & ACC_FINAL) return "inherit from final class";
    if (permits(super, klass)) return NULL;
    if (!class_is_interface(super)) return "inherit from sealed class";
    return class_is_interface(klass) ? "extend sealed interface" : "implement sealed interface";
}

static bool check_supertype(Thread *t, const Class *klass, const Class *super) {
    SCRATCH_ARENA(scratch);
    const char *forbidden = forbidden_inheritance(klass, super);
    if (forbidden) {
        exception_throw(t, CHANGE_ERROR, "class %s cannot %s %s", class_external_name(&scratch, klass), forbidden,
                        class_external_name(&scratch, super));
    } else if (extends_reflection_internals(klass, super)) {
        exception_throw(t, ACCESS_ERROR, "class %s loaded by %s cannot access jdk/internal/reflect superclass %s",
                        class_external_name(&scratch, klass), loader_external_name(&scratch, klass->loader),
                        class_external_name(&scratch, super));
    } else if (!access_allows_class(klass, super)) {
        throw_inaccessible_supertype(t, klass, super);
    } else {
        return true;
    }
    return false;
}

bool access_check_supertypes(Thread *t, const Class *klass) {
    // Most classes extend Object, which passes every check.
    if (klass->super && klass->super->super && !check_supertype(t, klass, klass->super)) return false;
    for (uint32_t i = klass->interface_count; i-- > 0;) {
        if (!check_supertype(t, klass, klass->interfaces[i])) return false;
    }
    return true;
}
