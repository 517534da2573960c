// One instruction at a time: those that work on variables and operands alone are here, and the way to all others.
#include "compiler/translate/translator.h"

static void push_float(Translator *tr, float value) {
    push(tr, graph_constant(tr->graph, IR_F32, (Value){.f = value}.i));
}
static void push_double(Translator *tr, double value) {
    push(tr, graph_constant(tr->graph, IR_F64, (Value){.d = value}.j));
}

static void access_variable(Translator *tr, const uint8_t *at) {
    Node **variable = &tr->scope->slots[bytecode_local(at)];
    if (bytecode_opcode(at) == OP_iinc) {
        int32_t step = *at == OP_wide ? (int16_t)read_u16(at + 4) : (int8_t)at[2];
        *variable = emit_with_constant(&tr->s, IR_ADD, *variable, step);
    } else if (bytecode_flags(at) & OPF_LOAD) {
        push(tr, *variable);
    } else {
        *variable = pop(tr);
        if (ir_type_is_wide((*variable)->type)) variable[1] = NULL;
        if (bytecode_local(at) && variable[-1] && ir_type_is_wide(variable[-1]->type)) variable[-1] = NULL;
    }
}

// Copies the top `count` slots to beneath the `depth` slots below them.
static void duplicate(Scope *scope, int count, int depth) {
    Node **top = scope->slots + scope->top;
    for (int i = 1; i <= count + depth; i++) top[count - i] = top[-i];
    for (int i = 0; i < count && depth; i++) top[i - count - depth] = top[i];
    scope->top += (uint32_t)count;
}

static void swap(Translator *tr) {
    Node *upper = pop(tr);
    Node *lower = pop(tr);
    push(tr, upper);
    push(tr, lower);
}

static void binary(Translator *tr, IrOp op) {
    Node *b = pop(tr);
    Node *a = pop(tr);
    if (op == IR_REM && ir_type_is_float(a->type)) {
        RuntimeCall function = a->type == IR_F32 ? RUNTIME_FLOAT_REMAINDER : RUNTIME_DOUBLE_REMAINDER;
        push(tr, call_runtime(tr, function, NULL, (Node *[]){a, b}));
        return;
    }
    if ((op == IR_DIV || op == IR_REM) && !ir_type_is_float(a->type))
        check_that(tr, COND_NE, b, graph_constant(tr->graph, b->type, 0));
    push(tr, emit_binary(&tr->s, op, a, b));
}

static void unary(Translator *tr, IrOp op, Opcode opcode) {
    push(tr, emit_unary(&tr->s, op, ir_type_of((BasicType)opcode_info[opcode].pushes[0]), pop(tr)));
}

// The branch that follows takes the operands themselves, so no state after this one should keep the result alive.
static void order(Translator *tr, int32_t if_unordered) {
    state_checkpoint(tr);
    Node *b = pop(tr);
    Node *a = pop(tr);
    Node *node = NODE(tr->graph, IR_ORDER, IR_I32, a, b);
    node->constant = if_unordered;
    push(tr, emit_node(&tr->s, node));
}

static Node *pop_not_null(Translator *tr) {
    Node *object = pop(tr);
    check_not_null(tr, object);
    return object;
}

static void lock(Translator *tr) {
    Scope *scope = tr->scope;
    Node *node = NODE(tr->graph, IR_MONITOR_ENTER, IR_VOID, pop_not_null(tr));
    scope->bci = next_bci(scope);
    add_throwing(tr, node, state_at(tr, scope->bci, scope->top, RESUME_EXECUTE));
}

// These tables follow the order of the opcodes, within each family.
static const IrOp arithmetic_ops[] = {IR_ADD, IR_SUB, IR_MUL, IR_DIV, IR_REM};
static const IrOp bitwise_ops[] = {IR_SHL, IR_SHR, IR_USHR, IR_AND, IR_OR, IR_XOR};
static const char element_types[] = "IJFDLBCS";

