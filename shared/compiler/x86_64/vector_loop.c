// IR_VECTOR_LOOP, in AVX2 or else SSE, where step i has register xmm<i>; and IR_SKIP_EQUAL.
#include "compiler/vector_loop.h"

#include "compiler/x86_64/emit.h"

enum { VECTOR_BYTES = 16 };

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

typedef struct VectorLoop {
    Assembler *a;
    const VectorProgram *program;
    Register arrays[MOST_VECTOR_STEPS], index, limit;
    bool has_avx;
    Instruction length;  // X86_256 or 0.
} VectorLoop;

static void emit_step(const VectorLoop *loop, uint32_t i) {
    Assembler *a = loop->a;
    VectorStep step = loop->program->steps[i];
    if (step.op == IR_PARAMETER) return;
    if (step.op == IR_LOAD || step.op == IR_STORE) {
        asm_op(a, X86_LEA | X86_WIDE, SCRATCH, object_field(loop->arrays[i], ARRAY_DATA_OFFSET));
        Operand elements = at_indexed(SCRATCH, loop->index, ir_type_is_wide(loop->program->type) ? 3 : 2, 0);
        Instruction move = step.op == IR_LOAD ? X86_MOV_FLOAT : X86_MOV_FLOAT_TO;
        Register value = register_of_step(step.op == IR_LOAD ? i : step.b);
        if (loop->has_avx) asm_vex(a, move | loop->length, value, elements, XMM0);
        if (!loop->has_avx) asm_op(a, move, value, elements);
        return;
    }
    Instruction operation = vector_instruction(step.op, loop->program->type);
    Operand second = in_register(register_of_step(step.b));
    if (loop->has_avx) {
        asm_vex(a, operation | loop->length, register_of_step(i), second, register_of_step(step.a));
    } else {
        asm_op(a, X86_MOVAPS, register_of_step(i), in_register(register_of_step(step.a)));
        asm_op(a, operation, register_of_step(i), second);
    }
}

// R10 is the last index at which a whole vector starts. The limit is positive.
static void emit_rounds(Generator *g, const VectorLoop *loop, bool repeats) {
    Assembler *a = loop->a;
    int32_t lanes = (loop->length ? 2 : 1) * VECTOR_BYTES / (ir_type_is_wide(loop->program->type) ? 8 : 4);
    Label again = asm_label(a), done = asm_label(a);
    asm_op(a, X86_LEA, R10, at(loop->limit, -lanes));
    asm_alu(a, ALU_CMP, 0, loop->index, in_register(R10));
    asm_jump_if(a, CC_GREATER, done);
    asm_bind(a, again, zone_of(g->block));
    if (repeats && g->graph->use == CODE_FOR_JOB) asm_mark_loop(a);
    for (uint32_t i = 0; i < loop->program->count; i++) emit_step(loop, i);
    asm_alu_immediate(a, ALU_ADD, 0, in_register(loop->index), lanes);
    if (repeats) {
        asm_alu(a, ALU_CMP, 0, loop->index, in_register(R10));
        asm_jump_if(a, CC_LESS_EQUAL, again);
    }
    asm_bind(a, done, zone_of(g->block));
}

// All other code is SSE, which is slow while the upper halves are in use.
static void emit_wide_rounds(Generator *g, VectorLoop loop) {
    loop.length = X86_256;
    for (uint32_t i = 0; loop.program->steps[i].op == IR_PARAMETER; i++) {
        Register both = register_of_step(i);
        asm_vex(loop.a, X86_INSERT_128 | X86_256, both, in_register(both), both);
        asm_immediate(loop.a, 1, 1);
    }
    emit_rounds(g, &loop, true);
    asm_immediate(loop.a, X86_VZEROUPPER_BYTES, 3);
}

void x86_vector_loop(Generator *g, Node *node) {
    const VectorProgram *program = node->location;
    VectorLoop loop = {&g->assembler, program, .has_avx = g->cpu_features & CPU_AVX2};
    take_registers(g, ((1U << program->count) - 1) << XMM0 | REGISTER_BIT(R10));
    for (uint32_t i = 0; i < program->count; i++) {
        VectorStep step = program->steps[i];
        if (step.op == IR_PARAMETER) broadcast(g, register_of_step(i), node->inputs[step.a]);
        if (step.op == IR_LOAD || step.op == IR_STORE) loop.arrays[i] = use_register(g, node->inputs[step.a]);
    }
    loop.limit = use_register(g, node->inputs[1]);
    loop.index = define_apart(g);
    copy_value(g, loop.index, node->inputs[0]);

    Label done = asm_label(loop.a);
    asm_alu(loop.a, ALU_CMP, 0, loop.index, in_register(loop.limit));
    asm_jump_if(loop.a, CC_GREATER_EQUAL, done);
    if (loop.has_avx) emit_wide_rounds(g, loop);
    emit_rounds(g, &loop, !loop.has_avx);
    asm_bind(loop.a, done, zone_of(g->block));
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
