// What is known about the size of integers: from how they are computed, and from facts. Both are followed only a few
// steps back, which finds what bounds checks need and keeps the cost of a question constant.
#include "compiler/simplify/simplifier.h"

enum { RANGE_STEPS = 3, LESS_STEPS = 2, FACTS_PER_STEP = 6 };

static Range range_within(const Simplifier *s, const Node *value, int steps);

static Range range_of_type(BasicType type) {
    switch (type) {
    case TYPE_BOOLEAN: return (Range){0, 1};
    case TYPE_BYTE: return (Range){INT8_MIN, INT8_MAX};
    case TYPE_CHAR: return (Range){0, UINT16_MAX};
    case TYPE_SHORT: return (Range){INT16_MIN, INT16_MAX};
    case TYPE_LONG: return (Range){INT64_MIN, INT64_MAX};
    default: return (Range){INT32_MIN, INT32_MAX};
    }
}

static Range any_value(const Node *value) { return range_of_type(value->type == IR_I64 ? TYPE_LONG : TYPE_INT); }
static Range range_union(Range a, Range b) { return (Range){MIN(a.low, b.low), MAX(a.high, b.high)}; }

static Range unless_it_wraps(const Node *value, __int128 low, __int128 high) {
    Range any = any_value(value);
    return low >= any.low && high <= any.high ? (Range){(int64_t)low, (int64_t)high} : any;
}

static Range range_of_shift(const Node *shift, Range a) {
    Range any = any_value(shift);
    if (!node_is_constant(shift->inputs[1])) return shift->op != IR_SHL && a.low >= 0 ? (Range){0, a.high} : any;
    int count = (int)shift->inputs[1]->constant;
    if (shift->op == IR_SHL)
        return unless_it_wraps(shift, a.low * ((__int128)1 << count), a.high * ((__int128)1 << count));
    if (shift->op == IR_SHR || a.low >= 0) return (Range){a.low >> count, a.high >> count};
    return (Range){0, any.high >> (count - 1)};
}

static Range range_of_binary(const Node *value, Range a, Range b) {
    bool both_natural = a.low >= 0 && b.low >= 0;
    switch (value->op) {
    case IR_ADD: return unless_it_wraps(value, (__int128)a.low + b.low, (__int128)a.high + b.high);
    case IR_SUB: return unless_it_wraps(value, (__int128)a.low - b.high, (__int128)a.high - b.low);
    case IR_MUL:
        if (!both_natural) return any_value(value);
        return unless_it_wraps(value, (__int128)a.low * b.low, (__int128)a.high * b.high);
    case IR_DIV: return both_natural ? (Range){0, a.high} : any_value(value);
    case IR_REM: return both_natural && b.high > 0 ? (Range){0, b.high - 1} : any_value(value);
    case IR_AND:
        if (both_natural) return (Range){0, MIN(a.high, b.high)};
        return a.low >= 0 ? (Range){0, a.high} : b.low >= 0 ? (Range){0, b.high} : any_value(value);
    case IR_OR:
    case IR_XOR:
        if (!both_natural) return any_value(value);
        return (Range){0, (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)(a.high | b.high | 1)))};
    default: return range_of_shift(value, a);
    }
}

// A loop's phi has no second input until its loop is built. The facts that hold here say nothing of what a phi's inputs
// were on the way to it.
static Range range_of_phi(const Node *phi, int steps) {
    enum { MAX_INPUTS = 4 };
    if (phi->block->is_loop_header || phi->input_count > MAX_INPUTS) return any_value(phi);
    Range range = range_within(NULL, phi->inputs[0], steps);
    for (uint32_t i = 1; i < phi->input_count; i++)
        range = range_union(range, range_within(NULL, phi->inputs[i], steps));
    return range;
}

static Range range_from_inputs(const Simplifier *s, const Node *value, int steps) {
    Node *const *inputs = value->inputs;
    switch (value->op) {
    case IR_PHI: return range_of_phi(value, steps);
    case IR_SELECT: return range_union(range_within(s, inputs[2], steps), range_within(s, inputs[3], steps));
    case IR_CONVERT: {
        if (ir_type_is_float(inputs[0]->type)) return any_value(value);
        Range a = range_within(s, inputs[0], steps);
        return unless_it_wraps(value, a.low, a.high);
    }
    default:
        if (value->op < IR_ADD || value->op > IR_USHR || value->op == IR_NEG) return any_value(value);
        return range_of_binary(value, range_within(s, inputs[0], steps), range_within(s, inputs[1], steps));
    }
}

