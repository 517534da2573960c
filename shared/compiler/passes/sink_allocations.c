// An object that escapes only on some paths gets a copy on each of those, and is then itself one that does not escape.
// A copy is made at the start of a branch's side, its *region*, and the object must be of no use after that region.
#include "compiler/passes/escapes.h"

// The copies together may be made this often for each time that the object was.
static const float MOST_SHARE = 0.75F;

typedef struct Sinking {
    Graph *graph;
    Node *object;
    bool *is_live_in;  // By block.
    BlockList regions;
} Sinking;

static bool state_mentions(const FrameState *state, const Node *object) {
    for (; state; state = state->caller) {
        for (uint32_t i = 0; i < state->slot_count; i++) {
            if (state->slots[i] == object) return true;
        }
    }
    return false;
}

// Whether `block` needs the object, for one of its nodes or its successor's phis.
static bool block_mentions(const Block *block, const Node *object) {
    BLOCK_EACH (node, block) {
        for (uint32_t i = 0; i < node->input_count && node->op != IR_PHI; i++) {
            if (node->inputs[i] == object) return true;
        }
        if (state_mentions(node->state, object)) return true;
    }
    const Block *next = block->last->op == IR_JUMP ? block->successors.items[0] : NULL;
    for (const Node *phi = next ? next->first : NULL; phi && phi->op == IR_PHI; phi = phi->next) {
        if (phi->inputs[block_predecessor_index(next, block)] == object) return true;
    }
    return false;
}

static void find_live_blocks(Sinking *s) {
    Graph *graph = s->graph;
    const Block *home = s->object->block;
    s->is_live_in = ARENA_ARRAY(graph->arena, bool, graph->blocks.count);
    BlockList live = {0};
    for (uint32_t id = home->id + 1; id < graph->blocks.count; id++) {
        s->is_live_in[id] = block_mentions(graph->blocks.items[id], s->object);
        if (s->is_live_in[id]) VECTOR_PUSH(graph->arena, &live, graph->blocks.items[id]);
    }
    for (uint32_t i = 0; i < live.count; i++) {
        VECTOR_EACH (predecessor, &live.items[i]->predecessors) {
            if (*predecessor == home || s->is_live_in[(*predecessor)->id]) continue;
            s->is_live_in[(*predecessor)->id] = true;
            VECTOR_PUSH(graph->arena, &live, *predecessor);
        }
    }
}

static bool may_be_region(const Sinking *s, const Block *start) {
    if (start->predecessors.count != 1 || !start->predecessors.items[0]->last->state) return false;
    for (uint32_t id = start->id; id < s->graph->blocks.count; id++) {
        const Block *block = s->graph->blocks.items[id];
        if (!s->is_live_in[id] || !block_dominates(start, block)) continue;
        VECTOR_EACH (successor, &block->successors) {
            if (s->is_live_in[(*successor)->id] && !block_dominates(start, *successor)) return false;
        }
    }
    return true;
}

static bool is_in_a_region(const Sinking *s, const Block *block) {
    VECTOR_EACH (region, &s->regions) {
        if (block_dominates(*region, block)) return true;
    }
    return false;
}

// Adds the smallest region that holds `block`, in place of those within it.
static bool add_region_around(Sinking *s, Block *block) {
    if (is_in_a_region(s, block)) return true;
    while (block != s->object->block && !may_be_region(s, block)) block = block->dominator;
    if (block == s->object->block) return false;
    uint32_t kept = 0;
    VECTOR_EACH (region, &s->regions) {
        if (!block_dominates(block, *region)) s->regions.items[kept++] = *region;
    }
    s->regions.count = kept;
    VECTOR_PUSH(s->graph->arena, &s->regions, block);
    return true;
}

static FrameState *state_with_copy(Graph *graph, FrameState *state, const Node *object, Node *copy) {
    if (!state_mentions(state, object)) return state;
    FrameState *changed =
        frame_state_new(graph, state_with_copy(graph, state->caller, object, copy), state->slot_count);
    changed->method = state->method;
    changed->bci = state->bci;
    changed->mode = state->mode;
    for (uint32_t i = 0; i < state->slot_count; i++)
        changed->slots[i] = state->slots[i] == object ? copy : state->slots[i];
    return changed;
}

static void use_copy_in(const Sinking *s, const Block *region, Node *copy) {
    GRAPH_EACH (block, s->graph) {
        bool is_inside = block_dominates(region, block);
        BLOCK_EACH (node, block) {
            for (uint32_t i = 0; i < node->input_count; i++) {
                if (node->inputs[i] == s->object && block_dominates(region, block_of_use(node, i)))
                    node->inputs[i] = copy;
            }
            if (is_inside) node->state = state_with_copy(s->graph, node->state, s->object, copy);
        }
    }
}

static void copy_place(const Sinking *s, const Place *place, Node *copy, Node *before) {
    Node *value = access_like(s->graph, place->store, IR_LOAD, NULL);
    Node *store = access_like(s->graph, place->store, IR_STORE, value);
    value->inputs[0] = s->object;
    store->inputs[1] = copy;
    node_insert_before(before, value);
    node_insert_before(before, store);
    if (value->type != IR_REF) return;
    Node *mark = NODE(s->graph, IR_MARK_CARD, IR_VOID, copy);
    mark->access = TYPE_VOID;
    mark->offset = copy->op == IR_NEW_ARRAY ? place->offset : 0;
    node_insert_before(before, mark);
}

// The fence stands for those of constructors.
static void make_copy(const Sinking *s, const Block *region, const VirtualObject *shape) {
    Node *object = s->object, *first = region->first;
    Node *copy = node_new(s->graph, object->op, IR_REF, object->input_count, object->inputs);
    copy->klass = copy->bound = object->klass;
    copy->flags = object->flags | NODE_THROW_DEOPTIMIZES;
    copy->state = region->predecessors.items[0]->last->state;
    use_copy_in(s, region, copy);
    node_insert_before(first, copy);
    VECTOR_EACH (place, &shape->places) {
        if (place->store) copy_place(s, place, copy, first);
    }
    Node *fence = NODE(s->graph, IR_FENCE, IR_VOID, copy);
    fence->constant = FENCE_RELEASE;
    node_insert_before(first, fence);
}

bool sink_allocation(Graph *graph, const LocalObject *object) {
    Sinking s = {graph, object->allocation, NULL, {0}};
    float most = MOST_SHARE * s.object->block->frequency, frequency = 0;
    VECTOR_EACH (block, &object->escapes) {
        if ((*block)->frequency > most) return false;
    }
    find_live_blocks(&s);
    VECTOR_EACH (block, &object->escapes) {
        if (!add_region_around(&s, *block)) return false;
    }
    VECTOR_EACH (region, &s.regions) frequency += (*region)->frequency;
    if (frequency > most) return false;
    VECTOR_EACH (region, &s.regions) make_copy(&s, *region, object->shape);
    return true;
}
