#include "compiler/passes/passes.h"

static Node *insert_comparison(Graph *graph, Node *order, Condition condition) {
    Node *comparison = node_new(graph, IR_COMPARE, IR_I32, 2, order->inputs);
    comparison->condition = condition;
    node_insert_before(order, comparison);
    return comparison;
}

// (a > b) - (a < b), where one of the two holds of unordered operands as well.
static void lower_order(Graph *graph, Node *order) {
    bool is_float = ir_type_is_float(order->inputs[0]->type);
    Node *greater = insert_comparison(graph, order, is_float && order->constant > 0 ? COND_ABOVE : COND_GT);
    Node *less = insert_comparison(graph, order, is_float && order->constant < 0 ? COND_BELOW : COND_LT);
    order->op = IR_SUB;
    order->inputs[0] = greater;
    order->inputs[1] = less;
}

void pass_lower(UNUSED Thread *t, Graph *graph) {
    bool has_replaced = false;
    GRAPH_EACH (block, graph) {
        BLOCK_EACH (node, block) {
            if (node->op == IR_ORDER) lower_order(graph, node);
            if (node->op == IR_FENCE) node->input_count = 0;
            if (node->op == IR_BOXED) node->replacement = node->inputs[0];
            if (node->op == IR_BOXED || node->op == IR_LOOP_ENTRY) node_remove(node);
            has_replaced |= node->op == IR_BOXED;
        }
    }
    if (has_replaced) graph_update_operands(graph);
}
