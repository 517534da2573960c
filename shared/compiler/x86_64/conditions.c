// Comparisons and type tests, and the nodes that act on them.
#include "compiler/x86_64/emit.h"

static ConditionCode condition_code(Condition condition) {
    static const ConditionCode codes[] = {[COND_EQ] = CC_EQUAL,    [COND_NE] = CC_NOT_EQUAL,
                                          [COND_LT] = CC_LESS,     [COND_GE] = CC_GREATER_EQUAL,
                                          [COND_GT] = CC_GREATER,  [COND_LE] = CC_LESS_EQUAL,
                                          [COND_BELOW] = CC_BELOW, [COND_ABOVE_EQUAL] = CC_ABOVE_EQUAL,
                                          [COND_ABOVE] = CC_ABOVE, [COND_BELOW_EQUAL] = CC_BELOW_EQUAL};
    return codes[condition];
}

// One instruction that sets the flags, with its operands allocated but not yet written.
typedef struct Comparison {
    Instruction instruction;
    uint32_t reg;
    Operand operand;
    const Node *source;  // Of `operand`.
    int32_t immediate;
    uint32_t immediate_size;
    ConditionCode holds;
} Comparison;

static Comparison prepare_bit_test(Generator *g, const Node *and, Condition condition) {
    Comparison c = {.source = and, .holds = condition_code(condition)};
    const Node *mask = and->inputs[1];
    if (is_immediate(mask)) {
        c.instruction = X86_UNARY | width_of(and->type);
        c.reg = UNARY_TEST;
        c.immediate = (int32_t)mask->constant;
        c.immediate_size = 4;
    } else {
        c.instruction = X86_TEST | width_of(and->type);
        c.reg = use_register(g, and->inputs[1]);
    }
    c.operand = use_operand(g, and->inputs[0]);
    return c;
}

static Comparison prepare_with_immediate(Generator *g, Node *a, int32_t value, Condition condition) {
    Comparison c = {.reg = ALU_CMP, .operand = use_operand(g, a), .source = a, .immediate = value};
    c.holds = condition_code(condition);
    if (!c.operand.is_memory && !value) {
        c.instruction = X86_TEST | width_of(a->type);
        c.reg = c.operand.base;
    } else if (node_is_fused(a) && type_size(a->access) == 1) {
        c.instruction = X86_ALU_BYTE_IMMEDIATE;
        c.immediate_size = 1;
    } else {
        c.instruction = (fits_8(value) ? X86_ALU_IMMEDIATE_8 : X86_ALU_IMMEDIATE) | width_of(a->type);
        c.immediate_size = fits_8(value) ? 1 : 4;
    }
    return c;
}

static Comparison prepare_integers(Generator *g, Node *a, Node *b, Condition condition) {
    if (node_is_fused(a) && a->op == IR_AND) return prepare_bit_test(g, a, condition);
    if (is_immediate(b)) return prepare_with_immediate(g, a, (int32_t)b->constant, condition);
    if (is_immediate(a)) return prepare_with_immediate(g, b, (int32_t)a->constant, condition_swap(condition));
    bool swapped = node_is_fused(a) || (!node_is_fused(b) && !location_is_register(location_of(g, a)));
    Comparison c = {.instruction = alu_instruction(ALU_CMP) | width_of(a->type), .source = swapped ? a : b};
    c.holds = condition_code(swapped ? condition_swap(condition) : condition);
    c.reg = use_register(g, swapped ? b : a);
    c.operand = use_operand(g, swapped ? a : b);
    return c;
}

// An unordered comparison sets the flags of "below" and "equal", and parity. So the conditions that NaN fails are
// tested as "above", and the others as "below". COND_EQ and COND_NE need a test of parity as well.
static Comparison prepare_floats(Generator *g, Node *a, Node *b, Condition condition) {
    bool swapped =
        condition == COND_LT || condition == COND_LE || condition == COND_ABOVE || condition == COND_ABOVE_EQUAL;
    if (swapped) condition = condition_swap(condition);
    Comparison c = {.instruction = a->type == IR_F64 ? X86_UCOMISD : X86_UCOMISS, .source = swapped ? a : b};
    c.holds = condition == COND_GT ? CC_ABOVE : condition == COND_GE ? CC_ABOVE_EQUAL : condition_code(condition);
    c.reg = use_register(g, swapped ? b : a);
    c.operand = use_operand(g, swapped ? a : b);
    return c;
}

