// Moving work out of loops, as value numbering meets it. What may fail becomes a guess: the loop might have ended
// before it.
#pragma once

#include "compiler/simplify/simplifier.h"

static inline bool is_invariant_in(const Block *header, const Node *node) {
    return node->block ? node->block->id < header->id : node_is_constant(node) || node->op == IR_THREAD;
}

bool runs_in_every_iteration(const Block *block, const Block *header);

// Makes `check`, which is in no block, a guess of the given kind at the end of the block before the loop.
void guess_before_loop(Graph *graph, const Block *header, Node *check, Guess guess);

// What one run of value numbering has learned of the loops. A zeroed one knows nothing.
typedef struct Invariants {
    struct LoopSummary **loops;  // By header; NULL for a loop that nothing is to leave.
    VECTOR(uint32_t) tested_in;  // By node: the id of the latest block that has a test of it.
} Invariants;

// Before the header's nodes are numbered.
void invariants_enter_loop(Simplifier *s, Invariants *invariants, const Block *header);

// Moves `node`, which has just been emitted, out of as many loops as it can leave.
void hoist_invariant(Simplifier *s, Invariants *invariants, Node *node);

// For each check and branch that stays where it is.
void note_test(Simplifier *s, Invariants *invariants, const Node *test);

// Tries to replace `check`, a bounds check in a loop, by guesses before the loop (range_checks.c).
bool hoist_range_check(Simplifier *s, const Node *check);
