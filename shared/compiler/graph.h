// Making and editing graphs.
#pragma once

#include "compiler/ir.h"

// A graph with an empty entry block.
Graph *graph_new(Arena *arena, Method *method, CodeUse use, int32_t osr_bci);

// A value for `mark` that no block or state of the graph has yet.
static inline uint32_t graph_new_mark(Graph *graph) { return ++graph->last_mark; }

// Whether the code may rest on guesses that invalidate it when they fail.
static inline bool graph_may_guess_that(const Graph *graph, Guess guess) {
    return graph->use == CODE_FOR_JOB && method_may_guess(graph->method, guess);
}
static inline bool graph_may_guess(const Graph *graph) { return graph_may_guess_that(graph, GUESS_PROFILE); }

// A state with empty slots, whose other members are still to be set.
FrameState *frame_state_new(Graph *graph, FrameState *caller, uint32_t slot_count);

// The one node for a constant. An I32 may be given with any upper half.
Node *graph_constant(Graph *graph, IrType type, int64_t bits);
static inline Node *graph_int(Graph *graph, int32_t value) { return graph_constant(graph, IR_I32, value); }
static inline Node *graph_null(Graph *graph) { return graph_constant(graph, IR_REF, 0); }
static inline Node *graph_metadata(Graph *graph, const void *pointer) {
    return graph_constant(graph, IR_I32, narrow(pointer));
}

static inline bool node_is(const Node *node, int64_t constant) {
    return node_is_constant(node) && node->constant == constant;
}

// What a constant I32 points to.
static inline void *node_metadata(const Node *node) { return widen((Narrow)node->constant); }

// The object that `node` always gives, or 0. Good until the next safepoint.
static inline Ref node_object(const Node *node) {
    return node->object ? *node->object : node_is_constant(node) && node->type == IR_REF ? (Ref)node->constant : 0;
}

// A node that is in no block yet. NODE takes the inputs as further arguments.
Node *node_new(Graph *graph, IrOp op, IrType type, uint32_t input_count, Node *const *inputs);
#define NODE(graph, op, type, ...)                                                                                     \
    node_new(graph, op, type, sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *), (Node *[]){__VA_ARGS__})

// A LOAD, or a STORE of `value`, for the place that `model` accesses without an index. In no block yet.
Node *access_like(Graph *graph, const Node *model, IrOp op, Node *value);

// What stands for `node` now.
static inline Node *node_current(Node *node) {
    while (node->replacement) node = node->replacement;
    return node;
}

// Points the inputs and the states of `node` at what stands for their values now. A state that has `mark` is taken to
// be done, and gets that mark.
void node_update_operands(Node *node, uint32_t mark);

// The same for all nodes, after a pass that has replaced some.
void graph_update_operands(Graph *graph);

void node_remove(Node *node);
void node_insert_before(Node *successor, Node *node);
void block_append(Block *block, Node *node);

// Empties `block` and returns its first node, which the others still follow.
Node *block_take_nodes(Block *block);

Block *block_new(Graph *graph);
void block_set_dominator(Block *block, Block *dominator);
Block *blocks_common_dominator(Block *a, Block *b);
bool block_dominates(const Block *a, const Block *b);

// Adds an edge. The caller sees to the phis of `to`.
void block_link(Graph *graph, Block *from, Block *to);

// Removes an edge, and the inputs that it gave to phis.
void block_unlink(Block *from, Block *to);

// Where `user` needs its input `index`: a phi does in a predecessor.
static inline Block *block_of_use(const Node *user, uint32_t index) {
    return user->op == IR_PHI ? user->block->predecessors.items[index] : user->block;
}

static inline bool loop_contains(const Block *header, const Block *block) {
    return block->id >= header->id && block->id < header->loop_end;
}

// A set of nodes, of which no two compute the same from the same inputs. A zeroed one is empty.
typedef struct NodeSet {
    Node **members;
    uint32_t count, capacity;
} NodeSet;

// The place of the member that is like `node`. If that holds NULL, the caller may put a member there.
Node **node_set_place(Arena *arena, NodeSet *set, const Node *node);
