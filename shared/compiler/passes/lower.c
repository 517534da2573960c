#include "compiler/passes/passes.h"

static Node *append_comparison(Graph *graph, Block *block, const Node *order, Condition condition) {
    Node *comparison = node_new(graph, IR_COMPARE, IR_I32, 2, order->inputs);
    comparison->condition = condition;
    block_append(block, comparison);
    return comparison;
}

// (a > b) - (a < b), where one of the two holds of unordered operands as well.
static void lower_order(Graph *graph, Block *block, Node *order) {
    bool is_float = ir_type_is_float(order->inputs[0]->type);
    Node *greater = append_comparison(graph, block, order, is_float && order->constant > 0 ? COND_ABOVE : COND_GT);
    Node *less = append_comparison(graph, block, order, is_float && order->constant < 0 ? COND_BELOW : COND_LT);
    order->op = IR_SUB;
    order->inputs[0] = greater;
    order->inputs[1] = less;
}

void pass_lower(UNUSED Thread *t, Graph *graph) {
    GRAPH_EACH (block, graph) {
        for (Node *node = block_take_nodes(block), *next = NULL; node; node = next) {
            next = node->next;
            if (node->op == IR_ORDER) lower_order(graph, block, node);
            block_append(block, node);
        }
    }
}
