// Scalar replacement: the fields of an object that does not escape become values, and its locks nothing. States say
// what it holds, so that deoptimization can make it after all.
#include "compiler/passes/passes.h"

#include "compiler/passes/escapes.h"

// Each round frees the objects that were only stored in those of the last.
enum { MOST_ROUNDS = 5 };

typedef uint64_t ObjectSet;

// What an object holds at some point. Blocks share it until one writes.
typedef struct Contents {
    const Block *owner;
    uint32_t lock_depth;
    Node *values[];
} Contents;

typedef struct Replacing {
    Graph *graph;
    LocalObjects objects;
    Node *virtuals[MOST_LOCAL_OBJECTS];
    Contents **contents;  // By block, then by object: after the block, or NULL where the object does not exist.
    ObjectSet *mentions;  // By state that has `mark`: the objects in it and its callers.
    uint32_t mark;
} Replacing;

static Contents **contents_in(const Replacing *r, const Block *block) {
    return r->contents + (size_t)block->id * r->objects.list.count;
}

static const VirtualObject *shape_of(const Replacing *r, uint32_t number) {
    return r->objects.list.items[number].shape;
}

// The number of the object that `node` is, or -1.
static int32_t number_of(const Replacing *r, const Node *node) {
    const LocalObject *object = node ? local_object_of(&r->objects, node) : NULL;
    return object ? (int32_t)(object - r->objects.list.items) : -1;
}

static size_t contents_size(const VirtualObject *shape) {
    return sizeof(Contents) + shape->places.count * sizeof(Node *);
}

static Contents *contents_to_write(const Replacing *r, const Block *block, uint32_t number) {
    Contents **contents = contents_in(r, block) + number;
    if ((*contents)->owner != block)
        *contents = arena_copy(r->graph->arena, *contents, contents_size(shape_of(r, number)));
    (*contents)->owner = block;
    return *contents;
}

// ---- Where paths meet.

static Node *phi_new(const Replacing *r, Block *block, IrType type) {
    Node *phi = node_new(r->graph, IR_PHI, type, block->predecessors.count, NULL);
    node_insert_before(block->first, phi);
    return phi;
}

static Node *value_from(const Replacing *r, const Block *block, uint32_t predecessor, uint32_t number, uint32_t place) {
    return contents_in(r, block->predecessors.items[predecessor])[number]->values[place];
}

static void merge_place(const Replacing *r, Block *block, uint32_t number, uint32_t place) {
    Node *first = value_from(r, block, 0, number, place);
    uint32_t same = 1;
    while (same < block->predecessors.count && value_from(r, block, same, number, place) == first) same++;
    if (same == block->predecessors.count) return;
    Node *phi = contents_to_write(r, block, number)->values[place] = phi_new(r, block, first->type);
    for (uint32_t i = 0; i < phi->input_count; i++) phi->inputs[i] = value_from(r, block, i, number, place);
}

// Until the loop is closed, the phi's `location` is its object and its `constant` the place.
static void open_loop_place(const Replacing *r, Block *header, uint32_t number, uint32_t place) {
    Node **value = &contents_to_write(r, header, number)->values[place];
    Node *phi = phi_new(r, header, (*value)->type);
    phi->inputs[0] = *value;
    phi->location = r->objects.list.items[number].allocation;
    phi->constant = place;
    *value = phi;
}

static void close_loop(const Replacing *r, const Block *header) {
    for (Node *phi = header->first; phi->op == IR_PHI && !phi->inputs[1]; phi = phi->next) {
        phi->inputs[1] = value_from(r, header, 1, (uint32_t)number_of(r, phi->location), (uint32_t)phi->constant);
        phi->location = NULL;
        phi->constant = 0;
    }
}

static void enter_block(const Replacing *r, Block *block) {
    for (uint32_t number = 0; number < r->objects.list.count; number++) {
        const LocalObject *object = &r->objects.list.items[number];
        const Block *dominator = block->dominator;
        if (!dominator || !contents_in(r, dominator)[number]) continue;
        contents_in(r, block)[number] = contents_in(r, block->predecessors.items[0])[number];
        if (block->predecessors.count == 1 || object->last_written <= dominator->id) continue;
        for (uint32_t place = 0; place < object->shape->places.count; place++)
            (block->is_loop_header ? open_loop_place : merge_place)(r, block, number, place);
    }
}

// ---- States.

static ObjectSet objects_in(Replacing *r, FrameState *state) {
    if (!state) return 0;
    if (state->mark == r->mark) return r->mentions[state->id];
    ObjectSet set = objects_in(r, state->caller);
    for (uint32_t i = 0; i < state->slot_count; i++) {
        int32_t number = number_of(r, state->slots[i]);
        if (number >= 0) set |= (ObjectSet)1 << number;
    }
    state->mark = r->mark;
    return r->mentions[state->id] = set;
}

