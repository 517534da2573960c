// Which loads and stores a node may affect.
#pragma once

#include "compiler/ir.h"

// Whether, after `node`, this thread may see anything at all in memory.
static inline bool changes_everything(const Node *node) {
    if (node->flags & (NODE_READS_ONLY | NODE_KEEPS_FIELDS)) return false;
    switch (node->op) {
    case IR_STORE: return !node->location;
    case IR_FENCE: return node->constant != FENCE_RELEASE;
    case IR_MARK_CARD:
    case IR_KEEP_ALIVE:
    case IR_POLL:
    case IR_MONITOR_EXIT: return false;
    default: return node_has(node, IRF_EFFECT);
    }
}

static inline bool changes_memory(const Node *node) {
    return node->op == IR_STORE || node->flags & NODE_KEEPS_FIELDS || changes_everything(node);
}

static inline bool is_allocation(const Node *node) { return node->op == IR_NEW || node->op == IR_NEW_ARRAY; }

static inline bool may_overlap(const Node *a, const Node *b) {
    if (a->location != b->location) return false;
    if (node_index(a) == node_index(b) && a->offset != b->offset) return false;
    return node_base(a) == node_base(b) || !is_allocation(node_base(a)) || !is_allocation(node_base(b));
}

// Whether the place of `access` holds the same after `change`, which changes memory. In a loop, a store's operands
// differ between iterations, and then only its location counts.
static inline bool survives(const Node *access, const Node *change, bool is_in_loop) {
    if (change->flags & NODE_KEEPS_FIELDS) return access->flags & NODE_FIELD;
    if (changes_everything(change)) return false;
    return is_in_loop ? access->location != change->location : !may_overlap(access, change);
}