// NOLINTNEXTLINE(readability-function-size): a line for each family of instructions.
void translate_instruction(Translator *tr, uint32_t bci) {
    Scope *scope = tr->scope;
    const uint8_t *at = scope->code + bci;
    Opcode opcode = bytecode_opcode(at);
    scope->bci = bci;
    scope->top_before = scope->top;
    guard_predictions(tr);
    switch (opcode) {
    case OP_nop: break;
    case OP_aconst_null: push(tr, graph_null(tr->graph)); break;
    case OP_iconst_m1 ... OP_iconst_5: push(tr, int_constant(tr, (int32_t)opcode - OP_iconst_0)); break;
    case OP_lconst_0 ... OP_lconst_1: push(tr, graph_constant(tr->graph, IR_I64, opcode - OP_lconst_0)); break;
    case OP_fconst_0 ... OP_fconst_2: push_float(tr, (float)(opcode - OP_fconst_0)); break;
    case OP_dconst_0 ... OP_dconst_1: push_double(tr, opcode - OP_dconst_0); break;
    case OP_bipush: push(tr, int_constant(tr, (int8_t)at[1])); break;
    case OP_sipush: push(tr, int_constant(tr, (int16_t)read_u16(at + 1))); break;
    case OP_ldc: translate_constant(tr, at[1]); break;
    case OP_ldc_w ... OP_ldc2_w: translate_constant(tr, read_u16(at + 1)); break;
    case OP_iaload ... OP_saload: translate_array_load(tr, (BasicType)element_types[opcode - OP_iaload]); break;
    case OP_iastore ... OP_sastore: translate_array_store(tr, (BasicType)element_types[opcode - OP_iastore]); break;
    case OP_pop ... OP_pop2: scope->top -= 1 + opcode - OP_pop; break;
    case OP_dup ... OP_dup2_x2: duplicate(scope, 1 + (int)(opcode - OP_dup) / 3, (int)(opcode - OP_dup) % 3); break;
    case OP_swap: swap(tr); break;
    case OP_iadd ... OP_drem: binary(tr, arithmetic_ops[(opcode - OP_iadd) / 4]); break;
    case OP_ineg ... OP_dneg: unary(tr, IR_NEG, opcode); break;
    case OP_ishl ... OP_lxor: binary(tr, bitwise_ops[(opcode - OP_ishl) / 2]); break;
    case OP_i2l ... OP_d2f: unary(tr, IR_CONVERT, opcode); break;
    case OP_i2b ... OP_i2s: push(tr, emit_narrow(&tr->s, (BasicType) "BCS"[opcode - OP_i2b], pop(tr))); break;
    case OP_lcmp ... OP_dcmpg: order(tr, opcode == OP_fcmpl || opcode == OP_dcmpl ? -1 : 1); break;
    case OP_ifeq ... OP_ifle: translate_branch(tr, (Condition)(opcode - OP_ifeq), int_constant(tr, 0)); break;
    case OP_if_icmpeq ... OP_if_acmpne: translate_branch(tr, (Condition)((opcode - OP_if_icmpeq) % 6), pop(tr)); break;
    case OP_ifnull ... OP_ifnonnull:
        translate_branch(tr, (Condition)(opcode - OP_ifnull), graph_null(tr->graph));
        break;
    case OP_goto:
    case OP_goto_w: jump_to(tr, (uint32_t)bytecode_branch_target(scope->code, bci)); break;
    case OP_jsr:
    case OP_jsr_w: translate_jsr(tr); break;
    case OP_ret: translate_ret(tr); break;
    case OP_tableswitch ... OP_lookupswitch: translate_switch(tr); break;
    case OP_ireturn ... OP_areturn: translate_return(tr, pop(tr)); break;
    case OP_return: translate_return(tr, NULL); break;
    case OP_getstatic ... OP_putfield: translate_field_access(tr); break;
    case OP_invokevirtual ... OP_invokedynamic: translate_invoke(tr); break;
    case OP_new ... OP_anewarray:
    case OP_multianewarray: translate_allocation(tr); break;
    case OP_arraylength: push(tr, emit_array_length(&tr->s, pop_not_null(tr))); break;
    case OP_athrow: translate_throw(tr, pop_not_null(tr)); break;
    case OP_checkcast ... OP_instanceof: translate_type_check(tr); break;
    case OP_monitorenter: lock(tr); break;
    case OP_monitorexit: unlock_object(tr, pop_not_null(tr)); break;
    default: access_variable(tr, at);
    }
}
