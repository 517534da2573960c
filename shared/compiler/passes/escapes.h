// Escape analysis, for pass_replace_objects.
#pragma once

#include "compiler/graph.h"
#include "compiler/virtual_object.h"

// An object that the graph makes, and then only accesses, locks, compares and has in states.
typedef struct LocalObject {
    Node *allocation;  // A NEW, NEW_ARRAY or BOXED.
    VirtualObject *shape;
    uint32_t last_written;  // The id of the last block that stores to it.
    BlockList escapes;      // Where it is used in other ways.
    bool is_locked, is_hopeless;
} LocalObject;

enum { MOST_LOCAL_OBJECTS = 64 };

typedef struct LocalObjects {
    VECTOR(LocalObject) list;
    uint32_t *numbers;  // By node: 1 + its index in `list`, or 0.
    uint32_t node_count;
} LocalObjects;

// Finds up to MOST_LOCAL_OBJECTS. None of them is stored in another. Some may have been made so by sink_allocation.
LocalObjects find_local_objects(Graph *graph);

// Gives the paths on which `object` escapes copies of their own, if that can be done and pays. Says whether it has.
bool sink_allocation(Graph *graph, const LocalObject *object);

static inline LocalObject *local_object_of(const LocalObjects *objects, const Node *node) {
    uint32_t number = node->id < objects->node_count ? objects->numbers[node->id] : 0;
    return number ? &objects->list.items[number - 1] : NULL;
}

// The index of the place at `offset`, or the number of places.
uint32_t find_place_at(const VirtualObject *shape, int64_t offset);
