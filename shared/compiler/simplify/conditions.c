// Rewrites and decides the conditions of branches, checks, comparisons and selections.
#include "compiler/simplify/simplifier.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

// The outcomes of a comparison for which each condition holds.
static const uint8_t outcomes_of[] = {
    [COND_EQ] = EQUAL,
    [COND_NE] = LESS | GREATER | UNORDERED,
    [COND_LT] = LESS,
    [COND_GE] = GREATER | EQUAL,
    [COND_GT] = GREATER,
    [COND_LE] = LESS | EQUAL,
    [COND_BELOW] = LESS | UNORDERED,
    [COND_ABOVE_EQUAL] = GREATER | EQUAL | UNORDERED,
    [COND_ABOVE] = GREATER | UNORDERED,
    [COND_BELOW_EQUAL] = LESS | EQUAL | UNORDERED,
};

static bool is_equality(Condition condition) { return condition == COND_EQ || condition == COND_NE; }
static bool is_unsigned(Condition condition) { return condition >= COND_BELOW && condition <= COND_BELOW_EQUAL; }

static Truth truth_given(Condition condition, unsigned possible) {
    unsigned holds = possible & outcomes_of[condition];
    return holds == possible ? TRUTH_ALWAYS : holds ? TRUTH_UNKNOWN : TRUTH_NEVER;
}

static Truth truth_negate(Truth truth) {
    return truth == TRUTH_UNKNOWN ? truth : truth == TRUTH_NEVER ? TRUTH_ALWAYS : TRUTH_NEVER;
}

static bool rewrite(Node *node, Condition condition, Node *a, Node *b) {
    node->condition = condition;
    node->inputs[0] = a;
    node->inputs[1] = b;
    return true;
}

// A test of the sign of an ORDER is a comparison of its operands.
static bool look_through_order(Node *node, const Node *order) {
    Condition condition = node->condition;
    bool holds_if_unordered = outcomes_of[condition] & (order->constant < 0 ? LESS : GREATER);
    if (ir_type_is_float(order->inputs[0]->type) && holds_if_unordered && !is_equality(condition))
        condition += COND_BELOW - COND_LT;
    return rewrite(node, condition, order->inputs[0], order->inputs[1]);
}

static bool look_through_comparison(Node *node, const Node *comparison) {
    IrType type = comparison->inputs[0]->type;
    Condition condition = comparison->condition;
    if (node->op == IR_SELECT && (ir_type_is_float(type) || condition >= COND_INSTANCE)) return false;
    if (node->condition == COND_EQ) condition = condition_negate(condition, type);
    return rewrite(node, condition, comparison->inputs[0], comparison->inputs[1]);
}

// The I32 of which `wide` is the sign extension, or NULL.
static Node *as_int(Simplifier *s, Node *wide) {
    if (node_is_constant(wide))
        return wide->constant == (int32_t)wide->constant ? graph_int(s->graph, (int32_t)wide->constant) : NULL;
    return wide->op == IR_CONVERT && wide->inputs[0]->type == IR_I32 ? wide->inputs[0] : NULL;
}

// Mirrors are the same exactly if their classes are.
static bool look_through_mirrors(Simplifier *s, Node *node) {
    Node *a = node_mirrored_class(node->inputs[0]);
    if (!a) return false;
    Ref object = node_object(node->inputs[1]);
    bool is_mirror = object && object_class(object)->kind == KIND_MIRROR;
    Node *b = is_mirror ? graph_metadata(s->graph, mirror_class(object)) : node_mirrored_class(node->inputs[1]);
    return b && rewrite(node, node->condition, a, b);
}

