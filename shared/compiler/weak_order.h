// A weak topological order (Bourdoncle, 1993) of a directed graph: a reverse post-order in which each loop is
// contiguous and starts with its header, and every edge that leads backwards leads to the header of a loop around it.
#pragma once

#include "base/vector.h"

typedef VECTOR(uint32_t) IndexList;

typedef struct WeakOrder {
    uint32_t count;            // Of the vertices that can be reached from vertex 0.
    const uint32_t *vertices;  // Those, in order.
    const uint32_t *loop_end;  // By position: for a header, the position after its loop; else 0.
} WeakOrder;

// `successors` has a list for each of `count` vertices. A vertex is followed by its last successor if it can be.
// Recurses as deep as the longest path.
WeakOrder weak_order(Arena *arena, const IndexList *successors, uint32_t count);
