// An object that compiled code does without, or has put off storing to. Its IR_VIRTUAL stands for it in states, and
// what it holds at a node is in an *object state*: a FrameState without a method, which comes before those of the
// frames. There `bci` is how often the object is locked, slot 0 is the IR_VIRTUAL, and slot 1 + i is the value of
// `places[i]`, however wide.
#pragma once

#include "compiler/graph.h"
#include "compiler/rebuild.h"

typedef struct Place {
    uint32_t offset;
    BasicType access;
    const Node *store;  // One that writes it, or NULL.
} Place;

typedef struct VirtualObject {
    Class *klass;
    int32_t length;  // Of an array.
    Origin origin;
    VECTOR(Place) places;  // The fields or elements that the code uses. The others are zero.
} VirtualObject;

static inline Node *virtual_object_node(Graph *graph, const VirtualObject *object) {
    Node *node = node_new(graph, IR_VIRTUAL, IR_REF, 0, NULL);
    node->location = object;
    return node;
}

static inline const VirtualObject *node_virtual_object(const Node *node) { return node->location; }

// The innermost frame of a node's state.
static inline const FrameState *state_frames(const FrameState *state) {
    while (!state->method) state = state->caller;
    return state;
}
