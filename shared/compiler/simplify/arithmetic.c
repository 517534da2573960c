// Identities of integer arithmetic, and cheaper ways to multiply and divide by constants.
#include "compiler/simplify/simplifier.h"

static int width_of(const Node *node) { return node->type == IR_I32 ? 32 : 64; }
static bool is_power_of_two(int64_t value) { return value > 0 && (value & (value - 1)) == 0; }
static int log2_of(int64_t value) { return 63 - __builtin_clzll((uint64_t)value); }

static bool has_constant(const Node *node, IrOp op) { return node->op == op && node_is_constant(node->inputs[1]); }

// (x op c) op d, for an associative operation.
static Node *reassociate(Simplifier *s, const Node *node) {
    Node *inner = node->inputs[0];
    if (!has_constant(inner, node->op)) return NULL;
    return emit_binary(s, node->op, inner->inputs[0], emit_binary(s, node->op, inner->inputs[1], node->inputs[1]));
}

// The quotient of `a` and a constant above 1, by multiplying with its reciprocal (Granlund and Montgomery, 1994).
static Node *divide_by_reciprocal(Simplifier *s, Node *a, int64_t divisor, bool may_be_negative) {
    int width = width_of(a);
    int shift = log2_of(divisor - 1);
    uint64_t reciprocal = (uint64_t)(((unsigned __int128)1 << (width + shift)) / (uint64_t)divisor) + 1;
    Node *quotient = NULL;
    if (width == 32) {
        Node *product = emit_with_constant(s, IR_MUL, emit_unary(s, IR_CONVERT, IR_I64, a), (int64_t)reciprocal);
        quotient = emit_unary(s, IR_CONVERT, IR_I32, emit_with_constant(s, IR_SHR, product, width + shift));
    } else {
        // The reciprocal's top bit is set, so the signed product is short by `a` in its upper half.
        Node *high = emit_binary(s, IR_ADD, emit_with_constant(s, IR_MUL_HIGH, a, (int64_t)reciprocal), a);
        quotient = emit_with_constant(s, IR_SHR, high, shift);
    }
    return may_be_negative ? emit_binary(s, IR_SUB, quotient, emit_with_constant(s, IR_SHR, a, width - 1)) : quotient;
}

static Node *fold_division(Simplifier *s, Node *a, int64_t divisor) {
    if (divisor == 1) return a;
    if (divisor == -1) return emit_unary(s, IR_NEG, a->type, a);
    if (divisor <= 0) return NULL;
    bool may_be_negative = known_range(s, a).low < 0;
    if (!is_power_of_two(divisor)) return divide_by_reciprocal(s, a, divisor, may_be_negative);
    if (may_be_negative) {
        Node *sign = emit_with_constant(s, IR_SHR, a, width_of(a) - 1);
        a = emit_binary(s, IR_ADD, a, emit_with_constant(s, IR_USHR, sign, width_of(a) - log2_of(divisor)));
    }
    return emit_with_constant(s, IR_SHR, a, log2_of(divisor));
}

static Node *fold_remainder(Simplifier *s, Node *a, int64_t divisor) {
    if (is_power_of_two(divisor) && known_range(s, a).low >= 0) return emit_with_constant(s, IR_AND, a, divisor - 1);
    Node *quotient = fold_division(s, a, divisor);
    return quotient ? emit_binary(s, IR_SUB, a, emit_with_constant(s, IR_MUL, quotient, divisor)) : NULL;
}

static Node *fold_mask(Simplifier *s, const Node *node, int64_t mask) {
    Node *a = node->inputs[0];
    if (mask == 0) return node->inputs[1];
    if (mask == -1) return a;
    if (is_power_of_two(mask + 1)) {
        Range range = known_range(s, a);
        if (range.low >= 0 && range.high <= mask) return a;
    }
    if (a->op == IR_NARROW && (uint64_t)mask >> (8 * type_size(a->access)) == 0)
        return emit_binary(s, IR_AND, a->inputs[0], node->inputs[1]);
    return reassociate(s, node);
}

