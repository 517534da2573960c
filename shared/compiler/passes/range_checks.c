// Where a loop counts up to a limit, or down to one, a bounds check of the counter holds in every iteration if it holds
// at both ends. Those two are checked before the loop. That is a guess: the loop might have ended early.
#include "compiler/passes/invariants.h"

// A value that the counter never passes: node + adjustment.
typedef struct Extreme {
    Node *node;
    int32_t adjustment;
} Extreme;

static Extreme find_extreme(const Simplifier *s, const Node *counter, Condition strict, Condition weak) {
    FACTS_EACH (fact, s, counter) {
        if ((fact->condition != strict && fact->condition != weak) || !is_invariant_in(counter->block, fact->other))
            continue;
        return (Extreme){fact->other, fact->condition == weak ? 0 : strict == COND_LT ? -1 : 1};
    }
    return (Extreme){0};
}

static bool is_counter(const Node *node, const Block *header) {
    return node->op == IR_PHI && node->block == header && node->flags & (NODE_ASCENDS | NODE_DESCENDS);
}

// In 64 bits, where nothing overflows.
static Node *index_at(Simplifier *s, Extreme extreme, Node *offset) {
    Node *counter = emit_unary(s, IR_CONVERT, IR_I64, extreme.node);
    Node *sum = emit_binary(s, IR_ADD, counter, emit_unary(s, IR_CONVERT, IR_I64, offset));
    return emit_with_constant(s, IR_ADD, sum, extreme.adjustment);
}

static Node *guess_new(Simplifier *s, Condition condition, Node *a, Node *b) {
    Node *guess = NODE(s->graph, IR_CHECK, IR_VOID, a, b);
    guess->condition = condition;
    return guess;
}

bool hoist_range_check(Simplifier *s, const Node *check) {
    Block *block = s->block;
    Block *header = block ? block->loop : NULL;
    if (!header || check->condition != COND_BELOW || check->inputs[0]->type != IR_I32) return false;
    if (!header->loop_entry || !graph_may_guess_that(s->graph, GUESS_RANGE)) return false;
    Node *counter = check->inputs[0];
    Node *length = check->inputs[1];
    Node *offset = graph_int(s->graph, 0);
    if (counter->op == IR_ADD) {
        bool is_first = is_counter(counter->inputs[0], header);
        offset = counter->inputs[is_first];
        counter = counter->inputs[!is_first];
    }
    if (!is_counter(counter, header) || !is_invariant_in(header, offset) || !is_invariant_in(header, length))
        return false;
    Extreme low = find_extreme(s, counter, COND_GT, COND_GE);
    Extreme high = find_extreme(s, counter, COND_LT, COND_LE);
    if (!low.node || !high.node || !runs_in_every_iteration(block, header)) return false;

    Block *before = header->predecessors.items[0];
    Node *jump = before->last;
    node_remove(jump);
    simplifier_enter(s, before);
    Node *guesses[] = {
        guess_new(s, COND_GE, index_at(s, low, offset), graph_constant(s->graph, IR_I64, 0)),
        guess_new(s, COND_LT, index_at(s, high, offset), emit_unary(s, IR_CONVERT, IR_I64, length)),
    };
    bool may_hold = fold_condition(s, guesses[0]) != TRUTH_NEVER && fold_condition(s, guesses[1]) != TRUTH_NEVER;
    block_append(before, jump);
    for (size_t i = 0; may_hold && i < COUNT_OF(guesses); i++) {
        if (fold_condition(s, guesses[i]) != TRUTH_ALWAYS) guess_before_loop(s->graph, header, guesses[i], GUESS_RANGE);
    }
    simplifier_enter(s, block);
    return may_hold;
}
