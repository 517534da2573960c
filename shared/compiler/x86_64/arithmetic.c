#include "compiler/x86_64/emit.h"

static bool can_be_overwritten(const Generator *g, const Node *value) {
    return !node_is_fused(value) && location_is_register(location_of(g, value)) && value_dies_here(g, value);
}

// result = a `instruction` b, where the instruction overwrites its first operand.
static void emit_in_place(Generator *g, const Node *node, Instruction instruction) {
    Node *a = node->inputs[0], *b = node->inputs[1];
    if (node_has(node, IRF_COMMUTES) && !can_be_overwritten(g, a) && can_be_overwritten(g, b)) {
        a = node->inputs[1];
        b = node->inputs[0];
    }
    Operand operand = use_operand(g, b);
    Register result = define_from(g, a);
    note_access(g, b);
    asm_op(&g->assembler, instruction, result, operand);
}

// Saves the copy that an addition would need if both its operands live on.
static bool emit_add_as_lea(Generator *g, const Node *node) {
    Node *a = node->inputs[0], *b = node->inputs[1];
    if (node_is_fused(b) || !location_is_register(location_of(g, a)) || can_be_overwritten(g, a)) return false;
    if (!is_immediate(b) && (!location_is_register(location_of(g, b)) || can_be_overwritten(g, b))) return false;
    Register base = use_register(g, a);
    Operand sum = is_immediate(b) ? at(base, b->constant) : at_indexed(base, use_register(g, b), 0, 0);
    asm_op(&g->assembler, X86_LEA | width_of(node->type), define_last(g), sum);
    return true;
}

static bool emit_mask_as_move(Generator *g, Node *node) {
    const Node *mask = node->inputs[1];
    if (!node_is_constant(mask)) return false;
    Instruction move = mask->constant == UINT8_MAX    ? X86_MOVZX_BYTE
                       : mask->constant == UINT16_MAX ? X86_MOVZX_WORD
                       : mask->constant == UINT32_MAX ? X86_MOV
                                                      : 0;
    if (move) x86_unary(g, node, move);
    return move != 0;
}

void x86_integer_binary(Generator *g, Node *node) {
    static const Extension operations[IR_OP_COUNT] = {
        [IR_ADD] = ALU_ADD, [IR_SUB] = ALU_SUB, [IR_AND] = ALU_AND, [IR_OR] = ALU_OR, [IR_XOR] = ALU_XOR};
    if (node->op == IR_ADD && emit_add_as_lea(g, node)) return;
    if (node->op == IR_AND && emit_mask_as_move(g, node)) return;
    Instruction width = width_of(node->type);
    if (is_immediate(node->inputs[1])) {
        Operand result = in_register(define_from(g, node->inputs[0]));
        asm_alu_immediate(&g->assembler, operations[node->op], width, result, (int32_t)node->inputs[1]->constant);
    } else {
        emit_in_place(g, node, alu_instruction(operations[node->op]) | width);
    }
}

void x86_unary(Generator *g, Node *node, Instruction instruction) {
    Operand operand = use_operand(g, node->inputs[0]);
    Register result = define_last(g);
    note_access(g, node->inputs[0]);
    asm_op(&g->assembler, instruction, result, operand);
}

void x86_multiply(Generator *g, Node *node) {
    const Node *factor = node->inputs[1];
    if (!is_immediate(factor)) {
        emit_in_place(g, node, X86_IMUL | width_of(node->type));
        return;
    }
    bool is_small = fits_8(factor->constant);
    x86_unary(g, node, (is_small ? X86_IMUL_IMMEDIATE_8 : X86_IMUL_IMMEDIATE) | width_of(node->type));
    asm_immediate(&g->assembler, factor->constant, is_small ? 1 : 4);
}

// Sets up an instruction that takes its first operand in rax and writes rdx too. Returns its second.
static Operand prepare_double_width(Generator *g, const Node *node) {
    take_registers(g, REGISTER_BIT(RAX) | REGISTER_BIT(RDX));
    Operand operand = use_operand(g, node->inputs[1]);
    copy_value(g, RAX, node->inputs[0]);
    return operand;
}

