// The graph does not say which checks make a load safe. So a load leaves a loop only if no test that is still in the
// loop has looked at its object, and an element's only if its index is known to be in bounds before the loop.
#include "compiler/passes/invariants.h"

#include "compiler/passes/memory_effects.h"

typedef struct LoopSummary {
    VECTOR(const Node *) changes;  // The nodes that write to memory.
} LoopSummary;

bool runs_in_every_iteration(const Block *block, const Block *header) {
    return header->predecessors.count == 2 && block_dominates(block, header->predecessors.items[1]);
}

void guess_before_loop(Graph *graph, const Block *header, Node *check, Guess guess) {
    node_set_guess(check, guess);
    check->state = header->loop_entry->state;
    node_update_operands(check, graph_new_mark(graph));
    node_insert_before(header->predecessors.items[0]->last, check);
}

// No register survives a call, and nothing may pass the guard of a class.
static bool makes_hopeless(const Node *node) {
    return (node->op == IR_CALL && !node->block->cold) || (node->op >= IR_INITIALIZE && node->op <= IR_RESOLVE);
}

void invariants_enter_loop(Simplifier *s, Invariants *invariants, const Block *header) {
    Graph *graph = s->graph;
    if (!header->loop_entry || header->cold || !graph_may_guess_that(graph, GUESS_INVARIANT)) return;
    LoopSummary *summary = ARENA_NEW(graph->arena, LoopSummary);
    for (uint32_t id = header->id; id < header->loop_end; id++) {
        BLOCK_EACH (node, graph->blocks.items[id]) {
            if (makes_hopeless(node)) return;
            if (changes_memory(node)) VECTOR_PUSH(graph->arena, &summary->changes, (const Node *)node);
        }
    }
    if (!invariants->loops) invariants->loops = ARENA_ARRAY(graph->arena, LoopSummary *, graph->blocks.count);
    invariants->loops[header->id] = summary;
}

// The object or class that `node` was read from, if it is a part of its metadata; else NULL.
static const Node *described_by(const Node *node) {
    bool is_metadata = node->op == IR_LOAD && node->flags & NODE_IMMUTABLE && !node->location;
    return is_metadata && !(node->flags & NODE_ARRAY_LENGTH) ? node_base(node) : NULL;
}

void note_test(Simplifier *s, Invariants *invariants, const Node *test) {
    if (!invariants->loops || !test->block->loop) return;
    bool takes_class = test->op == IR_CHECK_CAST || (node_has_condition(test) && test->condition >= COND_INSTANCE);
    for (uint32_t i = 0; i < (takes_class ? 1 : test->input_count); i++) {
        for (const Node *node = test->inputs[i]; node && node->block; node = described_by(node)) {
            while (invariants->tested_in.count <= node->id) VECTOR_PUSH(s->graph->arena, &invariants->tested_in, 0U);
            uint32_t *latest = &invariants->tested_in.items[node->id];
            *latest = MAX(*latest, test->block->id);
        }
    }
}

static bool is_tested_in(const Invariants *invariants, const Block *header, const Node *node) {
    for (; node; node = described_by(node)) {
        if (node->id < invariants->tested_in.count && invariants->tested_in.items[node->id] >= header->id) return true;
    }
    return false;
}

static bool is_in_bounds_before(Simplifier *s, const Block *header, const Node *load) {
    Block *block = s->block, *before = header->predecessors.items[0];
    Node *index = node_index(load), *jump = before->last;
    if (!index) index = graph_int(s->graph, (int32_t)((load->offset - ARRAY_DATA_OFFSET) / type_size(load->access)));
    node_remove(jump);
    simplifier_enter(s, before);
    Node *test = NODE(s->graph, IR_BRANCH, IR_VOID, index, emit_array_length(s, node_base(load)));
    test->condition = COND_BELOW;
    bool holds = fold_condition(s, test) == TRUTH_ALWAYS;
    block_append(before, jump);
    simplifier_enter(s, block);
    return holds;
}

static bool may_load_before(Simplifier *s, const Invariants *invariants, const Block *header, const Node *load) {
    const Node *base = node_base(load);
    if (load->flags & NODE_ORDERED || !(load->location || load->flags & NODE_IMMUTABLE)) return false;
    if ((base->type != IR_REF && base->block && !described_by(base)) || node_is(base, 0)) return false;
    if (is_tested_in(invariants, header, base)) return false;
    VECTOR_EACH (change, &invariants->loops[header->id]->changes) {
        if (!(load->flags & NODE_IMMUTABLE) && !survives(load, *change, true)) return false;
    }
    return !load->location || load->flags & NODE_FIELD || is_in_bounds_before(s, header, load);
}

static bool may_leave(Simplifier *s, const Invariants *invariants, const Block *header, const Node *node) {
    if (!header || !invariants->loops[header->id]) return false;
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (!is_invariant_in(header, node->inputs[i])) return false;
    }
    if (!runs_in_every_iteration(node->block, header)) return false;
    if (node->flags & NODE_OBJECT_NOT_NULL && is_tested_in(invariants, header, node->inputs[0])) return false;
    if (node->op == IR_LOAD) return may_load_before(s, invariants, header, node);
    return node_is_check(node) || (node_has(node, IRF_PURE) && !node_may_trap(node));
}

void hoist_invariant(Simplifier *s, Invariants *invariants, Node *node) {
    while (invariants->loops && may_leave(s, invariants, node->block->loop, node)) {
        const Block *header = node->block->loop;
        node_remove(node);
        if (node_is_check(node)) {
            guess_before_loop(s->graph, header, node, GUESS_INVARIANT);
            facts_add_check(s, node->block, node);
        } else {
            node_insert_before(header->predecessors.items[0]->last, node);
        }
    }
}
