// A field that a loop keeps in a phi need not be stored in each round: it is enough to store it on the ways out. States
// within the loop say what it should hold, for deoptimization to store.
#include "compiler/passes/passes.h"

#include "compiler/passes/invariants.h"
#include "compiler/passes/memory_effects.h"
#include "compiler/virtual_object.h"

typedef struct Sinking {
    Graph *graph;
    const Block *header;
    Node *phi, *store;
    Node *virtual;  // Stands for the object in states.
} Sinking;

// Whether this thread or, by the memory model, another could tell at `node` that the store has been put off.
static bool may_notice(const Node *node, const Node *store) {
    if (node->op == IR_LOAD && node->flags & NODE_ORDERED) return node_base(node)->type == IR_REF;
    if (node->op == IR_LOAD || node->op == IR_STORE)
        return node->location == store->location || changes_everything(node);
    if (node->op == IR_POLL || node->op == IR_KEEP_ALIVE || node->op == IR_MARK_CARD || node_is_check(node))
        return false;
    return node_has(node, IRF_EFFECT | IRF_STATE);
}

static bool is_unnoticed(const Sinking *s) {
    for (uint32_t id = s->header->id; id < s->header->loop_end; id++) {
        BLOCK_EACH (node, s->graph->blocks.items[id]) {
            if (node != s->store && may_notice(node, s->store)) return false;
        }
    }
    return true;
}

static Node *find_store(const Graph *graph, const Block *header, const Node *phi) {
    const Node *field = phi->location;
    for (uint32_t id = header->id; id < header->loop_end; id++) {
        BLOCK_EACH (node, graph->blocks.items[id]) {
            if (node->op == IR_STORE && node->location == field->location && node->inputs[0] == phi->inputs[1] &&
                node_base(node) == node_current(node_base(field)))
                return runs_in_every_iteration(node->block, header) ? node : NULL;
        }
    }
    return NULL;
}

static Node *virtual_new(Graph *graph, const Node *store) {
    VirtualObject *shape = ARENA_NEW(graph->arena, VirtualObject);
    shape->klass = ((const Field *)store->location)->holder;
    shape->origin = ORIGIN_FIRST_PLACE;
    VECTOR_PUSH(graph->arena, &shape->places, (Place){0, TYPE_REFERENCE, NULL});
    VECTOR_PUSH(graph->arena, &shape->places, (Place){(uint32_t)store->offset, store->access, store});
    return virtual_object_node(graph, shape);
}

// A poll may throw, and then the frame must not just be dropped.
static void describe_at(const Sinking *s, Node *node, Node *value) {
    node->state = frame_state_new(s->graph, node->state, 3);
    node->state->slots[0] = s->virtual;
    node->state->slots[1] = node_base(s->store);
    node->state->slots[2] = value;
    if (node->op == IR_POLL) node->flags |= NODE_THROW_DEOPTIMIZES;
}

static void sink_from(const Sinking *s, Block *block) {
    bool is_past_store = block != s->store->block && block_dominates(s->store->block, block);
    BLOCK_EACH (node, block) {
        is_past_store |= node == s->store;
        if (node->state) describe_at(s, node, is_past_store ? s->phi->inputs[1] : s->phi);
    }
    VECTOR_EACH (successor, &block->successors) {
        if (loop_contains(s->header, *successor)) continue;
        Node *value = is_past_store ? s->phi->inputs[1] : s->phi;
        node_insert_before((*successor)->first, access_like(s->graph, s->store, IR_STORE, value));
    }
}

static void sink(Graph *graph, const Block *header, Node *phi) {
    Sinking s = {graph, header, phi, find_store(graph, header, phi), NULL};
    if (!s.store || !is_unnoticed(&s)) return;
    s.virtual = virtual_new(graph, s.store);
    for (uint32_t id = header->id; id < header->loop_end; id++) sink_from(&s, graph->blocks.items[id]);
    node_remove(s.store);
}

void pass_sink_stores(UNUSED Thread *t, Graph *graph) {
    GRAPH_EACH (header, graph) {
        if (!header->is_loop_header || graph->use != CODE_FOR_JOB) continue;
        for (Node *phi = header->first; phi->op == IR_PHI; phi = phi->next) {
            if (phi->location) sink(graph, header, phi);
        }
    }
}