void x86_multiply_high(Generator *g, Node *node) {
    asm_op(&g->assembler, X86_UNARY | X86_WIDE, UNARY_IMUL, prepare_double_width(g, node));
    define_in(g, RDX);
}

// idiv traps on MIN_VALUE / -1, so a division by -1 is done as a negation.
static void divert_minus_one(Generator *g, Operand divisor, Instruction width, Label done) {
    Assembler *a = &g->assembler;
    Label minus_one = asm_label(a), ordinary = asm_label(a);
    Zone zone = a->zone;
    asm_alu_immediate(a, ALU_CMP, width, divisor, -1);
    asm_branch(a, CC_EQUAL, minus_one, ordinary);
    asm_bind(a, minus_one, ZONE_SLOW_PATHS);
    asm_op(a, X86_UNARY | width, UNARY_NEG, in_register(RAX));
    asm_load_immediate(a, RDX, 0);
    asm_jump(a, done);
    asm_bind(a, ordinary, zone);
}

void x86_divide(Generator *g, Node *node) {
    Assembler *a = &g->assembler;
    Instruction width = width_of(node->type);
    Operand divisor = prepare_double_width(g, node);
    Label done = asm_label(a);
    if (!node_is_constant(node->inputs[1]) || node->inputs[1]->constant == -1)
        divert_minus_one(g, divisor, width, done);
    asm_plain(a, X86_CDQ | width);
    asm_op(a, X86_UNARY | width, UNARY_IDIV, divisor);
    asm_bind(a, done, a->zone);
    define_in(g, node->op == IR_DIV ? RAX : RDX);
}

void x86_shift(Generator *g, Node *node) {
    static const Extension operations[IR_OP_COUNT] = {
        [IR_SHL] = SHIFT_SHL, [IR_SHR] = SHIFT_SAR, [IR_USHR] = SHIFT_SHR, [IR_ROTATE_LEFT] = SHIFT_ROL};
    Assembler *a = &g->assembler;
    Instruction width = width_of(node->type);
    Node *value = node->inputs[0], *count = node->inputs[1];
    if (node_is_constant(count)) {
        asm_shift(a, operations[node->op], width, define_from(g, value), count->constant & (width ? 63 : 31));
    } else if (g->cpu_features & CPU_BMI && node->op != IR_ROTATE_LEFT) {
        Register by = use_register(g, count);
        Operand operand = use_operand(g, value);
        Instruction shift = node->op == IR_SHL ? X86_SHLX : node->op == IR_SHR ? X86_SARX : X86_SHRX;
        asm_vex(a, shift | width, define_last(g), operand, by);
    } else {
        take_registers(g, REGISTER_BIT(RCX));
        copy_value(g, RCX, count);
        asm_op(a, X86_SHIFT_CL | width, operations[node->op], in_register(define_from(g, value)));
    }
}

void x86_count_zeros(Generator *g, Node *node) {
    Assembler *a = &g->assembler;
    Instruction width = width_of(node->inputs[0]->type);
    bool leading = node->op == IR_LEADING_ZEROS;
    if (g->cpu_features & (leading ? CPU_LZCNT : CPU_BMI)) {
        x86_unary(g, node, (leading ? X86_LZCNT : X86_TZCNT) | width);
        return;
    }
    // bsr gives the place of the highest bit, which exclusive or turns into the count. Neither gives anything for 0.
    int32_t bits = width ? 64 : 32;
    x86_unary(g, node, (leading ? X86_BSR : X86_BSF) | width);
    asm_load_immediate(a, SCRATCH, leading ? 2 * bits - 1 : bits);
    asm_op(a, X86_CMOV + CC_EQUAL, g->result, in_register(SCRATCH));
    if (leading) asm_alu_immediate(a, ALU_XOR, 0, in_register(g->result), bits - 1);
}

Instruction float_instruction(IrOp op) {
    static const Instruction instructions[IR_OP_COUNT] = {
        [IR_ADD] = X86_FLOAT_ADD, [IR_SUB] = X86_FLOAT_SUB, [IR_MUL] = X86_FLOAT_MUL, [IR_DIV] = X86_FLOAT_DIV};
    return instructions[op];
}

