// Finds the counters that translation could not: those that were fields, and those that might overflow, as in
// `i <= n` or `i += 2`. A guess before the loop rules that out. Then the loop needs no poll, and its bounds checks can
// go.
#include "compiler/passes/passes.h"

#include "compiler/passes/invariants.h"

// What holds of a counter whenever the loop goes on.
typedef struct Bound {
    Condition condition;
    Node *limit;
} Bound;

static Bound bound_from(const Node *test, const Node *counter) {
    const Block *header = counter->block;
    if ((test->op != IR_CHECK && test->op != IR_BRANCH) || test->condition >= COND_INSTANCE) return (Bound){0};
    bool is_first = test->inputs[0] == counter;
    if (test->inputs[!is_first] != counter || !is_invariant_in(header, test->inputs[is_first])) return (Bound){0};
    Bound bound = {is_first ? test->condition : condition_swap(test->condition), test->inputs[is_first]};
    if (test->op == IR_CHECK || !loop_contains(header, test->block->successors.items[1])) return bound;
    bound.condition = condition_negate(bound.condition, IR_I32);
    return loop_contains(header, test->block->successors.items[0]) ? (Bound){0} : bound;
}

static Bound find_bound(const Graph *graph, const Node *counter, bool ascends) {
    const Block *header = counter->block;
    for (uint32_t id = header->id; id < header->loop_end; id++) {
        if (!runs_in_every_iteration(graph->blocks.items[id], header)) continue;
        BLOCK_EACH (node, graph->blocks.items[id]) {
            Bound bound = bound_from(node, counter);
            if (bound.condition == (ascends ? COND_LT : COND_GT) || bound.condition == (ascends ? COND_LE : COND_GE))
                return bound;
        }
    }
    return (Bound){0};
}

static bool count_with(Graph *graph, Node *phi) {
    const Node *next = phi->inputs[1];
    if (phi->type != IR_I32 || phi->flags & (NODE_ASCENDS | NODE_DESCENDS) || next->op != IR_ADD ||
        next->inputs[0] != phi || !node_is_constant(next->inputs[1]))
        return false;
    int64_t step = next->inputs[1]->constant;
    Bound bound = find_bound(graph, phi, step > 0);
    if (!bound.limit) return false;
    int64_t farthest =
        step > 0 ? INT32_MAX - step + (bound.condition == COND_LT) : INT32_MIN - step - (bound.condition == COND_GT);
    if (node_is_constant(bound.limit) &&
        (step > 0 ? bound.limit->constant > farthest : bound.limit->constant < farthest))
        return false;
    Node *guess = NODE(graph, IR_CHECK, IR_VOID, bound.limit, graph_int(graph, (int32_t)farthest));
    guess->condition = step > 0 ? COND_LE : COND_GE;
    guess_before_loop(graph, phi->block, guess, GUESS_RANGE);
    phi->flags |= step > 0 ? NODE_ASCENDS : NODE_DESCENDS;
    return true;
}

static void remove_poll_if_innermost(const Graph *graph, const Block *header) {
    for (uint32_t id = header->id; id < header->loop_end; id++) {
        if (graph->blocks.items[id]->loop != header) return;
    }
    Node *poll = header->predecessors.items[1]->last->previous;
    if (poll && poll->op == IR_POLL) node_remove(poll);
}

void pass_count_loops(Thread *t, Graph *graph) {
    bool has_found = false;
    GRAPH_EACH (header, graph) {
        if (!header->is_loop_header || !header->loop_entry || !graph_may_guess_that(graph, GUESS_RANGE)) continue;
        for (Node *phi = header->first; phi->op == IR_PHI; phi = phi->next) {
            if (!count_with(graph, phi)) continue;
            remove_poll_if_innermost(graph, header);
            has_found = true;
        }
    }
    if (!has_found) return;
    pass_number_values(t, graph);
    pass_order_blocks(t, graph);
}
