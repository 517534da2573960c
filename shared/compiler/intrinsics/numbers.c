// The intrinsics of Math and the boxes' classes.
#include "compiler/intrinsics/expanders.h"

#include "compiler/target.h"

bool expand_operation(Translator *tr, Call *call, UNUSED Method *method, int op) {
    return expanded(tr, call,
                    emit_node(&tr->s, node_new(tr->graph, (IrOp)op, call->result, call->count, call->arguments)));
}

bool expand_multiply_add(Translator *tr, Call *call, Method *method, UNUSED int variant) {
    return machine_has_multiply_add(compiler_cpu_features()) && expand_operation(tr, call, method, IR_MULTIPLY_ADD);
}

bool expand_round(Translator *tr, Call *call, UNUSED Method *method, int rounding) {
    Node *node = NODE(tr->graph, IR_ROUND, IR_F64, call->arguments[0]);
    node->constant = rounding;
    return expanded(tr, call, emit_node(&tr->s, node));
}

bool expand_abs(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    Simplifier *s = &tr->s;
    Node *a = call->arguments[0];
    if (!ir_type_is_float(a->type)) {
        Node *zero = graph_constant(tr->graph, a->type, 0);
        return expanded(tr, call, emit_select(s, COND_LT, a, zero, emit_unary(s, IR_NEG, a->type, a), a));
    }
    Node *bits = emit_unary(s, IR_BITCAST, a->type == IR_F32 ? IR_I32 : IR_I64, a);
    Node *unsigned_bits = emit_with_constant(s, IR_AND, bits, a->type == IR_F32 ? INT32_MAX : INT64_MAX);
    return expanded(tr, call, emit_unary(s, IR_BITCAST, a->type, unsigned_bits));
}

bool expand_extreme(Translator *tr, Call *call, UNUSED Method *method, int condition) {
    Node *a = call->arguments[0];
    Node *b = call->arguments[1];
    return expanded(tr, call, emit_select(&tr->s, (Condition)condition, a, b, a, b));
}

bool expand_rotate(Translator *tr, Call *call, UNUSED Method *method, int direction) {
    Node *count = direction > 0 ? call->arguments[1] : emit_unary(&tr->s, IR_NEG, IR_I32, call->arguments[1]);
    return expanded(tr, call, emit_binary(&tr->s, IR_ROTATE_LEFT, call->arguments[0], count));
}

bool expand_check_index(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    Node *index = call->arguments[0];
    Node *length = call->arguments[1];
    check_that(tr, COND_GE, length, graph_constant(tr->graph, length->type, 0));
    check_that(tr, COND_BELOW, index, length);
    return expanded(tr, call, index);
}

bool expand_elementary(Translator *tr, Call *call, Method *method, UNUSED int variant) {
    Node *arguments[] = {int_constant(tr, method->elementary), call->arguments[0], call->arguments[call->count - 1]};
    Node *result = call_runtime(tr, RUNTIME_ELEMENTARY, NULL, arguments);
    result->flags |= NODE_READS_ONLY;
    return expanded(tr, call, result);
}