void x86_float_binary(Generator *g, Node *node) {
    emit_in_place(g, node, float_instruction(node->op) | precision_of(node->type));
}

void x86_multiply_add(Generator *g, Node *node) {
    Register factor = use_register(g, node->inputs[0]);
    Operand other = use_operand(g, node->inputs[1]);
    asm_vex(&g->assembler, X86_MULTIPLY_ADD | width_of(node->type), define_from(g, node->inputs[2]), other, factor);
}

void x86_negate(Generator *g, Node *node) {
    Assembler *a = &g->assembler;
    Register result = define_from(g, node->inputs[0]);
    if (!ir_type_is_float(node->type)) {
        asm_op(a, X86_UNARY | width_of(node->type), UNARY_NEG, in_register(result));
        return;
    }
    asm_load_immediate(a, SCRATCH, node->type == IR_F64 ? INT64_MIN : (uint32_t)INT32_MIN);
    machine_move(g, FLOAT_SCRATCH, SCRATCH, node->type);
    asm_op(a, X86_XORPS, result, in_register(FLOAT_SCRATCH));
}

// These instructions keep the upper half of their result, so working in place spares a wait for its last writer.
void x86_round(Generator *g, Node *node) {
    enum { NO_PRECISION_EXCEPTION = 8 };
    Register result = define_from(g, node->inputs[0]);
    asm_op(&g->assembler, node->op == IR_SQRT ? X86_FLOAT_SQRT | X86_F2 : X86_ROUNDSD, result, in_register(result));
    if (node->op == IR_ROUND) asm_immediate(&g->assembler, node->constant | NO_PRECISION_EXCEPTION, 1);
}

void x86_bitcast(Generator *g, Node *node) {
    Location source = use_anywhere(g, node->inputs[0]);
    machine_move(g, define_apart(g), source, node->type);
}

// The instruction gives MIN_VALUE for all that is out of range. Java wants 0 for NaN, and MAX_VALUE above the range.
static void emit_float_to_integer(Generator *g, Node *node) {
    Assembler *a = &g->assembler;
    IrType from = node->inputs[0]->type;
    Instruction width = width_of(node->type), compare = from == IR_F64 ? X86_UCOMISD : X86_UCOMISS;
    Register value = use_register(g, node->inputs[0]), result = define_apart(g);
    Label out_of_range = asm_label(a), not_a_number = asm_label(a), done = asm_label(a);
    Zone zone = a->zone;
    asm_op(a, X86_FLOAT_TO_INT | precision_of(from) | width, result, in_register(value));
    asm_alu_immediate(a, ALU_CMP, width, in_register(result), 1);
    asm_branch(a, CC_OVERFLOW, out_of_range, done);
    asm_bind(a, out_of_range, ZONE_SLOW_PATHS);
    asm_op(a, X86_XORPS, FLOAT_SCRATCH, in_register(FLOAT_SCRATCH));
    asm_op(a, compare, value, in_register(FLOAT_SCRATCH));
    asm_jump_if(a, CC_PARITY, not_a_number);
    asm_jump_if(a, CC_BELOW, done);
    asm_op(a, X86_UNARY | width, UNARY_NOT, in_register(result));
    asm_jump(a, done);
    asm_bind(a, not_a_number, ZONE_SLOW_PATHS);
    asm_load_immediate(a, result, 0);
    asm_bind(a, done, zone);
}

void x86_convert(Generator *g, Node *node) {
    Assembler *a = &g->assembler;
    Node *value = node->inputs[0];
    if (!ir_type_is_float(node->type)) {
        if (ir_type_is_float(value->type)) {
            emit_float_to_integer(g, node);
        } else {
            x86_unary(g, node, node->type == IR_I64 ? X86_MOVSXD : X86_MOV);
        }
    } else if (ir_type_is_float(value->type)) {
        Register result = define_from(g, value);
        asm_op(a, X86_FLOAT_TO_FLOAT | precision_of(value->type), result, in_register(result));
    } else {
        Operand operand = use_operand(g, value);
        Register result = define_apart(g);
        asm_op(a, X86_XORPS, result, in_register(result));
        asm_op(a, X86_INT_TO_FLOAT | precision_of(node->type) | width_of(value->type), result, operand);
    }
}
