// The type rule of each instruction (JVMS 4.10.1.9), but for those that name a field or method. Most follow from their
// row in opcodes.def.
#include "verifier/checker.h"

#include <string.h>

enum { MAX_DIMENSIONS = 255, FIRST_ARRAY_CODE = 4, LAST_ARRAY_CODE = 11 };

bool check_constant(Checker *c, uint32_t index, uint32_t allowed_tags) {
    if (LIKELY(allowed_tags & 1U << constant_tag(c->file, index))) return true;
    bool exists = index > 0 && index < c->file->constant_count;
    reject(c, arena_format(&c->method_arena, "Constant pool index %u is invalid", index), "Illegal %s %u in class %s",
           exists ? "type at constant pool entry" : "constant pool index", index, checker_class_name(c));
    return false;
}

VType check_class_constant(Checker *c, uint32_t index) {
    return check_constant(c, index, 1 << CONSTANT_CLASS) ? vtype_named(constant_symbol(c->file, index)) : VT_TOP;
}

static VType class_operand(Checker *c) { return check_class_constant(c, read_u16(checker_instruction(c) + 1)); }

static void reject_operand(Checker *c, VType type) {
    reject(c, reason_invalid(c, type), "Bad type on operand stack in %s", opcode_info[*checker_instruction(c)].name);
}

static void pop_operands(Checker *c, const OpcodeInfo *info) {
    for (uint32_t i = sizeof info->pops - 1; i--;) {
        if (info->pops[i]) stack_pop(c, vtype_of_basic((BasicType)info->pops[i]));
    }
}

static void check_variable_access(Checker *c, const OpcodeInfo *info) {
    uint32_t index = bytecode_local(checker_instruction(c));
    if (info->pushes[0]) {
        stack_push(c, local_load(c, index, vtype_of_basic((BasicType)info->pushes[0])));
    } else if (info->pops[0]) {
        local_store(c, index, stack_pop(c, vtype_of_basic((BasicType)info->pops[0])));
    } else {
        local_load(c, index, VT_INT);
    }
}

static VType constant_type(Checker *c, uint32_t index) {
    switch (constant_tag(c->file, index)) {
    case CONSTANT_INTEGER: return VT_INT;
    case CONSTANT_FLOAT: return VT_FLOAT;
    case CONSTANT_LONG: return VT_LONG;
    case CONSTANT_DOUBLE: return VT_DOUBLE;
    case CONSTANT_STRING: return VTYPE("java/lang/String");
    case CONSTANT_CLASS: return VTYPE("java/lang/Class");
    case CONSTANT_METHOD_HANDLE: return VTYPE("java/lang/invoke/MethodHandle");
    case CONSTANT_METHOD_TYPE: return VTYPE("java/lang/invoke/MethodType");
    case CONSTANT_DYNAMIC: return prototype_of_member(c, index)->result;
    default: return VT_TOP;
    }
}

static void check_ldc(Checker *c, Opcode opcode) {
    const uint8_t *at = checker_instruction(c);
    uint32_t index = opcode == OP_ldc ? at[1] : read_u16(at + 1);
    VType type = constant_type(c, index);
    bool fits = type != VT_TOP && vtype_is_wide(type) == (opcode == OP_ldc2_w);
    if (check_constant(c, index, fits ? UINT32_MAX : 0)) stack_push(c, type);
}

// Pops the index and the array of an access to elements of the `kind`th type, in the order of the opcodes.
static VType pop_array(Checker *c, uint32_t kind) {
    static const char elements[][3] = {"I", "J", "F", "D", "L[", "BZ", "C", "S"};
    stack_pop(c, VT_INT);
    VType array = stack_pop(c, VT_ANY_REFERENCE);
    if (array == VT_NULL || (vtype_is_array(array) && strchr(elements[kind], vtype_name(array)->text[1]))) return array;
    reject_operand(c, array);
    return VT_NULL;
}

static void check_array_load(Checker *c, Opcode opcode) {
    VType array = pop_array(c, opcode - OP_iaload);
    if (opcode != OP_aaload) {
        stack_push(c, vtype_of_basic((BasicType)opcode_info[opcode].pushes[0]));
    } else {
        stack_push(c, array == VT_NULL ? VT_NULL : vtype_of_descriptor(vtype_name(array)->text + 1));
    }
}

