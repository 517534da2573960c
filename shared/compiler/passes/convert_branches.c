// A branch whose sides do next to nothing but choose a value costs a misprediction whenever its outcome is a toss-up.
#include "compiler/passes/passes.h"

#include "compiler/simplify/simplifier.h"

enum { MAX_SIDE_NODES = 2, MAX_SELECTIONS = 2 };
static const float MIN_PROBABILITY = 0.15F;

static bool is_cheap_side(const Block *side) {
    uint32_t count = 0;
    for (const Node *node = side->first; node != side->last; node = node->next) {
        bool is_slow = node->op == IR_DIV || node->op == IR_REM;
        if (!node_has(node, IRF_PURE) || is_slow || node->input_count > 2 || ++count > MAX_SIDE_NODES) return false;
        if (node->op == IR_COMPARE) return false;  // It may rely on what the branch has shown.
    }
    return side->last->op == IR_JUMP;
}

typedef struct Diamond {
    Node *branch;
    Block *sides[2], *merge;
} Diamond;

static Node *input_from(const Diamond *diamond, const Node *phi, int side) {
    return phi->inputs[block_predecessor_index(diamond->merge, diamond->sides[side])];
}

static bool is_truth_value(const Node *a, const Node *b) {
    return a->type == IR_I32 && ((node_is(a, 1) && node_is(b, 0)) || (node_is(a, 0) && node_is(b, 1)));
}

static bool is_worth_converting(const Diamond *diamond) {
    const Node *branch = diamond->branch;
    bool can_select = !ir_type_is_float(branch->inputs[0]->type) && branch->condition < COND_INSTANCE;
    uint32_t selections = 0;
    for (const Node *phi = diamond->merge->first; phi->op == IR_PHI; phi = phi->next) {
        const Node *a = input_from(diamond, phi, 0);
        const Node *b = input_from(diamond, phi, 1);
        if (a == b || is_truth_value(a, b)) continue;
        if (!can_select || ir_type_is_float(phi->type) || ++selections > MAX_SELECTIONS) return false;
    }
    return !selections || MIN(diamond->sides[0]->probability, diamond->sides[1]->probability) >= MIN_PROBABILITY;
}

static Node *choice_new(Graph *graph, const Node *branch, Node *a, Node *b) {
    Node *inputs[] = {branch->inputs[0], branch->inputs[1], a, b};
    bool is_comparison = is_truth_value(a, b);
    Node *choice = node_new(graph, is_comparison ? IR_COMPARE : IR_SELECT, a->type, is_comparison ? 2 : 4, inputs);
    choice->flags = branch->flags;
    choice->condition =
        is_comparison && node_is(a, 0) ? condition_negate(branch->condition, inputs[0]->type) : branch->condition;
    return choice;
}

static void convert(Graph *graph, Block *block, const Diamond *diamond) {
    node_remove(diamond->branch);
    for (int side = 0; side < 2; side++) {
        BLOCK_EACH (node, diamond->sides[side]) {
            if (node->op == IR_JUMP) break;
            node_remove(node);
            block_append(block, node);
        }
    }
    uint32_t kept = block_predecessor_index(diamond->merge, diamond->sides[0]);
    for (Node *phi = diamond->merge->first; phi->op == IR_PHI; phi = phi->next) {
        Node *other = input_from(diamond, phi, 1);
        if (phi->inputs[kept] == other) continue;
        phi->inputs[kept] = choice_new(graph, diamond->branch, phi->inputs[kept], other);
        block_append(block, phi->inputs[kept]);
    }
    block_append(block, node_new(graph, IR_JUMP, IR_VOID, 0, NULL));
    block_unlink(diamond->sides[1], diamond->merge);
    block_unlink(block, diamond->sides[1]);
    diamond->merge->predecessors.items[block_predecessor_index(diamond->merge, diamond->sides[0])] = block;
    block->successors.items[0] = diamond->merge;
    diamond->sides[0]->successors.count = 0;
}

// Backwards, so that a side whose own branch has gone may be cheap.
void pass_convert_branches(UNUSED Thread *t, Graph *graph) {
    for (uint32_t id = graph->blocks.count; id-- > 0;) {
        Block *block = graph->blocks.items[id];
        if (block->last->op != IR_BRANCH) continue;
        Diamond diamond = {block->last, {block->successors.items[0], block->successors.items[1]}, NULL};
        if (!is_cheap_side(diamond.sides[0]) || !is_cheap_side(diamond.sides[1])) continue;
        diamond.merge = diamond.sides[0]->successors.items[0];
        if (diamond.merge == diamond.sides[1]->successors.items[0] && is_worth_converting(&diamond))
            convert(graph, block, &diamond);
    }
}
