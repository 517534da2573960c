// In a loop that loads the element that its last iteration stored, keeps that value in a phi. Going through memory
// would put the wait for the store into the chain from each iteration to the next. The peeled iteration gives the first
// value.
#include "compiler/passes/passes.h"

// An index, as a node plus a constant. The node is NULL if it is all constant.
typedef struct Position {
    const Node *root;
    int32_t distance;
} Position;

static Position position_of(const Node *index) {
    if (node_is_constant(index)) return (Position){NULL, (int32_t)index->constant};
    if (index->op != IR_ADD || !node_is_constant(index->inputs[1])) return (Position){index, 0};
    return (Position){index->inputs[0], (int32_t)index->inputs[1]->constant};
}

// A constant index is part of the offset.
static Position position_of_element(const Node *access) {
    if (node_index(access)) return position_of(node_index(access));
    return (Position){NULL, (int32_t)((access->offset - ARRAY_DATA_OFFSET) / type_size(access->access))};
}

// Only whole values: a narrow store would have to cut its value down.
static bool is_plain_element(const Node *access) {
    const Node *index = node_index(access);
    return (!index || (index->type == IR_I32 && access->offset == ARRAY_DATA_OFFSET)) &&
           node_base(access)->type == IR_REF && !(access->flags & (NODE_ORDERED | NODE_FIELD)) &&
           type_size(access->access) >= 4;
}

static bool may_change(const Node *node, const Node *load) {
    if (node->op == IR_STORE) return node->flags & NODE_ORDERED || node->location == load->location;
    return node_has(node, IRF_EFFECT) && node->op != IR_MARK_CARD;
}

// The nearest node before `from` in its block that may change what `load` reads, or NULL.
static Node *writer_before(const Node *from, const Node *load) {
    Node *node = from->previous;
    while (node && !may_change(node, load)) node = node->previous;
    return node;
}

// The value that `block` leaves in the element that `load` reads when the counter is `next`, or NULL.
static Node *value_left_by(const Block *block, const Node *load, const Node *next) {
    const Node *store = writer_before(block->last, load);
    if (!store || store->op != IR_STORE || !is_plain_element(store)) return NULL;
    if (node_base(store) != node_base(load) || store->access != load->access) return NULL;
    Position stored = position_of_element(store), wanted = position_of(next);
    wanted.distance += position_of_element(load).distance;
    return stored.root == wanted.root && stored.distance == wanted.distance ? store->inputs[0] : NULL;
}

static bool carry(Graph *graph, Block *header, Node *load) {
    if (load->op != IR_LOAD || !is_plain_element(load) || writer_before(load, load)) return false;
    const Node *counter = position_of_element(load).root;
    if (!counter || counter->op != IR_PHI || counter->block != header || writer_before(header->last, load))
        return false;
    Node *first = value_left_by(header->predecessors.items[0], load, counter->inputs[0]);
    Node *later = value_left_by(load->block, load, counter->inputs[1]);
    if (!first || !later) return false;
    load->replacement = NODE(graph, IR_PHI, load->type, first, later);
    node_insert_before(header->first, load->replacement);
    node_remove(load);
    return true;
}

void pass_carry_stores(UNUSED Thread *t, Graph *graph) {
    bool has_replaced = false;
    GRAPH_EACH (header, graph) {
        if (!header->is_loop_header || header->loop_end != header->id + 2) continue;
        BLOCK_EACH (node, header->predecessors.items[1]) has_replaced |= carry(graph, header, node);
    }
    if (has_replaced) graph_update_operands(graph);
}