static bool rewrite_once(Simplifier *s, Node *node) {
    Node *a = node->inputs[0];
    Node *b = node->inputs[1];
    if (node->condition >= COND_INSTANCE) return false;
    if ((node_is_constant(a) || a->object) && !node_is_constant(b) && !b->object)
        return rewrite(node, condition_swap(node->condition), b, a);
    if (a->type == IR_REF) return look_through_mirrors(s, node);
    if (a->type == IR_I64) {
        Node *narrow_a = as_int(s, a);
        Node *narrow_b = narrow_a ? as_int(s, b) : NULL;
        return narrow_b && rewrite(node, node->condition, narrow_a, narrow_b);
    }
    if (!node_is(b, 0) || is_unsigned(node->condition)) return false;
    if (a->op == IR_ORDER) return look_through_order(node, a);
    return a->op == IR_COMPARE && is_equality(node->condition) && look_through_comparison(node, a);
}

static Truth decide_instance(Simplifier *s, Node *node) {
    KnownType type = known_type(s, node->inputs[0]);
    Truth truth = type.is_null ? TRUTH_NEVER : known_instance(s, node->inputs[0], node->inputs[1]);
    bool is_negated = node->condition == COND_NOT_INSTANCE;
    if (type.not_null) {
        node->flags |= NODE_OBJECT_NOT_NULL;
    } else if (truth == TRUTH_ALWAYS) {
        rewrite(node, is_negated ? COND_EQ : COND_NE, node->inputs[0], graph_null(s->graph));
        return TRUTH_UNKNOWN;
    }
    return is_negated ? truth_negate(truth) : truth;
}

static unsigned reference_outcomes(const Simplifier *s, const Node *a, const Node *b) {
    if (node_object(a) && node_object(b)) return node_object(a) == node_object(b) ? EQUAL : UNORDERED;
    if (!node_is(b, 0)) return EQUAL | UNORDERED;
    KnownType type = known_type(s, a);
    return type.is_null ? EQUAL : type.not_null ? UNORDERED : EQUAL | UNORDERED;
}

static unsigned float_outcomes(const Node *a, const Node *b) {
    if (!node_is_constant(a) || !node_is_constant(b)) return LESS | EQUAL | GREATER | UNORDERED;
    double x = node_float_value(a);
    double y = node_float_value(b);
    return x < y ? LESS : x > y ? GREATER : x == y ? EQUAL : UNORDERED;
}

static unsigned integer_outcomes(const Simplifier *s, Condition condition, const Node *a, const Node *b) {
    Range x = known_range(s, a);
    Range y = known_range(s, b);
    if (is_unsigned(condition) && (x.low < 0 || y.low < 0)) {
        if (!node_is_constant(a) || !node_is_constant(b)) return LESS | EQUAL | GREATER;
        return (uint64_t)x.low < (uint64_t)y.low ? LESS : GREATER;
    }
    unsigned possible =
        (x.low < y.high ? LESS : 0) | (x.high > y.low ? GREATER : 0) | (x.low <= y.high && y.low <= x.high ? EQUAL : 0);
    if (node_is_constant(b) || is_equality(condition)) return possible;
    if (known_less(s, a, b, false)) return LESS;
    if (known_less(s, b, a, false)) return GREATER;
    if (known_less(s, a, b, true)) return possible & ~GREATER;
    return known_less(s, b, a, true) ? possible & ~LESS : possible;
}

Truth fold_condition(Simplifier *s, Node *node) {
    while (rewrite_once(s, node)) continue;
    Condition condition = node->condition;
    const Node *a = node->inputs[0];
    const Node *b = node->inputs[1];
    if (condition >= COND_INSTANCE) return decide_instance(s, node);
    if (ir_type_is_float(a->type)) return truth_given(condition, float_outcomes(a, b));
    if (a == b) return truth_given(condition, EQUAL);
    if (facts_include(s, condition, a, b)) return TRUTH_ALWAYS;
    if (facts_include(s, condition_negate(condition, a->type), a, b)) return TRUTH_NEVER;
    return truth_given(condition,
                       a->type == IR_REF ? reference_outcomes(s, a, b) : integer_outcomes(s, condition, a, b));
}
