// Which code each node gets; and moves.
#include "compiler/x86_64/emit.h"

// Those that need no prefix come first, and those that calls and slow paths want, late.
const uint8_t machine_register_order[REGISTER_COUNT] = {
    RAX,      RDI,      RBX,      RCX,       RDX,       RSI,       R8,        R9,       R13,
    R14,      R10,      XMM0,     XMM0 + 1,  XMM0 + 2,  XMM0 + 3,  XMM0 + 4,  XMM0 + 5, XMM0 + 6,
    XMM0 + 7, XMM0 + 8, XMM0 + 9, XMM0 + 10, XMM0 + 11, XMM0 + 12, XMM0 + 13, XMM0 + 14};

static bool is_float_register(Location location) {
    return location_is_register(location) && register_is_float((Register)location);
}

void machine_move(Generator *g, Location to, Location from, IrType type) {
    Assembler *a = &g->assembler;
    Instruction width = width_of(type);
    if (to == from) return;
    if (is_float_register(to) && is_float_register(from)) {
        asm_op(a, X86_MOVAPS, to, operand_at(from));
    } else if (location_is_register(to) && !is_float_register(from)) {
        asm_op(a, (is_float_register(to) ? X86_MOVD : X86_MOV) | width, to, operand_at(from));
    } else if (location_is_register(from)) {
        asm_op(a, (is_float_register(from) ? X86_MOVD_TO : X86_MOV_TO) | width, from, operand_at(to));
    } else {
        asm_op(a, X86_MOVD | width, FLOAT_SCRATCH, operand_at(from));
        asm_op(a, X86_MOVD_TO | width, FLOAT_SCRATCH, operand_at(to));
    }
}

void machine_load_constant(Generator *g, Location to, const Node *constant) {
    Assembler *a = &g->assembler;
    int64_t bits = ir_type_is_wide(constant->type) ? constant->constant : (uint32_t)constant->constant;
    if (location_is_register(to) && !is_float_register(to)) {
        asm_load_immediate(a, (Register)to, bits);
    } else if (is_float_register(to) && !bits) {
        asm_op(a, X86_XORPS, to, operand_at(to));
    } else if (!is_float_register(to) && is_immediate(constant)) {
        asm_store_immediate(a, width_of(constant->type), operand_at(to), (int32_t)bits);
    } else {
        asm_load_immediate(a, SCRATCH, bits);
        machine_move(g, to, SCRATCH, constant->type);
    }
}

static void emit_fence(Generator *g, const Node *node) {
    // A locked instruction orders as much as mfence does for ordinary memory, and is quicker.
    if (node->constant == FENCE_FULL) asm_alu_immediate(&g->assembler, ALU_ADD, X86_LOCK, at(RSP, -64), 0);
}

static void emit_arithmetic(Generator *g, Node *node) {
    if (ir_type_is_float(node->type)) {
        x86_float_binary(g, node);
    } else if (node->op == IR_MUL) {
        x86_multiply(g, node);
    } else if (node->op == IR_DIV || node->op == IR_REM) {
        x86_divide(g, node);
    } else {
        x86_integer_binary(g, node);
    }
}

void machine_emit(Generator *g, Node *node) {
    switch (node->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_DIV:
    case IR_REM:
    case IR_AND:
    case IR_OR:
    case IR_XOR: emit_arithmetic(g, node); break;
    case IR_MULTIPLY_ADD: x86_multiply_add(g, node); break;
    case IR_NEG: x86_negate(g, node); break;
    case IR_SHL:
    case IR_SHR:
    case IR_USHR:
    case IR_ROTATE_LEFT: x86_shift(g, node); break;
    case IR_MUL_HIGH: x86_multiply_high(g, node); break;
    case IR_BIT_COUNT: x86_unary(g, node, X86_POPCNT | width_of(node->inputs[0]->type)); break;
    case IR_LEADING_ZEROS:
    case IR_TRAILING_ZEROS: x86_count_zeros(g, node); break;
    case IR_BYTE_SWAP: asm_byte_swap(&g->assembler, width_of(node->type), define_from(g, node->inputs[0])); break;
    case IR_SQRT:
    case IR_ROUND: x86_round(g, node); break;
    case IR_CONVERT: x86_convert(g, node); break;
    case IR_NARROW: x86_unary(g, node, load_instruction(node->access)); break;
    case IR_ZERO_EXTEND: x86_unary(g, node, X86_MOV); break;
    case IR_BITCAST: x86_bitcast(g, node); break;
    case IR_COMPARE: x86_compare(g, node); break;
    case IR_SELECT: x86_select(g, node); break;
    case IR_LOAD: x86_load(g, node); break;
    case IR_STORE: x86_store(g, node); break;
    case IR_MARK_CARD: x86_mark_card(g, node); break;
    case IR_COMPARE_EXCHANGE:
    case IR_EXCHANGE:
    case IR_FETCH_ADD: x86_atomic(g, node); break;
    case IR_VECTOR_LOOP: x86_vector_loop(g, node); break;
    case IR_SKIP_EQUAL: x86_skip_equal(g, node); break;
    case IR_FENCE: emit_fence(g, node); break;
    case IR_KEEP_ALIVE: break;
    case IR_CHECK:
    case IR_CHECK_CAST: x86_check(g, node); break;
    case IR_CHECK_NULL: x86_check_null(g, node); break;
    case IR_NEW: x86_new(g, node); break;
    case IR_NEW_ARRAY: x86_new_array(g, node); break;
    case IR_INITIALIZE:
    case IR_DEMAND: x86_class_guard(g, node); break;
    case IR_RESOLVE: x86_resolve(g, node); break;
    case IR_POLL: x86_poll(g, node); break;
    case IR_MONITOR_ENTER:
    case IR_MONITOR_EXIT: x86_monitor(g, node); break;
    case IR_CALL: x86_call(g, node); break;
    case IR_CALL_RUNTIME: x86_runtime_call(g, node); break;
    case IR_EXCEPTION: x86_take_exception(g); break;
    case IR_BRANCH: x86_branch(g, node); break;
    case IR_SWITCH: x86_switch(g, node); break;
    case IR_TRY: asm_jump(&g->assembler, plan_of(g, node->block->successors.items[0])->label); break;
    case IR_RETURN: x86_return(g, node); break;
    case IR_THROW: x86_throw(g, node); break;
    case IR_DEOPTIMIZE: x86_trap(g, node); break;
    default: fatal("no code for the operation %s", ir_op_info[node->op].name);
    }
}
