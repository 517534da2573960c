#include "compiler/passes/passes.h"

#include "classfile/opcodes.h"
#include "compiler/virtual_object.h"

// Only a synchronized method is known to hold the lock that it releases: a monitorexit may be meant to throw.
static bool ends_method(const Node *node) {
    if (node->op != IR_MONITOR_EXIT) return false;
    const FrameState *frame = state_frames(node->state);
    return frame->method->info->code[frame->bci] != OP_monitorexit;
}

// No node between the two may have a state: the frame that it describes does not hold the lock.
static Node *find_next_enter(const Node *exit) {
    Node *node = exit->next;
    while (node && !node->state) node = node->next;
    return node && node->op == IR_MONITOR_ENTER && node->inputs[0] == exit->inputs[0] ? node : NULL;
}

void pass_merge_locks(UNUSED Thread *t, Graph *graph) {
    GRAPH_EACH (block, graph) {
        const Node *enter = NULL;
        for (Node *node = block_take_nodes(block), *next = NULL; node; node = next) {
            next = node->next;
            if (ends_method(node) && (enter = find_next_enter(node))) continue;
            if (node != enter) block_append(block, node);
        }
    }
}
