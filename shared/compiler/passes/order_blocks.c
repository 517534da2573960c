#include "compiler/passes/passes.h"

#include "compiler/weak_order.h"

// What a loop is taken to multiply frequencies by.
static const float LOOP_TRIPS = 8;

static void drop_unreachable_edges(Graph *graph) {
    uint32_t mark = graph_new_mark(graph);
    Block **reached = ARENA_ARRAY(graph->arena, Block *, graph->blocks.count);
    uint32_t count = 0;
    (reached[count++] = graph->blocks.items[0])->mark = mark;
    for (uint32_t i = 0; i < count; i++) {
        VECTOR_EACH (successor, &reached[i]->successors) {
            if ((*successor)->mark != mark) (reached[count++] = *successor)->mark = mark;
        }
    }
    GRAPH_EACH (block, graph) {
        while (block->mark != mark && block->successors.count) block_unlink(block, block->successors.items[0]);
    }
}

static Node *only_value_of(const Node *phi) {
    Node *only = NULL;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        Node *input = node_current(phi->inputs[i]);
        if (input == phi || input == only) continue;
        if (only) return NULL;
        only = input;
    }
    return only;
}

static bool remove_trivial_phis(Graph *graph) {
    bool removed = false;
    GRAPH_EACH (block, graph) {
        BLOCK_EACH (phi, block) {
            if (phi->op != IR_PHI) break;
            phi->replacement = only_value_of(phi);
            if (!phi->replacement) continue;
            node_remove(phi);
            removed = true;
        }
    }
    return removed;
}

static void absorb_successor(Block *block) {
    Block *successor = block->successors.items[0];
    node_remove(block->last);
    BLOCK_EACH (node, successor) block_append(block, node);
    block->successors = successor->successors;
    VECTOR_EACH (next, &block->successors) {
        (*next)->predecessors.items[block_predecessor_index(*next, successor)] = block;
    }
    successor->successors.count = 0;
    successor->first = successor->last = NULL;
}

static void join_blocks(Graph *graph) {
    GRAPH_EACH (block, graph) {
        while (block->successors.count == 1 && block->successors.items[0]->predecessors.count == 1)
            absorb_successor(block);
    }
}

static IndexList successors_by_probability(Arena *arena, const Block *block) {
    uint32_t count = block->successors.count;
    Block *const *successors = block->successors.items;
    IndexList list = {ARENA_ARRAY(arena, uint32_t, count), count, count};
    bool is_in_order = count == 2 && successors[1]->probability >= successors[0]->probability;
    for (uint32_t i = 0; i < count; i++) list.items[i] = successors[is_in_order ? i : count - 1 - i]->id;
    return list;
}

static void sort_blocks(Graph *graph) {
    IndexList *successors = ARENA_ARRAY(graph->arena, IndexList, graph->blocks.count);
    GRAPH_EACH (block, graph) successors[block->id] = successors_by_probability(graph->arena, block);
    WeakOrder order = weak_order(graph->arena, successors, graph->blocks.count);
    Block **sorted = ARENA_ARRAY(graph->arena, Block *, order.count);
    for (uint32_t i = 0; i < order.count; i++) {
        Block *block = sorted[i] = graph->blocks.items[order.vertices[i]];
        block->id = i;
        block->loop_end = order.loop_end[i];
        block->is_loop_header = block->loop_end != 0;
    }
    graph->blocks = (BlockList){sorted, order.count, order.count};
}

// `loop` is that of the block before.
static void place_in_loop(Block *block, Block *loop) {
    while (loop && !loop_contains(loop, block)) loop = loop->outer_loop;
    block->outer_loop = block->is_loop_header ? loop : NULL;
    block->loop = block->is_loop_header ? block : loop;
    block->loop_depth = (loop ? loop->loop_depth : 0) + block->is_loop_header;
}

// No way out of a loop is taken more often than the way in.
static float edge_frequency(const Block *from, const Block *to) {
    float frequency = from->frequency * (from->successors.count > 1 ? to->probability : 1);
    for (const Block *left = from->loop; left && !loop_contains(left, to); left = left->outer_loop) {
        float entries = left->frequency / LOOP_TRIPS;
        frequency = to->cold ? MIN(frequency, entries) : entries * 0.75F;
    }
    return frequency;
}

static void derive_from_predecessors(Block *block) {
    uint32_t count = block->is_loop_header ? 1 : block->predecessors.count;
    Block *dominator = block->predecessors.items[0];
    bool all_cold = true;
    block->frequency = 0;
    for (uint32_t i = 0; i < count; i++) {
        Block *predecessor = block->predecessors.items[i];
        dominator = blocks_common_dominator(dominator, predecessor);
        block->frequency += edge_frequency(predecessor, block);
        all_cold &= predecessor->cold;
    }
    block_set_dominator(block, dominator);
    block->cold |= all_cold;
    if (block->is_loop_header) block->frequency *= LOOP_TRIPS;
}

void pass_order_blocks(UNUSED Thread *t, Graph *graph) {
    drop_unreachable_edges(graph);
    bool has_replaced = false;
    while (remove_trivial_phis(graph)) has_replaced = true;
    join_blocks(graph);
    sort_blocks(graph);
    for (uint32_t i = 1; i < graph->blocks.count; i++) {
        place_in_loop(graph->blocks.items[i], graph->blocks.items[i - 1]->loop);
        derive_from_predecessors(graph->blocks.items[i]);
    }
    if (has_replaced) graph_update_operands(graph);
}
