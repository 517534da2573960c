// Before a loop that only counts while two arrays agree, skips the rounds that would change nothing but its counters.
// That compares 16 bytes at a time, and spares the loop a branch that is mispredicted at every end of a match.
#include "compiler/passes/passes.h"

#include "compiler/passes/invariants.h"

// How often elements must have been equal.
static const float MIN_PROBABILITY = 0.6F;

enum { MOST_LIMITS = 6, MOST_STEPS = 4 };

// The loop goes on only while `condition` holds of a value that rises by one in each round, and an invariant.
typedef struct Limit {
    Condition condition;
    Node *rising, *limit;
} Limit;

typedef struct Match {
    Graph *graph;
    const Block *header;
    const Node *loads[2];
    Limit limits[MOST_LIMITS];
    uint32_t limit_count, load_count;
} Match;

static bool rises_by_one(const Block *header, const Node *value, int steps) {
    if (value->op == IR_PHI) return value->block == header;
    if (!steps || (value->op != IR_ADD && value->op != IR_SUB)) return false;
    if (is_invariant_in(header, value->inputs[1])) return rises_by_one(header, value->inputs[0], steps - 1);
    return value->op == IR_ADD && is_invariant_in(header, value->inputs[0]) &&
           rises_by_one(header, value->inputs[1], steps - 1);
}

static bool is_counter(const Node *phi) {
    const Node *next = phi->inputs[1];
    return phi->type == IR_I32 && next->op == IR_ADD && next->inputs[0] == phi && node_is(next->inputs[1], 1);
}

static bool is_next_element(const Block *header, const Node *load) {
    return load->op == IR_LOAD && load->location && !(load->flags & NODE_ORDERED) && node_index(load) &&
           (load->type == IR_I32 || load->type == IR_I64) && is_invariant_in(header, node_base(load)) &&
           rises_by_one(header, node_index(load), MOST_STEPS);
}

static bool note_comparison(Match *match, const Node *a, const Node *b) {
    if (match->loads[0] || !is_next_element(match->header, b) || a->access != b->access) return false;
    match->loads[0] = a;
    match->loads[1] = b;
    return true;
}

static bool note_condition(Match *match, const Node *test) {
    const Block *header = match->header;
    Node *a = test->inputs[0], *b = test->inputs[1];
    Condition condition = test->condition;
    if (condition >= COND_INSTANCE) return false;
    float probability = 1;
    if (test->op == IR_BRANCH) {
        bool stays_first = loop_contains(header, test->block->successors.items[0]);
        if (!stays_first) condition = condition_negate(condition, a->type);
        probability = test->block->successors.items[!stays_first]->probability;
    }
    if (condition == COND_EQ && is_next_element(header, a))
        return probability >= MIN_PROBABILITY && note_comparison(match, a, b);
    Limit limit = is_invariant_in(header, a) ? (Limit){condition_swap(condition), b, a} : (Limit){condition, a, b};
    if (match->limit_count == MOST_LIMITS || !is_invariant_in(header, limit.limit)) return false;
    match->limits[match->limit_count++] = limit;
    bool ends = limit.condition == COND_LT || limit.condition == COND_LE || limit.condition == COND_BELOW ||
                limit.condition == COND_NE;
    return ends && rises_by_one(header, limit.rising, MOST_STEPS);
}

static bool note_node(Match *match, const Node *node) {
    match->load_count += node->op == IR_LOAD;
    if (node->op == IR_PHI) return node->block == match->header && is_counter(node);
    if (node->op == IR_CHECK || node->op == IR_BRANCH) return note_condition(match, node);
    return node->op == IR_LOAD || node->op == IR_JUMP || node->op == IR_POLL || node_has(node, IRF_PURE);
}

static bool is_match_loop(Match *match) {
    const Block *header = match->header;
    for (uint32_t id = header->id; id < header->loop_end; id++) {
        const Block *block = match->graph->blocks.items[id];
        if (block != header && block->predecessors.count > 1) return false;
        BLOCK_EACH (node, block) {
            if (!note_node(match, node)) return false;
        }
    }
    return match->loads[0] && match->load_count == 2 && match->limit_count;
}

// ---- What goes before the loop.

static Node *put(const Match *match, Node *node) {
    node_insert_before(match->header->predecessors.items[0]->last, node);
    return node;
}

static Node *first_value(const Match *match, Node *value) {
    if (is_invariant_in(match->header, value)) return value;
    if (value->op == IR_PHI) return value->inputs[0];
    Node *a = first_value(match, value->inputs[0]), *b = first_value(match, value->inputs[1]);
    if (node_is(b, 0) || (value->op == IR_ADD && node_is(a, 0))) return node_is(b, 0) ? a : b;
    bool swaps = value->op == IR_ADD && node_is_constant(a);
    return put(match, NODE(match->graph, value->op, IR_I32, swaps ? b : a, swaps ? a : b));
}

// At least so many rounds pass the limit, as an I64 that may be negative.
static Node *rounds_within(const Match *match, Limit limit) {
    Graph *graph = match->graph;
    IrOp widening = limit.condition == COND_BELOW ? IR_ZERO_EXTEND : IR_CONVERT;
    Node *first = put(match, NODE(graph, widening, IR_I64, first_value(match, limit.rising)));
    return put(match, NODE(graph, IR_SUB, IR_I64, put(match, NODE(graph, widening, IR_I64, limit.limit)), first));
}

static void skip_match(const Match *match) {
    Graph *graph = match->graph;
    Node *rounds = rounds_within(match, match->limits[0]);
    for (uint32_t i = 1; i < match->limit_count; i++) {
        Node *other = rounds_within(match, match->limits[i]);
        rounds = put(match, NODE(graph, IR_SELECT, IR_I64, rounds, other, rounds, other));
        rounds->condition = COND_LT;
    }
    const Node *a = match->loads[0], *b = match->loads[1];
    Node *first_a = first_value(match, node_index(a)), *first_b = first_value(match, node_index(b));
    Node *skipped =
        put(match, NODE(graph, IR_SKIP_EQUAL, IR_I32, node_base(a), first_a, node_base(b), first_b, rounds));
    skipped->scale = a->scale;
    for (Node *phi = match->header->first; phi->op == IR_PHI; phi = phi->next)
        phi->inputs[0] = put(match, NODE(graph, IR_ADD, IR_I32, skipped, phi->inputs[0]));
}

void pass_skip_matches(UNUSED Thread *t, Graph *graph) {
    GRAPH_EACH (block, graph) {
        Match match = {.graph = graph, .header = block};
        if (block->is_loop_header && !block->cold && is_match_loop(&match)) skip_match(&match);
    }
}
