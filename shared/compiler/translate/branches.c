// Conditional branches: how likely each side is, and whether it is worth compiling at all.
#include "compiler/translate/translator.h"

// A side that was never taken is cold once the other was taken this often, or in a job left out.
enum { COLD_AFTER = 8, LEFT_OUT_AFTER = 100 };

typedef struct Side {
    uint32_t bci, count;
    bool only_throws;
} Side;

static Side side_at(const Scope *scope, uint32_t bci, uint32_t cell) {
    return (Side){bci, scope->profile ? profile_cells(scope)[cell] : 0, only_throws(scope, bci)};
}

static bool is_unused_error_path(Side side, Side other) {
    return side.only_throws && !other.only_throws && !side.count;
}

static float probability_of(const Scope *scope, Side taken, Side not_taken) {
    if (is_unused_error_path(taken, not_taken)) return 0;
    if (is_unused_error_path(not_taken, taken)) return 1;
    float total = (float)taken.count + (float)not_taken.count;
    if (total >= COLD_AFTER && has_whole_profile(scope)) return (float)taken.count / total;
    return ((float)taken.count + 1) / (total + 2.125F);  // A tie goes to the order of the bytecode.
}

// Shared code leaves out only what ends in an exception anyway: that is much of all bytecode, and costs little more
// when the interpreter runs it. A job also leaves out what it has never seen, and compiles again if that was wrong.
static bool is_left_out(const Translator *tr, Side side, Side other) {
    if (tr->graph->use != CODE_FOR_JOB) return is_unused_error_path(side, other);
    if (!graph_may_guess(tr->graph)) return false;
    return is_unused_error_path(side, other) ||
           (!side.count && other.count >= LEFT_OUT_AFTER && has_whole_profile(tr->scope));
}

static bool is_undecided(Translator *tr, Condition condition, Node *a, Node *b) {
    Node *test = NODE(tr->graph, IR_BRANCH, IR_VOID, a, b);
    test->condition = condition;
    return fold_condition(&tr->s, test) == TRUTH_UNKNOWN;
}

void translate_branch(Translator *tr, Condition condition, Node *b) {
    Node *a = pop(tr);
    const Scope *scope = tr->scope;
    Side taken = side_at(scope, (uint32_t)bytecode_branch_target(scope->code, scope->bci), PROFILE_TAKEN);
    Side not_taken = side_at(scope, next_bci(scope), PROFILE_NOT_TAKEN);
    bool always_jumps = is_left_out(tr, not_taken, taken);
    if (always_jumps != is_left_out(tr, taken, not_taken) && is_undecided(tr, condition, a, b)) {
        uint16_t flags = tr->graph->use == CODE_FOR_JOB ? NODE_INVALIDATES : 0;
        check_with_flags(tr, always_jumps ? condition : condition_negate(condition, a->type), a, b, flags);
        jump_to(tr, always_jumps ? taken.bci : not_taken.bci);
        return;
    }
    Block *otherwise = branch_with_state(tr, condition, a, b, probability_of(scope, taken, not_taken));
    jump_to(tr, taken.bci);
    simplifier_enter(&tr->s, otherwise);
    jump_to(tr, not_taken.bci);
}
