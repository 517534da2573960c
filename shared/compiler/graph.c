#include "compiler/graph.h"

#include <string.h>

enum { FIRST_SET_CAPACITY = 32 };

static uint32_t node_hash(const Node *node) {
    const uint64_t mixer = 0x9e3779b97f4a7c15;
    uint64_t hash = ((uint64_t)node->constant + ((uint64_t)node->op << 40)) * mixer;
    for (uint32_t i = 0; i < node->input_count; i++) hash = (hash + node->inputs[i]->id + 1) * mixer;
    return (uint32_t)(hash >> 32);
}

static bool nodes_are_alike(const Node *a, const Node *b) {
    if (a->op != b->op || a->type != b->type || a->constant != b->constant || a->condition != b->condition ||
        a->scale != b->scale || a->input_count != b->input_count)
        return false;
    for (uint32_t i = 0; i < a->input_count; i++) {
        if (a->inputs[i] != b->inputs[i]) return false;
    }
    return true;
}

static Node **find_place(const NodeSet *set, const Node *node) {
    for (uint32_t i = node_hash(node);; i++) {
        Node **place = &set->members[i & (set->capacity - 1)];
        if (!*place || nodes_are_alike(*place, node)) return place;
    }
}

Node **node_set_place(Arena *arena, NodeSet *set, const Node *node) {
    if (set->count * 2 >= set->capacity) {
        NodeSet old = *set;
        set->capacity = MAX(old.capacity * 4, FIRST_SET_CAPACITY);
        set->members = ARENA_ARRAY(arena, Node *, set->capacity);
        for (uint32_t i = 0; i < old.capacity; i++) {
            if (old.members[i]) *find_place(set, old.members[i]) = old.members[i];
        }
    }
    Node **place = find_place(set, node);
    if (!*place) set->count++;
    return place;
}

Graph *graph_new(Arena *arena, Method *method, CodeUse use, int32_t osr_bci) {
    Graph *graph = ARENA_NEW(arena, Graph);
    *graph = (Graph){.arena = arena, .method = method, .use = use, .osr_bci = osr_bci};
    graph->constants = ARENA_NEW(arena, NodeSet);
    block_new(graph)->frequency = 1;
    return graph;
}

Node *graph_constant(Graph *graph, IrType type, int64_t bits) {
    if (!ir_type_is_wide(type)) bits = type == IR_I32 ? (int64_t)(int32_t)bits : (int64_t)(uint32_t)bits;
    Node wanted = {.op = IR_CONSTANT, .type = type, .constant = bits};
    Node **place = node_set_place(graph->arena, graph->constants, &wanted);
    if (*place) return *place;
    Node *node = *place = node_new(graph, IR_CONSTANT, type, 0, NULL);
    node->constant = bits;
    if (type == IR_REF && bits) {
        node->bound = object_class((Ref)bits);
        node->flags = NODE_NOT_NULL | NODE_EXACT;
    }
    return node;
}

Node *node_new(Graph *graph, IrOp op, IrType type, uint32_t input_count, Node *const *inputs) {
    Node *node = arena_allocate(graph->arena, sizeof(Node) + input_count * sizeof(Node *));
    node->op = op;
    node->type = type;
    node->id = graph->node_count++;
    node->input_count = (uint16_t)input_count;
    node->inputs = (Node **)(node + 1);
    for (uint32_t i = 0; inputs && i < input_count; i++) node->inputs[i] = inputs[i];
    return node;
}

Node *access_like(Graph *graph, const Node *model, IrOp op, Node *value) {
    Node *base = node_base(model);
    Node *access = value ? NODE(graph, op, IR_VOID, value, base) : NODE(graph, op, ir_type_of(model->access), base);
    access->access = model->access;
    access->offset = model->offset;
    access->location = model->location;
    access->flags = model->flags & NODE_FIELD;
    return access;
}

FrameState *frame_state_new(Graph *graph, FrameState *caller, uint32_t slot_count) {
    FrameState *state = arena_allocate(graph->arena, sizeof(FrameState) + slot_count * sizeof(Node *));
    *state = (FrameState){.caller = caller, .id = graph->state_count++, .slot_count = slot_count};
    return state;
}

void node_update_operands(Node *node, uint32_t mark) {
    for (uint32_t i = 0; i < node->input_count; i++) node->inputs[i] = node_current(node->inputs[i]);
    for (FrameState *state = node->state; state && state->mark != mark; state = state->caller) {
        state->mark = mark;
        for (uint32_t i = 0; i < state->slot_count; i++) {
            if (state->slots[i]) state->slots[i] = node_current(state->slots[i]);
        }
    }
}

void graph_update_operands(Graph *graph) {
    uint32_t mark = graph_new_mark(graph);
    GRAPH_EACH (block, graph) {
        BLOCK_EACH (node, block) node_update_operands(node, mark);
    }
}

void node_remove(Node *node) {
    *(node->previous ? &node->previous->next : &node->block->first) = node->next;
    *(node->next ? &node->next->previous : &node->block->last) = node->previous;
    node->block = NULL;
}

void node_insert_before(Node *successor, Node *node) {
    node->block = successor->block;
    node->previous = successor->previous;
    node->next = successor;
    *(node->previous ? &node->previous->next : &node->block->first) = node;
    successor->previous = node;
}

void block_append(Block *block, Node *node) {
    node->block = block;
    node->previous = block->last;
    node->next = NULL;
    *(block->last ? &block->last->next : &block->first) = node;
    block->last = node;
}

Node *block_take_nodes(Block *block) {
    Node *first = block->first;
    block->first = block->last = NULL;
    return first;
}

Block *block_new(Graph *graph) {
    Block *block = ARENA_NEW(graph->arena, Block);
    block->id = graph->blocks.count;
    block->probability = 1;
    VECTOR_PUSH(graph->arena, &graph->blocks, block);
    return block;
}

void block_set_dominator(Block *block, Block *dominator) {
    block->dominator = dominator;
    block->dominator_depth = dominator->dominator_depth + 1;
}

Block *blocks_common_dominator(Block *a, Block *b) {
    while (a != b) {
        if (a->dominator_depth > b->dominator_depth) {
            a = a->dominator;
        } else {
            b = b->dominator;
        }
    }
    return a;
}

bool block_dominates(const Block *a, const Block *b) {
    while (b->dominator_depth > a->dominator_depth) b = b->dominator;
    return a == b;
}

void block_link(Graph *graph, Block *from, Block *to) {
    VECTOR_PUSH(graph->arena, &from->successors, to);
    VECTOR_PUSH(graph->arena, &to->predecessors, from);
}

static void remove_item(void *items, uint32_t index, uint32_t count) {
    void **pointers = (void **)items;
    memmove((void *)(pointers + index), (void *)(pointers + index + 1), (count - index - 1) * sizeof(void *));
}

void block_unlink(Block *from, Block *to) {
    uint32_t index = block_predecessor_index(to, from);
    remove_item((void *)to->predecessors.items, index, to->predecessors.count--);
    for (Node *phi = to->first; phi && phi->op == IR_PHI; phi = phi->next)
        remove_item((void *)phi->inputs, index, phi->input_count--);
    for (index = 0; from->successors.items[index] != to;) index++;
    remove_item((void *)from->successors.items, index, from->successors.count--);
}
