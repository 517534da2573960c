// The passes over a graph, a file each. compiler/pipeline.c puts them in order.
// All but the first expect the blocks in order, and each leaves no node that points to a replaced one.
#pragma once

#include "compiler/graph.h"

// Drops unreachable blocks, joins those that only follow each other, and orders the rest; finds their dominators,
// loops and frequencies. Removes the phis that choose among one value.
void pass_order_blocks(Thread *t, Graph *graph);

// Simplifies every node again now that the whole graph is known, and removes loads whose value is at hand.
// Moves what is invariant out of loops. May cut edges, so the blocks must be ordered again.
void pass_number_values(Thread *t, Graph *graph);

// Finds more loops that end by counting. Simplifies the graph again after that, and leaves it in order.
void pass_count_loops(Thread *t, Graph *graph);

// Stores a field that a loop keeps in a phi only when the loop is left.
void pass_sink_stores(Thread *t, Graph *graph);

// Turns branches that only choose a value into comparisons and selections. The blocks must be ordered again.
void pass_convert_branches(Thread *t, Graph *graph);

// Removes the nodes that nothing needs, and counts the uses of the rest.
void pass_remove_dead_code(Thread *t, Graph *graph);

// Drops the write barriers that repeat an earlier one, or are for an object that has just been made.
void pass_remove_card_marks(Thread *t, Graph *graph);

// Replaces what the back end does not know.
void pass_lower(Thread *t, Graph *graph);

// Does without the objects that do not escape. Simplifies the graph again after that, and leaves it in order.
void pass_replace_objects(Thread *t, Graph *graph);

// Keeps a lock that a synchronized method would release only to be taken again in the same block.
void pass_merge_locks(Thread *t, Graph *graph);

// Does most iterations of simple loops over arrays several at a time. After dead code is gone; keeps the use counts.
void pass_vectorize(Thread *t, Graph *graph);

// Starts a loop that looks for the first difference between two arrays at or near that.
void pass_skip_matches(Thread *t, Graph *graph);

// Replaces a load of the element that the last iteration stored by the value itself.
void pass_carry_stores(Thread *t, Graph *graph);
