// Removes the marks of cards that need none: only a collection cleans a card or makes a new object old.
#include "compiler/passes/passes.h"
#include "compiler/runtime_calls.h"

enum { REMEMBERED = 4 };

// The latest marks and allocations since the last place that may collect, newest first; then NULLs.
typedef struct Covered {
    const Node *nodes[REMEMBERED];
} Covered;

static bool may_collect(const Node *node) { return node->state && !node_is_check(node); }

// What is allocated inline is young. What the slow path gives may be old, and so comes with its cards marked.
static bool is_born_covered(const Node *node) {
    return node->op == IR_NEW || (node->op == IR_NEW_ARRAY && node_is_constant(node->inputs[0]) &&
                                  node->inputs[0]->constant <= LONGEST_PREMARKED_ARRAY);
}

static bool covers(const Node *earlier, const Node *mark) {
    if (earlier->op != IR_MARK_CARD) return earlier == node_base(mark);
    return node_base(earlier) == node_base(mark) && node_index(earlier) == node_index(mark) &&
           earlier->offset == mark->offset;
}

static bool is_covered(const Covered *covered, const Node *mark) {
    for (uint32_t i = 0; i < REMEMBERED && covered->nodes[i]; i++) {
        if (covers(covered->nodes[i], mark)) return true;
    }
    return false;
}

static void remember(Covered *covered, const Node *node) {
    for (uint32_t i = REMEMBERED - 1; i > 0; i--) covered->nodes[i] = covered->nodes[i - 1];
    covered->nodes[0] = node;
}

static bool holds(const Covered *covered, const Node *node) {
    for (uint32_t i = 0; i < REMEMBERED; i++) {
        if (covered->nodes[i] == node) return true;
    }
    return false;
}

// A loop's way back has not been seen yet, and so holds nothing.
static Covered covered_on_entry(const Covered *at_exits, const Block *block) {
    Covered common = {0};
    for (uint32_t i = REMEMBERED; block->predecessors.count && i-- > 0;) {
        const Node *node = at_exits[block->predecessors.items[0]->id].nodes[i];
        VECTOR_EACH (predecessor, &block->predecessors) {
            if (!holds(&at_exits[(*predecessor)->id], node)) node = NULL;
        }
        if (node) remember(&common, node);
    }
    return common;
}

void pass_remove_card_marks(UNUSED Thread *t, Graph *graph) {
    Covered *at_exits = ARENA_ARRAY(graph->arena, Covered, graph->blocks.count);
    GRAPH_EACH (block, graph) {
        Covered covered = covered_on_entry(at_exits, block);
        BLOCK_EACH (node, block) {
            if (may_collect(node)) covered = (Covered){0};
            if (node->op == IR_MARK_CARD && is_covered(&covered, node)) {
                node_remove(node);
            } else if (node->op == IR_MARK_CARD || is_born_covered(node)) {
                remember(&covered, node);
            }
        }
        at_exits[block->id] = covered;
    }
}
