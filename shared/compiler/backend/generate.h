// The back end: from a finished graph to machine code.
#pragma once

#include "compiler/ir.h"

// Returns the code, complete but not installed; or NULL if it or its frame would be too large. Uses up the graph.
// Touches no object, so the calling thread may be safe.
const Code *generate_code(Graph *graph);
