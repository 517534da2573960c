// Verification types, and the only questions about them that need other classes (JVMS 4.10.1.2, 4.10.1.8).
#include "verifier/checker.h"

VType vtype_of_basic(BasicType type) {
    switch (type) {
    case TYPE_FLOAT: return VT_FLOAT;
    case TYPE_LONG: return VT_LONG;
    case TYPE_DOUBLE: return VT_DOUBLE;
    case TYPE_VOID: return VT_VOID;
    case TYPE_REFERENCE: return VT_ANY_REFERENCE;
    default: return VT_INT;
    }
}

VType vtype_of_descriptor(const char *descriptor) {
    BasicType type = type_of_descriptor(descriptor);
    return type == TYPE_REFERENCE ? vtype_named(descriptor_class_name(descriptor)) : vtype_of_basic(type);
}

const Prototype *prototype_new(Arena *arena, const Symbol *descriptor) {
    const char *type = descriptor->text;
    uint32_t slots = *type == '(' ? descriptor_parameter_slots(descriptor) : 0;
    Prototype *prototype = arena_allocate(arena, sizeof(Prototype) + slots * sizeof(VType));
    prototype->parameter_slots = (uint16_t)MIN(slots, UINT16_MAX);
    if (*type == '(') {
        for (type++; *type != ')'; type = descriptor_skip(type))
            prototype->parameters[prototype->parameter_count++] = vtype_of_descriptor(type);
        type++;
    }
    prototype->result = vtype_of_descriptor(type);
    return prototype;
}

const Prototype *prototype_of_member(Checker *c, uint32_t index) {
    const Prototype **known = &c->prototypes[c->file->constants[index].member.descriptor];
    if (!*known) *known = prototype_new(&c->class_arena, constant_member_descriptor(c->file, index));
    return *known;
}

// A hidden class can be found under its name only by itself.
static const void *load(Checker *c, VType type) {
    if (!checker_ok(c)) return NULL;
    if (type == c->this_type) return c->host->current;
    const void *klass = c->host->load(c->host->context, vtype_name(type));
    if (!klass) c->result = VERIFY_ABORTED;
    return klass;
}

static bool is_subclass(const VerifierHost *host, const void *klass, const void *super) {
    while (klass && klass != super) klass = host->super_of(klass);
    return klass != NULL;
}

// Any object may pass for an interface: invokeinterface checks at run time. So `from` need not be loaded then.
static bool is_assignable_to_class(Checker *c, VType from, VType to, bool for_protected_access) {
    const void *target = load(c, to);
    if (!target) return false;
    if (c->host->file_of(target)->access & ACC_INTERFACE) {
        if (vtype_is_array(from)) return to == VTYPE("java/lang/Cloneable") || to == VTYPE("java/io/Serializable");
        return !for_protected_access || from != VTYPE("java/lang/Object");
    }
    return !vtype_is_array(from) && is_subclass(c->host, load(c, from), target);
}

bool is_assignable_slow(Checker *c, VType from, VType to, bool for_protected_access) {
    if (!vtype_is_named(to) || !vtype_is_named(from)) return from == VT_NULL && vtype_is_named(to);
    while (from != to && vtype_is_array(to)) {
        if (!vtype_is_array(from)) return false;
        from = vtype_of_descriptor(vtype_name(from)->text + 1);
        to = vtype_of_descriptor(vtype_name(to)->text + 1);
        if (!vtype_is_named(from) || !vtype_is_named(to)) return false;
    }
    return from == to || to == VTYPE("java/lang/Object") || is_assignable_to_class(c, from, to, for_protected_access);
}

// The flags of a member that `file` declares, or -1.
static int32_t declared_access(const ClassFile *file, const Symbol *name, const Symbol *descriptor) {
    if (descriptor->text[0] == '(') {
        for (uint32_t i = 0; i < file->method_count; i++) {
            if (file->methods[i].name == name && file->methods[i].descriptor == descriptor)
                return file->methods[i].access;
        }
    } else {
        for (uint32_t i = 0; i < file->field_count; i++) {
            if (file->fields[i].name == name && file->fields[i].descriptor == descriptor) return file->fields[i].access;
        }
    }
    return -1;
}

bool is_protected_member(Checker *c, uint32_t index) {
    const VerifierHost *host = c->host;
    const Symbol *owner_name = constant_symbol(c->file, c->file->constants[index].member.owner);
    const void *owner = host->super_of(host->current);
    while (owner && host->file_of(owner)->name != owner_name) owner = host->super_of(owner);
    for (const void *klass = owner; klass; klass = host->super_of(klass)) {
        int32_t access = declared_access(host->file_of(klass), constant_member_name(c->file, index),
                                         constant_member_descriptor(c->file, index));
        if (access < 0) continue;
        // To this class's loader, the name could mean a class other than the superclass.
        return (access & ACC_PROTECTED) && !host->same_package(host->current, klass) &&
               load(c, vtype_named(owner_name)) == owner;
    }
    return false;
}