static void add_object_states(Replacing *r, Node *node) {
    for (ObjectSet set = objects_in(r, node->state); set; set &= set - 1) {
        uint32_t number = (uint32_t)__builtin_ctzll(set), count = shape_of(r, number)->places.count;
        const Contents *contents = contents_in(r, node->block)[number];
        FrameState *state = frame_state_new(r->graph, node->state, 1 + count);
        state->bci = contents->lock_depth;
        state->slots[0] = r->virtuals[number];
        for (uint32_t i = 0; i < count; i++) state->slots[1 + i] = contents->values[i];
        node->state = state;
    }
}

// ---- Nodes.

static void begin_object(Replacing *r, Node *allocation, uint32_t number) {
    const VirtualObject *shape = shape_of(r, number);
    Contents *contents = arena_allocate(r->graph->arena, contents_size(shape));
    contents_in(r, allocation->block)[number] = contents;
    for (uint32_t i = 0; i < shape->places.count; i++)
        contents->values[i] = graph_constant(r->graph, ir_type_of(shape->places.items[i].access), 0);
    if (shape->origin == ORIGIN_VALUE_OF) contents->values[0] = allocation->inputs[1];
    allocation->replacement = r->virtuals[number] = virtual_object_node(r->graph, shape);
}

static Node *value_as_stored(Graph *graph, Node *store) {
    if (store->access == TYPE_BOOLEAN || type_size(store->access) >= sizeof(int32_t)) return store->inputs[0];
    Node *narrowed = NODE(graph, IR_NARROW, IR_I32, store->inputs[0]);
    narrowed->access = store->access;
    node_insert_before(store, narrowed);
    return narrowed;
}

static void apply_use(const Replacing *r, Node *user, uint32_t number) {
    if (user->op == IR_LOAD || user->op == IR_STORE) {
        uint32_t place = find_place_at(shape_of(r, number), user->offset);
        if (user->op == IR_LOAD) user->replacement = contents_in(r, user->block)[number]->values[place];
        if (user->op == IR_STORE)
            contents_to_write(r, user->block, number)->values[place] = value_as_stored(r->graph, user);
    }
    if (user->op == IR_MONITOR_ENTER) contents_to_write(r, user->block, number)->lock_depth++;
    if (user->op == IR_MONITOR_EXIT) contents_to_write(r, user->block, number)->lock_depth--;
}

// No other node can give an object that does not escape.
static void decide_comparison(Graph *graph, Node *node) {
    bool differ = node->inputs[0] != node->inputs[1];
    node->inputs[0] = graph_int(graph, 0);
    node->inputs[1] = graph_int(graph, differ);
}

// Returns whether the node is done with.
static bool replace_node(Replacing *r, Node *node) {
    int32_t number = number_of(r, node);
    if (number >= 0) begin_object(r, node, (uint32_t)number);
    if (number >= 0 || node->op == IR_PHI) return number >= 0;
    for (uint32_t i = 0; i < node->input_count && number < 0; i++) number = number_of(r, node->inputs[i]);
    if (number >= 0 && !node_has_condition(node)) {
        apply_use(r, node, (uint32_t)number);
        return true;
    }
    if (number >= 0) decide_comparison(r->graph, node);
    add_object_states(r, node);
    return false;
}

static void replace_objects(Graph *graph, LocalObjects objects) {
    Replacing r = {graph, objects,
                   .contents = ARENA_ARRAY(graph->arena, Contents *, (size_t)graph->blocks.count * objects.list.count),
                   .mentions = ARENA_ARRAY(graph->arena, ObjectSet, graph->state_count), .mark = graph_new_mark(graph)};
    GRAPH_EACH (block, graph) {
        enter_block(&r, block);
        BLOCK_EACH (node, block) {
            if (replace_node(&r, node)) node_remove(node);
        }
        if (block->last->op == IR_JUMP && block->successors.items[0]->id <= block->id)
            close_loop(&r, block->successors.items[0]);
    }
    graph_update_operands(graph);
}

void pass_replace_objects(Thread *t, Graph *graph) {
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        LocalObjects objects = find_local_objects(graph);
        if (!objects.list.count) break;
        replace_objects(graph, objects);
        pass_order_blocks(t, graph);
        pass_number_values(t, graph);
        pass_order_blocks(t, graph);
        pass_remove_dead_code(t, graph);
    }
    GRAPH_EACH (block, graph) {
        if (block->last->op == IR_BRANCH) block->last->state = NULL;
    }
}