static Node *fold_constant_operand(Simplifier *s, const Node *node) {
    Node *a = node->inputs[0];
    int64_t b = node->inputs[1]->constant;
    switch (node->op) {
    case IR_ADD:
    case IR_XOR:
    case IR_OR: return b == 0 ? a : reassociate(s, node);
    case IR_SUB: return emit_with_constant(s, IR_ADD, a, -b);
    case IR_MUL:
        if (is_power_of_two(b)) return emit_with_constant(s, IR_SHL, a, log2_of(b));
        return b == 0 ? node->inputs[1] : reassociate(s, node);
    case IR_DIV: return fold_division(s, a, b);
    case IR_REM: return fold_remainder(s, a, b);
    case IR_AND: return fold_mask(s, node, b);
    case IR_SHL:
    case IR_SHR:
    case IR_USHR:
    case IR_ROTATE_LEFT: {
        int64_t count = b & (width_of(a) - 1);
        return count == 0 ? a : count == b ? NULL : emit_with_constant(s, node->op, a, count);
    }
    default: return NULL;
    }
}

// (x << n) | (x >>> (width - n))
static Node *fold_rotation(Simplifier *s, const Node *left, const Node *right) {
    if (!has_constant(left, IR_SHL) || !has_constant(right, IR_USHR) || left->inputs[0] != right->inputs[0])
        return NULL;
    if (left->inputs[1]->constant + right->inputs[1]->constant != width_of(left)) return NULL;
    return emit_binary(s, IR_ROTATE_LEFT, left->inputs[0], left->inputs[1]);
}

static Node *fold_variable_operands(Simplifier *s, const Node *node) {
    Node *a = node->inputs[0];
    Node *b = node->inputs[1];
    switch (node->op) {
    case IR_SUB:
        if (a->op == IR_ADD && a->inputs[0] == b) return a->inputs[1];
        if (a->op == IR_ADD && a->inputs[1] == b) return a->inputs[0];
        return a == b ? graph_constant(s->graph, node->type, 0) : NULL;
    case IR_AND: return a == b ? a : NULL;
    case IR_SHL:
    case IR_SHR:
    case IR_USHR: return node_is(a, 0) ? a : NULL;
    case IR_OR: return a == b ? a : a->op == IR_SHL ? fold_rotation(s, a, b) : fold_rotation(s, b, a);
    default: return NULL;
    }
}

static Node *fold_unary(Simplifier *s, const Node *node) {
    Node *a = node->inputs[0];
    switch (node->op) {
    case IR_NEG:
    case IR_BITCAST: return a->op == node->op ? a->inputs[0] : NULL;
    case IR_CONVERT: {
        bool was_widened = (a->op == IR_CONVERT || a->op == IR_ZERO_EXTEND) && a->inputs[0]->type == IR_I32;
        return node->type == IR_I32 && a->type == IR_I64 && was_widened ? a->inputs[0] : NULL;
    }
    case IR_NARROW: {
        Range range = known_range(s, a);
        bool fits = int_narrow((int32_t)range.low, node->access) == range.low &&
                    int_narrow((int32_t)range.high, node->access) == range.high;
        return fits ? a : NULL;
    }
    default: return NULL;
    }
}

static void order_operands(Node *node) {
    Node *a = node->inputs[0];
    Node *b = node->inputs[1];
    if (node_is_constant(b) || !node_is_constant(a)) return;
    node->inputs[0] = b;
    node->inputs[1] = a;
}

Node *fold_arithmetic(Simplifier *s, Node *node) {
    Node *constant = fold_constants(s, node);
    if (constant) return constant;
    if (node->input_count == 1) return fold_unary(s, node);
    if (node_has(node, IRF_COMMUTES)) order_operands(node);
    if (ir_type_is_float(node->inputs[0]->type)) return NULL;
    return node_is_constant(node->inputs[1]) ? fold_constant_operand(s, node) : fold_variable_operands(s, node);
}