static Comparison prepare(Generator *g, const Node *node) {
    Node *a = node->inputs[0], *b = node->inputs[1];
    return (ir_type_is_float(a->type) ? prepare_floats : prepare_integers)(g, a, b, node->condition);
}

static ConditionCode set_flags(Generator *g, const Comparison *c) {
    note_access(g, c->source);
    asm_op(&g->assembler, c->instruction, c->reg, c->operand);
    if (c->immediate_size) asm_immediate(&g->assembler, c->immediate, c->immediate_size);
    return c->holds;
}

static bool tests_parity(const Node *node) {
    return ir_type_is_float(node->inputs[0]->type) && node->condition <= COND_NE;
}

static void branch_on_comparison(Generator *g, const Node *node, Label if_true, Label if_false) {
    Comparison comparison = prepare(g, node);
    ConditionCode holds = set_flags(g, &comparison);
    if (tests_parity(node)) asm_jump_if(&g->assembler, CC_PARITY, node->condition == COND_NE ? if_true : if_false);
    asm_branch(&g->assembler, holds, if_true, if_false);
}

static bool has_no_subtypes(const Class *klass) {
    while (klass->kind == KIND_REFERENCE_ARRAY) klass = klass->component;
    return klass->kind == KIND_PRIMITIVE_ARRAY || klass->access & ACC_FINAL;
}

// Shared code is mostly run from cold caches, so outside loops it calls the stubs to stay small.
bool probes_supers_inline(const Generator *g, const Node *node) {
    return !node->block->cold && (node->block->loop || g->graph->use == CODE_FOR_JOB);
}

Operand probe_supers(Assembler *a, Operand klass, const Class *super) {
    asm_op(a, X86_MOV, SCRATCH, klass);
    asm_op(a, X86_IMUL_IMMEDIATE | X86_WIDE, R10, at(SCRATCH, offsetof(Class, supers_multiplier)));
    asm_immediate(a, narrow(super), 4);
    asm_shift(a, SHIFT_SHR, X86_WIDE, R10, 32);
    asm_alu(a, ALU_AND, 0, R10, at(SCRATCH, offsetof(Class, supers_mask)));
    asm_alu(a, ALU_ADD, 0, R10, at(SCRATCH, offsetof(Class, supers)));
    asm_alu_immediate(a, ALU_CMP, 0, at(R10, offsetof(SuperEntry, klass)), (int32_t)narrow(super));
    return at(R10, offsetof(SuperEntry, methods));
}

// The usual cases of a class that is known only at run time, in r10: it is the one in SCRATCH, or Object.
static void test_common_supers(Assembler *a, const Class *super, Label if_true) {
    if (super && class_is_interface(super)) return;
    asm_alu(a, ALU_CMP, 0, SCRATCH, in_register(R10));
    asm_jump_if(a, CC_EQUAL, if_true);
    if (super) return;
    asm_alu(a, ALU_CMP, 0, R10, at(SCRATCH, offsetof(Class, display)));
    asm_jump_if(a, CC_EQUAL, if_true);
}

static void branch_on_instance(Generator *g, const Node *node, Label if_null, Label if_true, Label if_false) {
    Assembler *a = &g->assembler;
    Node *wanted = node->inputs[1];
    const Class *super = node_is_constant(wanted) ? widen((Narrow)wanted->constant) : NULL;
    bool is_exact = super && has_no_subtypes(super);
    bool is_in_display = super && !class_is_array(super) && super->depth < DISPLAY_DEPTH;
    if (!is_exact && !is_in_display) take_registers(g, REGISTER_BIT(R10));
    Register object = use_register(g, node->inputs[0]);
    if (!(node->flags & NODE_OBJECT_NOT_NULL)) {
        asm_op(a, X86_TEST, object, in_register(object));
        asm_jump_if(a, CC_EQUAL, if_null);
    }
    Operand klass = object_field(object, offsetof(Object, klass));
    if (is_exact || is_in_display) {
        if (!is_exact) asm_op(a, X86_MOV, SCRATCH, klass);
        Operand entry = at(SCRATCH, (int64_t)(offsetof(Class, display) + sizeof(Narrow) * super->depth));
        asm_alu_immediate(a, ALU_CMP, 0, is_exact ? klass : entry, (int32_t)narrow(super));
    } else if (super && super->kind < KIND_PRIMITIVE && probes_supers_inline(g, node)) {
        probe_supers(a, klass, super);
    } else {
        asm_op(a, X86_MOV, SCRATCH, klass);
        copy_value(g, R10, wanted);
        test_common_supers(a, super, if_true);
        asm_call(a, stub_address(STUB_IS_SUBTYPE));
    }
    asm_branch(a, CC_EQUAL, if_true, if_false);
}

