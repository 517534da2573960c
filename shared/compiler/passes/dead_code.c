// Marks from the nodes that must stay, counting uses on the way, and sweeps.
#include "compiler/passes/passes.h"

typedef struct Marking {
    Node **needed;  // Each node once, as it is found.
    bool *is_needed;
    uint32_t count, state_mark;
} Marking;

static bool must_stay(const Node *node) {
    if (node->op == IR_NEW) return node->klass->has_finalizer;
    return node->op == IR_PARAMETER || node_has(node, IRF_EFFECT | IRF_STATE | IRF_ENDS_BLOCK);
}

static void need(Marking *marking, Node *node) {
    if (marking->is_needed[node->id]) return;
    marking->is_needed[node->id] = true;
    marking->needed[marking->count++] = node;
    node->use_count = 0;
}

static void use(Marking *marking, Node *node) {
    need(marking, node);
    node->use_count++;
}

static void use_operands(Marking *marking, const Node *node) {
    for (uint32_t i = 0; i < node->input_count; i++) use(marking, node->inputs[i]);
    for (FrameState *state = node->state; state && state->mark != marking->state_mark; state = state->caller) {
        state->mark = marking->state_mark;
        for (uint32_t i = 0; i < state->slot_count; i++) {
            if (state->slots[i]) use(marking, state->slots[i]);
        }
    }
}

void pass_remove_dead_code(UNUSED Thread *t, Graph *graph) {
    Marking marking = {ARENA_ARRAY(graph->arena, Node *, graph->node_count),
                       ARENA_ARRAY(graph->arena, bool, graph->node_count), 0, graph_new_mark(graph)};
    GRAPH_EACH (block, graph) {
        BLOCK_EACH (node, block) {
            if (must_stay(node)) need(&marking, node);
        }
    }
    for (uint32_t i = 0; i < marking.count; i++) use_operands(&marking, marking.needed[i]);
    GRAPH_EACH (block, graph) {
        BLOCK_EACH (node, block) {
            if (!marking.is_needed[node->id]) node_remove(node);
        }
    }
}
