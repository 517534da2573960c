// Evaluates operations whose operands are all constant.
#include "compiler/simplify/simplifier.h"

#include "runtime/arithmetic.h"
#include <math.h>

double node_float_value(const Node *node) {
    Value value = {.j = node->constant};
    return node->type == IR_F32 ? value.f : value.d;
}

static Node *float_constant(Graph *graph, IrType type, double number) {
    Value value = {.d = number};
    if (type == IR_F32) value.f = (float)number;
    return graph_constant(graph, type, value.j);
}

// A double has more than twice a float's precision, so rounding its result to a float gives the float operation's.
static Node *fold_floats(Graph *graph, const Node *node) {
    double a = node_float_value(node->inputs[0]);
    double b = node->input_count > 1 ? node_float_value(node->inputs[1]) : 0;
    // Which NaN comes out is the processor's choice, and a program can see it.
    if (isnan(a) || isnan(b)) return NULL;
    switch (node->op) {
    case IR_ADD: return float_constant(graph, node->type, a + b);
    case IR_SUB: return float_constant(graph, node->type, a - b);
    case IR_MUL: return float_constant(graph, node->type, a * b);
    case IR_DIV: return float_constant(graph, node->type, a / b);
    case IR_NEG: return float_constant(graph, node->type, -a);
    case IR_ORDER: return graph_int(graph, double_compare(a, b, 0));
    case IR_CONVERT:
        if (ir_type_is_float(node->type)) return float_constant(graph, node->type, a);
        return graph_constant(graph, node->type, node->type == IR_I32 ? double_to_int(a) : double_to_long(a));
    default: return NULL;
    }
}

static Node *convert_integer(Graph *graph, IrType type, int64_t a) {
    if (type == IR_F32) return float_constant(graph, type, (float)a);
    return type == IR_F64 ? float_constant(graph, type, (double)a) : graph_constant(graph, type, a);
}

static Node *fold_integers(Graph *graph, const Node *node) {
    int width = node->inputs[0]->type == IR_I32 ? 32 : 64;
    int64_t a = node->inputs[0]->constant;
    int64_t b = node->input_count > 1 ? node->inputs[1]->constant : 0;
    uint64_t bits = width == 32 ? (uint32_t)a : (uint64_t)a;
    int count = (int)(b & (width - 1));
    int64_t result = 0;
    switch (node->op) {
    case IR_ADD: result = a + b; break;
    case IR_SUB: result = a - b; break;
    case IR_MUL: result = a * b; break;
    case IR_DIV: result = b ? long_divide(a, b) : 0; break;
    case IR_REM: result = b ? long_remainder(a, b) : 0; break;
    case IR_NEG: result = -a; break;
    case IR_AND: result = a & b; break;
    case IR_OR: result = a | b; break;
    case IR_XOR: result = a ^ b; break;
    case IR_SHL: result = (int64_t)(bits << count); break;
    case IR_SHR: result = a >> count; break;
    case IR_USHR: result = (int64_t)(bits >> count); break;
    case IR_BIT_COUNT: result = __builtin_popcountll(bits); break;
    case IR_LEADING_ZEROS: result = bits ? __builtin_clzll(bits) - (64 - width) : width; break;
    case IR_TRAILING_ZEROS: result = bits ? __builtin_ctzll(bits) : width; break;
    case IR_NARROW: result = int_narrow((int32_t)a, node->access); break;
    case IR_ZERO_EXTEND: result = (int64_t)bits; break;
    case IR_ORDER: result = (a > b) - (a < b); break;
    case IR_CONVERT: return convert_integer(graph, node->type, a);
    default: return NULL;
    }
    return graph_constant(graph, node->type, result);
}

Node *fold_constants(Simplifier *s, const Node *node) {
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (!node_is_constant(node->inputs[i])) return NULL;
    }
    if (node->op == IR_BITCAST) return graph_constant(s->graph, node->type, node->inputs[0]->constant);
    return ir_type_is_float(node->inputs[0]->type) ? fold_floats(s->graph, node) : fold_integers(s->graph, node);
}