static Range range_by_operation(const Simplifier *s, const Node *value, int steps) {
    switch (value->op) {
    case IR_LOAD: return value->flags & NODE_ARRAY_LENGTH ? (Range){0, MAX_ARRAY_LENGTH} : range_of_type(value->access);
    case IR_NARROW: return range_of_type(value->access);
    case IR_CALL: return value->method ? range_of_type(value->method->return_type) : any_value(value);
    case IR_COMPARE: return (Range){0, 1};
    case IR_ORDER: return (Range){-1, 1};
    case IR_BIT_COUNT:
    case IR_LEADING_ZEROS:
    case IR_TRAILING_ZEROS: return (Range){0, 64};
    case IR_ZERO_EXTEND: return (Range){0, UINT32_MAX};
    default: return steps > 0 ? range_from_inputs(s, value, steps - 1) : any_value(value);
    }
}

// Facts that contradict each other hold only where control never gets, so then any answer will do.
static Range range_given(Range range, Condition condition, Range other) {
    __int128 low = range.low;
    __int128 high = range.high;
    if (condition == COND_BELOW || condition == COND_BELOW_EQUAL) {
        if (other.low < 0) return range;
        low = MAX(low, 0);
        condition -= COND_BELOW - COND_LT;
    } else if ((condition == COND_ABOVE || condition == COND_ABOVE_EQUAL) && low >= 0) {
        other.low = MAX(other.low, 0);
        condition -= COND_BELOW - COND_LT;
    }
    if (condition == COND_LT || condition == COND_LE || condition == COND_EQ)
        high = MIN(high, (__int128)other.high - (condition == COND_LT));
    if (condition == COND_GT || condition == COND_GE || condition == COND_EQ)
        low = MAX(low, (__int128)other.low + (condition == COND_GT));
    if (condition == COND_NE && other.low == other.high) {
        low += low == other.low;
        high -= high == other.low;
    }
    return low <= high ? (Range){(int64_t)low, (int64_t)high} : range;
}

// Without a simplifier, uses no facts.
static Range range_within(const Simplifier *s, const Node *value, int steps) {
    if (node_is_constant(value)) return (Range){value->constant, value->constant};
    Range range = range_by_operation(s, value, steps);
    if (!s) return range;
    int facts_left = FACTS_PER_STEP;
    FACTS_EACH (fact, s, value) {
        if (facts_left-- == 0) break;
        const Simplifier *further = steps > 1 ? s : NULL;
        range = range_given(range, fact->condition, range_within(further, fact->other, MAX(steps - 2, 0)));
    }
    return range;
}

Range known_range(const Simplifier *s, const Node *value) { return range_within(s, value, RANGE_STEPS); }

static bool less_within(const Simplifier *s, const Node *a, const Node *b, bool or_equal, int steps);

static bool less_by_operation(const Simplifier *s, const Node *a, const Node *b, bool or_equal, int steps) {
    if (a->op != IR_ADD && a->op != IR_AND && a->op != IR_REM) return false;
    const Node *x = a->inputs[0];
    const Node *y = a->inputs[1];
    if (a->op == IR_REM) return y == b && known_range(s, b).low >= 0;
    if (a->op == IR_AND) {
        return (less_within(s, x, b, or_equal, steps) && known_range(s, x).low >= 0) ||
               (less_within(s, y, b, or_equal, steps) && known_range(s, y).low >= 0);
    }
    if (!node_is_constant(y)) return false;
    if (y->constant == 1) return or_equal && less_within(s, x, b, false, steps);
    return y->constant < 0 && less_within(s, x, b, true, steps) &&
           known_range(s, x).low >= any_value(x).low - y->constant;
}

static bool less_within(const Simplifier *s, const Node *a, const Node *b, bool or_equal, int steps) {
    if (a == b) return or_equal;
    if (steps == 0) return false;
    int facts_left = FACTS_PER_STEP;
    FACTS_EACH (fact, s, a) {
        if (facts_left-- == 0) break;
        Condition condition = fact->condition;
        if (node_is_constant(fact->other)) continue;
        if (condition == COND_BELOW && range_within(NULL, fact->other, 1).low >= 0) condition = COND_LT;
        if (condition != COND_LT && condition != COND_LE && condition != COND_EQ) continue;
        if (less_within(s, fact->other, b, or_equal || condition == COND_LT, steps - 1)) return true;
    }
    return less_by_operation(s, a, b, or_equal, steps - 1);
}

bool known_less(const Simplifier *s, const Node *a, const Node *b, bool or_equal) {
    return less_within(s, a, b, or_equal, LESS_STEPS);
}