static void check_array_store(Checker *c, Opcode opcode) {
    stack_pop(c, opcode == OP_aastore ? VTYPE("java/lang/Object")
                                      : vtype_of_basic((BasicType)opcode_info[opcode].pops[2]));
    pop_array(c, opcode - OP_iastore);
}

// Whether the `count` slots that lie under `depth` others are whole values.
static bool has_whole_values(Checker *c, uint32_t depth, uint32_t count) {
    if (!stack_has(c, depth + count)) return false;
    const VType *slots = c->state.stack + c->state.stack_count - depth - count;
    for (uint32_t i = 0; i < count; i++) {
        if (slots[i] != VT_TOP && (i || !vtype_is_high(slots[i]))) continue;
        reject(c, reason_invalid(c, slots[i]), "Bad type on operand stack");
        return false;
    }
    return true;
}

static void check_pop(Checker *c, uint32_t count) {
    if (has_whole_values(c, 0, count)) c->state.stack_count -= count;
}

// Copies the top `count` slots to below the `skipped` that lie under them.
static void check_dup(Checker *c, uint32_t count, uint32_t skipped) {
    if (!has_whole_values(c, 0, count) || !has_whole_values(c, count, skipped) || !stack_has_room(c, count)) return;
    VType *bottom = c->state.stack + c->state.stack_count - count - skipped;
    for (uint32_t i = count + skipped; i--;) bottom[count + i] = bottom[i];
    for (uint32_t i = 0; i < count; i++) bottom[i] = bottom[count + skipped + i];
    c->state.stack_count += count;
}

static void check_swap(Checker *c) {
    if (!has_whole_values(c, 0, 1) || !has_whole_values(c, 1, 1)) return;
    VType upper = stack_pop(c, VT_TOP), lower = stack_pop(c, VT_TOP);
    stack_push(c, upper);
    stack_push(c, lower);
}

static void check_jump(Checker *c, int64_t target) {
    const TypeState *frame = stack_map_at(c, target);
    const char *reason = frame ? state_mismatch(c, &c->state, frame) : NULL;
    if (!reason || !checker_ok(c)) return;
    if (c->state.stack_count == frame->stack_count) c->bci = (uint32_t)target;  // Where `java` reports a wrong type.
    reject(c, reason, "Inconsistent stackmap frames at branch target %d", (int32_t)target);
}

static void check_switch(Checker *c) {
    const uint8_t *code = c->method->code;
    int64_t bci = c->bci;
    for (uint32_t at = c->bci + 1; at % 4 && c->file->major_version < JAVA_7; at++) {
        if (code[at]) reject(c, BAD_CODE, "Nonzero padding byte in lookupswitch or tableswitch");
    }
    stack_pop(c, VT_INT);
    Switch cases = bytecode_switch(code, c->bci);
    for (uint32_t i = 1; i < cases.count; i++) {
        if (switch_key(&cases, i - 1) >= switch_key(&cases, i)) reject(c, BAD_CODE, "Bad lookupswitch instruction");
    }
    check_jump(c, bci + cases.default_offset);
    for (uint32_t i = 0; i < cases.count && checker_ok(c); i++) check_jump(c, bci + switch_offset(&cases, i));
}

static void check_return(Checker *c, const OpcodeInfo *info) {
    if (!info->pops[0]) {
        if (c->return_type != VT_VOID) reject(c, BAD_CODE, "Method expects a return value");
        if (c->state.this_is_uninitialized && c->method->name == SYMBOL("<init>"))
            reject(c, BAD_CODE, "Constructor must call super() or this() before return");
        return;
    }
    VType type = stack_pop(c, vtype_of_basic((BasicType)info->pops[0]));
    if (is_assignable(c, type, c->return_type)) return;
    const char *reason = reason_mismatch_at(c, type, "stack", c->state.stack_count, c->return_type);
    reject(c, arena_format(&c->method_arena, "%s (from method signature)", reason),
           c->return_type == VT_VOID ? "Method does not expect a return value" : "Bad return type");
}

static void check_new(Checker *c) {
    VType type = class_operand(c);
    if (vtype_is_array(type)) reject(c, reason_invalid(c, type), "Illegal new instruction");
    stack_push(c, VT_UNINITIALIZED + c->bci);
}

static void check_newarray(Checker *c) {
    uint8_t code = checker_instruction(c)[1];
    if (code < FIRST_ARRAY_CODE || code > LAST_ARRAY_CODE) {
        reject(c, BAD_CODE, "Illegal newarray instruction");
        return;
    }
    stack_pop(c, VT_INT);
    stack_push(c, vtype_named(symbol_intern((char[]){'[', (char)type_of_array_code(code)}, 2)));
}

