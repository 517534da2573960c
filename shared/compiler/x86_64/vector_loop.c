// IR_VECTOR_LOOP and IR_SKIP_EQUAL in SSE. In the first, step i has register xmm<i>.
#include "compiler/vector_loop.h"

#include "compiler/x86_64/emit.h"

static Instruction integer_instruction(IrOp op, bool is_wide) {
    switch (op) {
    case IR_ADD: return is_wide ? X86_PADDQ : X86_PADDD;
    case IR_SUB: return is_wide ? X86_PSUBQ : X86_PSUBD;
    case IR_MUL: return is_wide ? 0 : X86_PMULLD;
    case IR_AND: return X86_PAND;
    case IR_OR: return X86_POR;
    case IR_XOR: return X86_PXOR;
    default: return 0;
    }
}

// 0 if there is none.
static Instruction vector_instruction(IrOp op, IrType type) {
    if (!ir_type_is_float(type)) return integer_instruction(op, ir_type_is_wide(type));
    Instruction scalar = float_instruction(op);
    return scalar && ir_type_is_wide(type) ? scalar | X86_66 : scalar;
}

bool machine_has_vector_op(IrOp op, IrType type) { return vector_instruction(op, type) != 0; }

static Register register_of_step(uint32_t step) { return (Register)(XMM0 + step); }

static void broadcast(Generator *g, Register to, const Node *value) {
    enum { FIRST_LANE_OF_FOUR = 0x00, FIRST_LANE_OF_TWO = 0x44 };
    copy_value(g, to, value);
    asm_op(&g->assembler, X86_PSHUFD, to, in_register(to));
    asm_immediate(&g->assembler, ir_type_is_wide(value->type) ? FIRST_LANE_OF_TWO : FIRST_LANE_OF_FOUR, 1);
}

static void emit_step(Assembler *a, const VectorProgram *program, uint32_t i, const Register *arrays, Register index) {
    VectorStep step = program->steps[i];
    if (step.op == IR_LOAD || step.op == IR_STORE) {
        asm_op(a, X86_LEA | X86_WIDE, SCRATCH, object_field(arrays[i], ARRAY_DATA_OFFSET));
        Operand elements = at_indexed(SCRATCH, index, ir_type_is_wide(program->type) ? 3 : 2, 0);
        bool is_load = step.op == IR_LOAD;
        asm_op(a, is_load ? X86_MOV_FLOAT : X86_MOV_FLOAT_TO, register_of_step(is_load ? i : step.b), elements);
    } else if (step.op != IR_PARAMETER) {
        asm_op(a, X86_MOVAPS, register_of_step(i), in_register(register_of_step(step.a)));
        asm_op(a, vector_instruction(step.op, program->type), register_of_step(i),
               in_register(register_of_step(step.b)));
    }
}

// Compares the number of elements that are left with the number of lanes. The index is not above the limit.
static void compare_rest(Assembler *a, Register index, Register limit, int32_t lanes) {
    asm_op(a, X86_MOV, SCRATCH, in_register(limit));
    asm_alu(a, ALU_SUB, 0, SCRATCH, in_register(index));
    asm_alu_immediate(a, ALU_CMP, 0, in_register(SCRATCH), lanes);
}

void x86_vector_loop(Generator *g, Node *node) {
    Assembler *a = &g->assembler;
    const VectorProgram *program = node->location;
    take_registers(g, ((1U << program->count) - 1) << XMM0);
    Register arrays[MOST_VECTOR_STEPS] = {0};
    for (uint32_t i = 0; i < program->count; i++) {
        VectorStep step = program->steps[i];
        if (step.op == IR_PARAMETER) broadcast(g, register_of_step(i), node->inputs[step.a]);
        if (step.op == IR_LOAD || step.op == IR_STORE) arrays[i] = use_register(g, node->inputs[step.a]);
    }
    Register limit = use_register(g, node->inputs[1]), index = define_apart(g);
    copy_value(g, index, node->inputs[0]);

    int32_t lanes = VECTOR_BYTES / (ir_type_is_wide(program->type) ? 8 : 4);
    Label again = asm_label(a), done = asm_label(a);
    asm_alu(a, ALU_CMP, 0, index, in_register(limit));
    asm_jump_if(a, CC_GREATER_EQUAL, done);
    compare_rest(a, index, limit, lanes);
    asm_jump_if(a, CC_BELOW, done);
    asm_bind(a, again, zone_of(g->block));
    for (uint32_t i = 0; i < program->count; i++) emit_step(a, program, i, arrays, index);
    asm_alu_immediate(a, ALU_ADD, 0, in_register(index), lanes);
    compare_rest(a, index, limit, lanes);
    asm_jump_if(a, CC_ABOVE_EQUAL, again);
    asm_bind(a, done, zone_of(g->block));
}

static void find_element(Generator *g, Register to, const Node *node, uint32_t input) {
    copy_value(g, to, node->inputs[input]);
    copy_value(g, RAX, node->inputs[input + 1]);
    asm_op(&g->assembler, X86_LEA | X86_WIDE, to, object_field(to, ARRAY_DATA_OFFSET));
    asm_op(&g->assembler, X86_LEA | X86_WIDE, to, at_indexed(to, RAX, node->scale, 0));
}

// R10 and SCRATCH point to the first elements, and the result counts bytes until the end.
void x86_skip_equal(Generator *g, Node *node) {
    enum { ALL_EQUAL = (1 << VECTOR_BYTES) - 1 };
    Assembler *a = &g->assembler;
    take_registers(g, REGISTER_BIT(RAX) | REGISTER_BIT(R10) | REGISTER_BIT(XMM0));
    Register rounds = use_register(g, node->inputs[4]), done = define_apart(g);
    find_element(g, R10, node, 0);
    find_element(g, SCRATCH, node, 2);
    asm_load_immediate(a, done, 0);

    Label again = asm_label(a), differs = asm_label(a), end = asm_label(a);
    asm_bind(a, again, zone_of(g->block));
    asm_op(a, X86_LEA | X86_WIDE, RAX, at(done, VECTOR_BYTES));
    if (node->scale) asm_shift(a, SHIFT_SHR, X86_WIDE, RAX, node->scale);
    asm_alu(a, ALU_CMP, X86_WIDE, RAX, in_register(rounds));
    asm_jump_if(a, CC_GREATER, end);
    asm_op(a, X86_MOV_FLOAT, XMM0, at_indexed(R10, done, 0, 0));
    asm_op(a, X86_MOV_FLOAT, FLOAT_SCRATCH, at_indexed(SCRATCH, done, 0, 0));
    asm_op(a, X86_PCMPEQB, XMM0, in_register(FLOAT_SCRATCH));
    asm_op(a, X86_PMOVMSKB, RAX, in_register(XMM0));
    asm_alu_immediate(a, ALU_XOR, 0, in_register(RAX), ALL_EQUAL);
    asm_jump_if(a, CC_NOT_EQUAL, differs);
    asm_alu_immediate(a, ALU_ADD, X86_WIDE, in_register(done), VECTOR_BYTES);
    asm_jump(a, again);
    asm_bind(a, differs, zone_of(g->block));
    asm_op(a, X86_TZCNT, RAX, in_register(RAX));  // An older processor takes it for BSF, which gives the same here.
    asm_alu(a, ALU_ADD, X86_WIDE, done, in_register(RAX));
    asm_bind(a, end, zone_of(g->block));
    if (node->scale) asm_shift(a, SHIFT_SHR, X86_WIDE, done, node->scale);
}
