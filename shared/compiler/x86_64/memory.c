// Addresses, and the nodes that have one.
#include "compiler/x86_64/emit.h"

// An object's address already has an index, its Ref: so that goes by way of SCRATCH.
static Operand add_index(Generator *g, const Node *base, Operand address, Register index, uint32_t scale) {
    if (address.index == NO_REGISTER) return at_indexed((Register)address.base, index, scale, address.displacement);
    Assembler *a = &g->assembler;
    if (a->scratch_holds != base) asm_op(a, X86_LEA | X86_WIDE, SCRATCH, object_field((Register)address.index, 0));
    a->scratch_holds = base;
    return at_indexed(SCRATCH, index, scale, address.displacement);
}

static Operand base_address(Generator *g, Node *base, int64_t offset) {
    bool is_ref = base->type == IR_REF;
    if (node_is_constant(base)) {
        int64_t displacement = (is_ref ? base->constant << REF_SHIFT : base->constant) + offset;
        if (fits_32(displacement)) return at(is_ref ? HEAP_REGISTER : NO_REGISTER, displacement);
    }
    Register r = use_register(g, base);
    return is_ref ? object_field(r, offset) : at(r, offset);
}

static Operand address_of(Generator *g, const Node *node) {
    Node *index = node_index(node);
    if (!index) return base_address(g, node_base(node), node->offset);
    if (is_immediate(index) && fits_32(node->offset + index->constant * (1 << node->scale)))
        return base_address(g, node_base(node), node->offset + index->constant * (1 << node->scale));
    Operand address = base_address(g, node_base(node), node->offset);
    return add_index(g, node_base(node), address, use_register(g, index), node->scale);
}

Operand use_operand(Generator *g, Node *value) {
    return node_is_fused(value) ? address_of(g, value) : operand_at(use_anywhere(g, value));
}

static void note_null_check(Generator *g, const Node *node) {
    CodePosition position = asm_position(&g->assembler);
    position.byte++;
    safepoint_add(g, position, describe_trap(g, node), NO_LABEL);
}

void note_access(Generator *g, const Node *node) {
    if (node_is_fused(node) && node->state) note_null_check(g, node);
}

void x86_check_null(Generator *g, Node *node) {
    Operand header = base_address(g, node->inputs[0], 0);
    note_null_check(g, node);
    asm_op(&g->assembler, X86_TEST, RAX, header);
}

Instruction load_instruction(BasicType type) {
    switch (type) {
    case TYPE_BOOLEAN: return X86_MOVZX_BYTE;
    case TYPE_BYTE: return X86_MOVSX_BYTE;
    case TYPE_CHAR: return X86_MOVZX_WORD;
    case TYPE_SHORT: return X86_MOVSX_WORD;
    case TYPE_LONG: return X86_MOV | X86_WIDE;
    case TYPE_FLOAT: return X86_MOV_FLOAT | X86_F3;
    case TYPE_DOUBLE: return X86_MOV_FLOAT | X86_F2;
    default: return X86_MOV;
    }
}

void x86_load(Generator *g, Node *node) {
    Operand address = address_of(g, node);
    Register result = define_last(g);
    if (node->state) note_null_check(g, node);
    asm_op(&g->assembler, load_instruction(node->access), result, address);
}

static Instruction store_instruction(const Node *value, uint32_t size) {
    Instruction width = size == 8 ? X86_WIDE : size == 2 ? X86_66 : 0;
    if (is_immediate(value)) return size == 1 ? X86_MOV_BYTE_IMMEDIATE : X86_MOV_IMMEDIATE | width;
    if (ir_type_is_float(value->type)) return X86_MOV_FLOAT_TO | precision_of(value->type);
    return size == 1 ? X86_MOV_BYTE_TO : X86_MOV_TO | width;
}

void x86_store(Generator *g, Node *node) {
    Node *value = node->inputs[0];
    uint32_t size = type_size(node->access), source = is_immediate(value) ? 0 : use_register(g, value);
    Operand address = address_of(g, node);
    if (node->state) note_null_check(g, node);
    asm_op(&g->assembler, store_instruction(value, size), source, address);
    if (is_immediate(value)) asm_immediate(&g->assembler, value->constant, MIN(size, 4));
}

// Leaves the number of the card in SCRATCH, unless it is a constant. Returns where the card is.
static Operand find_card(Generator *g, const Node *node) {
    Assembler *a = &g->assembler;
    Node *base = node_base(node), *index = node_index(node);
    if (!index && node_is_constant(base))
        return at(HEAP_REGISTER, (((base->constant << REF_SHIFT) + node->offset) >> CARD_SHIFT) - CARD_TABLE_BYTES);
    if (!index && node->offset % (1 << REF_SHIFT) == 0) {
        asm_op(a, X86_LEA, SCRATCH, at(use_register(g, base), node->offset >> REF_SHIFT));
        asm_shift(a, SHIFT_SHR, 0, SCRATCH, CARD_SHIFT - REF_SHIFT);
    } else if (index && node->scale == 2 && node->offset % 4 == 0 && !node_is_constant(base)) {
        // An element of an array of references, counted in elements from the start of the heap.
        Register element = use_register(g, index);
        asm_op(a, X86_LEA | X86_WIDE, SCRATCH, at_indexed(element, use_register(g, base), 1, node->offset / 4));
        asm_shift(a, SHIFT_SHR, X86_WIDE, SCRATCH, CARD_SHIFT - 2);
    } else {
        asm_op(a, X86_LEA | X86_WIDE, SCRATCH, address_of(g, node));
        asm_alu(a, ALU_SUB, X86_WIDE, SCRATCH, in_register(HEAP_REGISTER));
        asm_shift(a, SHIFT_SHR, X86_WIDE, SCRATCH, CARD_SHIFT);
    }
    return at_indexed(HEAP_REGISTER, SCRATCH, 0, -(int64_t)CARD_TABLE_BYTES);
}

void x86_mark_card(Generator *g, Node *node) {
    asm_op(&g->assembler, X86_MOV_BYTE_IMMEDIATE, 0, find_card(g, node));
    asm_immediate(&g->assembler, CARD_DIRTY, 1);
}

void x86_atomic(Generator *g, Node *node) {
    Instruction width = width_of(node->inputs[0]->type);
    if (node->op == IR_COMPARE_EXCHANGE) {
        take_registers(g, REGISTER_BIT(RAX));
        copy_value(g, RAX, node->inputs[0]);
        Register value = use_register(g, node->inputs[1]);
        asm_op(&g->assembler, X86_CMPXCHG | width, value, address_of(g, node));
        define_in(g, RAX);
        return;
    }
    Operand address = address_of(g, node);
    Register value = define_apart(g);
    copy_value(g, value, node->inputs[0]);
    asm_op(&g->assembler, (node->op == IR_EXCHANGE ? X86_XCHG : X86_XADD) | width, value, address);
}