static size_t dimensions_of(VType type) { return vtype_is_named(type) ? strspn(vtype_name(type)->text, "[") : 0; }

static void check_anewarray(Checker *c) {
    VType component = class_operand(c);
    stack_pop(c, VT_INT);
    if (!checker_ok(c)) return;
    size_t dimensions = dimensions_of(component);
    const char *name = arena_format(&c->method_arena, dimensions ? "[%s" : "[L%s;", vtype_name(component)->text);
    if (dimensions >= MAX_DIMENSIONS) {
        reject(c, BAD_CODE, "Illegal anewarray instruction, array has more than 255 dimensions");
    } else if (strlen(name) > SYMBOL_MAX_LENGTH) {
        reject(c, BAD_CODE, "Illegal anewarray instruction, array has too long a name");
    } else {
        stack_push(c, vtype_named(symbol_of(name)));
    }
}

static void check_multianewarray(Checker *c) {
    VType type = class_operand(c);
    uint32_t dimensions = checker_instruction(c)[3];
    if (!vtype_is_array(type))
        reject(c, reason_invalid(c, type), "Illegal constant pool index in multianewarray instruction");
    if (dimensions < 1 || dimensions > dimensions_of(type))
        reject(c, BAD_CODE, "Illegal dimension in multianewarray instruction: %u", dimensions);
    for (; dimensions; dimensions--) stack_pop(c, VT_INT);
    stack_push(c, type);
}

static void check_arraylength(Checker *c) {
    VType array = stack_pop(c, VT_ANY_REFERENCE);
    if (array != VT_NULL && !vtype_is_array(array)) reject_operand(c, array);
    stack_push(c, VT_INT);
}

static void check_type_test(Checker *c, Opcode opcode) {
    VType type = class_operand(c);
    stack_pop(c, VTYPE("java/lang/Object"));
    stack_push(c, opcode == OP_checkcast ? type : VT_INT);
}

static void check_by_row(Checker *c, const OpcodeInfo *info) {
    if (info->flags & (OPF_LOAD | OPF_STORE)) {
        check_variable_access(c, info);
    } else if (info->flags & OPF_RETURN) {
        check_return(c, info);
    } else {
        pop_operands(c, info);
        if (info->pushes[0]) stack_push(c, vtype_of_basic((BasicType)info->pushes[0]));
        if (info->flags & OPF_BRANCH) check_jump(c, bytecode_branch_target(c->method->code, c->bci));
    }
}

void check_instruction(Checker *c) {
    Opcode opcode = bytecode_opcode(checker_instruction(c));
    switch (opcode) {
    case OP_aconst_null: stack_push(c, VT_NULL); break;
    case OP_ldc ... OP_ldc2_w: check_ldc(c, opcode); break;
    case OP_iaload ... OP_saload: check_array_load(c, opcode); break;
    case OP_iastore ... OP_sastore: check_array_store(c, opcode); break;
    case OP_pop ... OP_pop2: check_pop(c, 1 + opcode - OP_pop); break;
    case OP_dup ... OP_dup_x2: check_dup(c, 1, opcode - OP_dup); break;
    case OP_dup2 ... OP_dup2_x2: check_dup(c, 2, opcode - OP_dup2); break;
    case OP_swap: check_swap(c); break;
    case OP_tableswitch ... OP_lookupswitch: check_switch(c); break;
    case OP_getstatic ... OP_putfield: check_field_access(c, opcode); break;
    case OP_invokevirtual ... OP_invokedynamic: check_invoke(c, opcode); break;
    case OP_new: check_new(c); break;
    case OP_newarray: check_newarray(c); break;
    case OP_anewarray: check_anewarray(c); break;
    case OP_multianewarray: check_multianewarray(c); break;
    case OP_arraylength: check_arraylength(c); break;
    case OP_athrow: stack_pop(c, VTYPE("java/lang/Throwable")); break;
    case OP_checkcast ... OP_instanceof: check_type_test(c, opcode); break;
    case OP_jsr:
    case OP_jsr_w:
    case OP_ret: reject(c, BAD_CODE, "Bad instruction: %02x", opcode); break;
    default: check_by_row(c, &opcode_info[opcode]);
    }
}
