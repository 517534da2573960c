// The machine-independent half of the compiler: from bytecode to a finished graph.
#pragma once

#include "compiler/ir.h"

// Builds and optimizes the graph of `method`, which has bytecode, in the scratch `arena`. `osr_bci` is NO_OSR or the
// target of a backward branch, where the operand stack is empty. Returns NULL if the method is declined for good.
// Resolves and loads nothing, and leaves nothing pending. `t` is running; it stops at safepoints, so this may collect.
// Whoever installs the code must look at `assumed_final` again, under the lock that guards dependents.
Graph *graph_build_optimized(Thread *t, Arena *arena, Method *method, CodeUse use, int32_t osr_bci);

// Whether options.print_ir names the graph's method.
bool graph_is_printed(const Graph *graph);

// Writes the graph as text to stderr, under `title`.
void graph_print(const Graph *graph, const char *title);
