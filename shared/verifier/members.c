// The type rules of the instructions that name a field or a method (JVMS 4.10.1.9).
#include "verifier/checker.h"

static VType owner_of(const Checker *c, uint32_t index) {
    return vtype_named(constant_symbol(c->file, c->file->constants[index].member.owner));
}

// A protected member of another package may be used only on instances of this class (JVMS 4.10.1.8).
static bool breaks_protection(Checker *c, uint32_t index, VType object) {
    return object != c->this_type && checker_ok(c) && is_protected_member(c, index) &&
           !is_assignable_slow(c, object, c->this_type, true);
}

static void check_protected_data(Checker *c, uint32_t index, VType object) {
    if (!breaks_protection(c, index, object)) return;
    reject(c, reason_mismatch_at(c, object, "stack", c->state.stack_count, c->this_type),
           "Bad access to protected data in %s", opcode_info[*checker_instruction(c)].name);
}

static bool declares_field(const ClassFile *file, uint32_t index) {
    for (uint32_t i = 0; i < file->field_count; i++) {
        if (file->fields[i].name == constant_member_name(file, index) &&
            file->fields[i].descriptor == constant_member_descriptor(file, index))
            return true;
    }
    return false;
}

// A constructor may set its own class's fields before it calls another constructor.
static void check_putfield_object(Checker *c, uint32_t index) {
    VType owner = owner_of(c, index), object = stack_pop(c, VT_TOP);
    if (object == VT_UNINITIALIZED_THIS && owner == c->this_type && declares_field(c->file, index)) return;
    if (!is_assignable(c, object, owner))
        reject(c, reason_mismatch_at(c, object, "stack", c->state.stack_count, owner),
               "Bad type on operand stack in putfield");
    check_protected_data(c, index, object);
}

void check_field_access(Checker *c, Opcode opcode) {
    uint32_t index = read_u16(checker_instruction(c) + 1);
    if (!check_constant(c, index, 1 << CONSTANT_FIELD)) return;
    VType owner = owner_of(c, index), type = prototype_of_member(c, index)->result;
    if (opcode >= OP_getfield && vtype_is_array(owner))
        reject(c, reason_invalid(c, owner), "Expecting reference to class in class %s at constant pool index %u",
               checker_class_name(c), index);
    if (opcode == OP_getfield) check_protected_data(c, index, stack_pop(c, owner));
    if (opcode == OP_getfield || opcode == OP_getstatic) {
        stack_push(c, type);
    } else {
        stack_pop(c, type);
    }
    if (opcode == OP_putfield) check_putfield_object(c, index);
}

static uint32_t callable_tags(const Checker *c, Opcode opcode) {
    if (opcode == OP_invokedynamic) return 1 << CONSTANT_INVOKE_DYNAMIC;
    if (opcode == OP_invokeinterface) return 1 << CONSTANT_INTERFACE_METHOD;
    if (opcode == OP_invokevirtual || c->file->major_version < JAVA_8) return 1 << CONSTANT_METHOD;
    return 1 << CONSTANT_METHOD | 1 << CONSTANT_INTERFACE_METHOD;
}

static void check_operand_bytes(Checker *c, Opcode opcode, const Prototype *prototype) {
    const uint8_t *at = checker_instruction(c);
    if (opcode == OP_invokeinterface) {
        if (at[3] != prototype->parameter_slots + 1)
            reject(c, BAD_CODE, "Inconsistent args count operand in invokeinterface");
        if (at[4]) reject(c, BAD_CODE, "Fourth operand byte of invokeinterface must be zero");
    } else if (opcode == OP_invokedynamic && (at[3] || at[4])) {
        reject(c, BAD_CODE, "Third and fourth operand bytes of invokedynamic must be zero");
    }
}

static bool is_this_or_super(const Checker *c, VType type) {
    return type == c->this_type || type == vtype_named(c->file->super_name);
}

static void check_special_owner(Checker *c, uint32_t index) {
    const ClassFile *file = c->file;
    VType owner = owner_of(c, index);
    if (is_this_or_super(c, owner)) return;
    for (uint32_t i = 0; i < file->interface_count; i++) {
        if (owner == vtype_named(constant_symbol(file, file->interfaces[i]))) return;
    }
    if (!is_assignable(c, c->this_type, owner))
        reject(c, BAD_CODE, "Bad invokespecial instruction: current class isn't assignable to reference class.");
    if (file->tags[index] == CONSTANT_INTERFACE_METHOD)
        reject(c, BAD_CODE,
               "Bad invokespecial instruction: interface method reference is in an indirect superinterface.");
}

static void check_construction(Checker *c, uint32_t index) {
    VType owner = owner_of(c, index), object = stack_pop(c, VT_ANY_REFERENCE);
    if (object == VT_UNINITIALIZED_THIS) {
        if (!is_this_or_super(c, owner)) reject(c, reason_mismatch(c, owner, c->this_type), "Bad <init> method call");
        state_replace(c, object, c->this_type);
        c->state.this_is_uninitialized = false;
    } else if (object >= VT_UNINITIALIZED && object < VT_NULL) {
        VType made = check_class_constant(c, read_u16(c->method->code + (object - VT_UNINITIALIZED) + 1));
        if (made != owner) reject(c, reason_mismatch(c, made, owner), "Call to wrong <init> method");
        if (breaks_protection(c, index, made))
            reject(c, reason_mismatch(c, made, c->this_type), "Bad access to protected <init> method");
        state_replace(c, object, made);
    } else {
        reject(c, reason_invalid(c, object), "Bad operand type when invoking <init>");
    }
}

// Arrays make Object's protected clone public.
static void check_virtual_receiver(Checker *c, uint32_t index) {
    VType owner = owner_of(c, index), object = stack_pop(c, owner);
    bool clones_array = vtype_is_array(object) && constant_member_name(c->file, index) == SYMBOL("clone");
    if (!clones_array) check_protected_data(c, index, object);
}

void check_invoke(Checker *c, Opcode opcode) {
    uint32_t index = read_u16(checker_instruction(c) + 1);
    if (!check_constant(c, index, callable_tags(c, opcode))) return;
    const Prototype *prototype = prototype_of_member(c, index);
    const Symbol *name = constant_member_name(c->file, index);
    bool constructs = opcode == OP_invokespecial && name == SYMBOL("<init>");
    check_operand_bytes(c, opcode, prototype);
    if (name->text[0] == '<' && !constructs) reject(c, BAD_CODE, "Illegal call to internal method");
    if (opcode == OP_invokespecial && !constructs) check_special_owner(c, index);
    for (uint32_t i = prototype->parameter_count; i-- && checker_ok(c);) stack_pop(c, prototype->parameters[i]);
    if (constructs) {
        check_construction(c, index);
    } else if (opcode == OP_invokevirtual) {
        check_virtual_receiver(c, index);
    } else if (opcode == OP_invokespecial || opcode == OP_invokeinterface) {
        stack_pop(c, opcode == OP_invokespecial ? c->this_type : owner_of(c, index));
    }
    stack_push(c, prototype->result);
}