// Ends the open fragment.
static void branch_on(Generator *g, const Node *node, Label if_true, Label if_false) {
    if (node->op == IR_CHECK_CAST) {
        branch_on_instance(g, node, if_true, if_true, if_false);
    } else if (node->condition == COND_INSTANCE) {
        branch_on_instance(g, node, if_false, if_true, if_false);
    } else if (node->condition == COND_NOT_INSTANCE) {
        branch_on_instance(g, node, if_true, if_false, if_true);
    } else {
        branch_on_comparison(g, node, if_true, if_false);
    }
}

void x86_compare(Generator *g, Node *node) {
    Assembler *a = &g->assembler;
    if (node->condition < COND_INSTANCE && !tests_parity(node)) {
        Comparison comparison = prepare(g, node);
        Register result = define_last(g);
        asm_op(a, X86_SET + set_flags(g, &comparison), 0, in_register(result));
        asm_op(a, X86_MOVZX_BYTE, result, in_register(result));
        return;
    }
    // The result's register can only be had where the paths have met again.
    Label if_true = asm_label(a), if_false = asm_label(a), done = asm_label(a);
    branch_on(g, node, if_true, if_false);
    asm_bind(a, if_true, a->zone);
    asm_load_immediate(a, SCRATCH, 1);
    asm_jump(a, done);
    asm_bind(a, if_false, a->zone);
    asm_load_immediate(a, SCRATCH, 0);
    asm_bind(a, done, a->zone);
    machine_move(g, define_last(g), SCRATCH, IR_I32);
}

void x86_select(Generator *g, Node *node) {
    Comparison comparison = prepare(g, node);
    bool inverted = value_dies_here(g, node->inputs[2]) || node_is_constant(node->inputs[2]);
    Operand chosen = use_operand(g, node->inputs[inverted ? 3 : 2]);
    Register result = define_from(g, node->inputs[inverted ? 2 : 3]);
    ConditionCode holds = set_flags(g, &comparison);
    asm_op(&g->assembler, (X86_CMOV + (holds ^ inverted)) | width_of(node->type), result, chosen);
}

static Label successor_label(const Generator *g, const Node *node, uint32_t index) {
    return plan_of(g, node->block->successors.items[index])->label;
}

void x86_branch(Generator *g, Node *node) {
    branch_on(g, node, successor_label(g, node, 0), successor_label(g, node, 1));
}

// Checks that follow each other often describe the frame alike, and can then share the call.
void x86_trap(Generator *g, const Node *node) {
    Assembler *a = &g->assembler;
    uint32_t map = describe_trap(g, node);
    if (g->last_trap != NO_LABEL && g->last_trap_map == map) {
        asm_jump(a, g->last_trap);
        return;
    }
    g->last_trap = asm_label(a);
    g->last_trap_map = map;
    asm_bind(a, g->last_trap, a->zone);
    asm_call(a, stub_address(STUB_DEOPTIMIZE));
    safepoint_add(g, asm_position(a), map, NO_LABEL);
    asm_dead_end(a);
}

void x86_check(Generator *g, Node *node) {
    Assembler *a = &g->assembler;
    Label passed = asm_label(a), failed = asm_label(a);
    Label first = a->current;
    branch_on(g, node, passed, failed);
    const void *scratch_holds = a->current == first ? a->scratch_holds : NULL;
    asm_bind(a, failed, ZONE_SLOW_PATHS);
    x86_trap(g, node);
    asm_bind(a, passed, zone_of(node->block));
    a->scratch_holds = scratch_holds;
}

void x86_switch(Generator *g, Node *node) {
    Assembler *a = &g->assembler;
    Label table = asm_label(a);
    asm_op(a, X86_MOV, SCRATCH, at_indexed(NO_REGISTER, use_register(g, node->inputs[0]), 2, 0));
    asm_refer_to(a, table);
    asm_op(a, X86_INDIRECT, INDIRECT_JUMP, in_register(SCRATCH));
    asm_dead_end(a);
    asm_bind(a, table, ZONE_SLOW_PATHS);
    for (int64_t i = 0; i < node->constant; i++) {
        asm_immediate(a, 0, 4);
        asm_refer_to(a, successor_label(g, node, node->table[i]));
    }
    asm_dead_end(a);
}
