// From bytecode to a graph.
#pragma once

#include "compiler/ir.h"

// Fills the new `graph` from its method, or returns false if that cannot be compiled. The blocks are in no order yet.
// Makes handles in the current scope, and never collects.
MUST_CHECK bool translate_method(Thread *t, Graph *graph);
