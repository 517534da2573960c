// The checker that -XX:+VerifyIR runs between passes.
#pragma once

#include "compiler/ir.h"

// Stops the process, with a dump, unless `graph` is in order, in SSA form and well typed. `step` is what last changed
// it.
void graph_check(const Graph *graph, const char *step);
