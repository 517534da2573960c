// Runs the graph through a simplifier once more, in order, and keeps track of which values memory is known to hold.
// In a loop whose first iteration was peeled, this removes what is invariant.
#include "compiler/passes/passes.h"

#include "compiler/passes/invariants.h"
#include "compiler/passes/memory_effects.h"

enum { MAX_KNOWN = 24, MAX_CARRIED = 3 };

// Loads and stores whose places still hold their values.
typedef struct Memory {
    uint32_t count;
    Node *accesses[MAX_KNOWN];
} Memory;

typedef struct Numbering {
    Simplifier s;
    Memory *after;  // By block.
    uint32_t mark;
    Invariants invariants;

    // The fields that the latest innermost loop keeps in phis, as stores of those that are in no block.
    Node *carried[MAX_CARRIED];
    uint32_t carried_count;
} Numbering;

static Node *value_of(Node *access) { return access->op == IR_LOAD ? access : access->inputs[0]; }

static bool is_same_place(const Node *a, const Node *b) {
    return a->location == b->location && node_base(a) == node_base(b) && node_index(a) == node_index(b) &&
           a->offset == b->offset;
}

static void forget_changes(Memory *memory, const Node *node, bool is_in_loop) {
    if (!changes_memory(node)) return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < memory->count; i++) {
        if (survives(memory->accesses[i], node, is_in_loop)) memory->accesses[kept++] = memory->accesses[i];
    }
    memory->count = kept;
}

static void remember(Memory *memory, Node *access) {
    if (!access->location || access->flags & (NODE_ORDERED | NODE_IMMUTABLE)) return;
    // A narrow store may cut its value short.
    if (access->op == IR_STORE && type_size(access->access) < sizeof(int32_t)) return;
    memory->accesses[memory->count < MAX_KNOWN ? memory->count++ : access->id % MAX_KNOWN] = access;
}

static Node *recall(const Memory *memory, const Node *load) {
    if (load->flags & NODE_ORDERED) return NULL;
    for (uint32_t i = 0; i < memory->count; i++) {
        if (is_same_place(memory->accesses[i], load)) return value_of(memory->accesses[i]);
    }
    return NULL;
}

static void keep_common(Memory *memory, const Memory *other) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < memory->count; i++) {
        for (uint32_t j = 0; j < other->count; j++) {
            if (memory->accesses[i] == other->accesses[j]) memory->accesses[kept++] = other->accesses[j];
        }
    }
    memory->count = kept;
}

static void find_memory_at_start(const Numbering *n, const Block *block, Memory *memory) {
    if (!block->predecessors.count) return;
    *memory = n->after[block->predecessors.items[0]->id];
    if (!block->is_loop_header) {
        for (uint32_t i = 1; i < block->predecessors.count; i++)
            keep_common(memory, &n->after[block->predecessors.items[i]->id]);
        return;
    }
    for (uint32_t id = block->id; id < block->loop_end && memory->count; id++) {
        BLOCK_EACH (node, n->s.graph->blocks.items[id]) forget_changes(memory, node, true);
    }
}

// Whether the loop is an innermost one that stores to the field of `access`, and in which nothing else can.
static bool only_loop_writes(const Graph *graph, const Block *header, const Node *access) {
    bool is_stored = false;
    for (uint32_t id = header->id; id < header->loop_end; id++) {
        if (graph->blocks.items[id]->loop != header) return false;
        BLOCK_EACH (node, graph->blocks.items[id]) {
            if (changes_everything(node)) return false;
            is_stored |= node->op == IR_STORE && node->location == access->location;
        }
    }
    return is_stored;
}

// By an earlier run of this pass.
static bool is_carried(const Block *header, const Node *field) {
    for (const Node *phi = header->first; phi->op == IR_PHI; phi = phi->next) {
        if (phi->location && ((const Node *)phi->location)->location == field->location) return true;
    }
    return false;
}

// A field that each iteration reads and writes, like a buffer's position, would make each wait for the last one's
// store.
static void carry_fields(Numbering *n, Block *header, Memory *memory) {
    Graph *graph = n->s.graph;
    const Memory *before = &n->after[header->predecessors.items[0]->id];
    n->carried_count = 0;
    for (uint32_t i = 0; i < before->count && n->carried_count < MAX_CARRIED && header->predecessors.count == 2; i++) {
        Node *field = before->accesses[i], *first = value_of(field);
        if (field->op != IR_STORE || !(field->flags & NODE_FIELD) || first->type == IR_REF || recall(memory, field) ||
            is_carried(header, field) || !only_loop_writes(graph, header, field))
            continue;
        Node *phi = NODE(graph, IR_PHI, first->type, first, first);
        n->carried[n->carried_count] = access_like(graph, field, IR_STORE, phi);
        phi->location = n->carried[n->carried_count];
        remember(memory, n->carried[n->carried_count++]);
    }
}

// At the end of `latch`, gives the phis of carried fields their values for the next iteration.
static void close_carried_fields(Numbering *n, const Block *latch, const Memory *memory) {
    for (uint32_t i = 0; i < n->carried_count; i++) {
        Node *phi = value_of(n->carried[i]);
        if (phi->block->predecessors.count < 2 || phi->block->predecessors.items[1] != latch) continue;
        Node *known = recall(memory, n->carried[i]);
        phi->inputs[1] = known ?: emit_node(&n->s, access_like(n->s.graph, n->carried[i], IR_LOAD, NULL));
    }
}

static void keep_phi(Numbering *n, Block *block, Node *phi) {
    block_append(block, phi);
    if (phi->flags & (NODE_ASCENDS | NODE_DESCENDS))
        facts_add(&n->s, block, phi->flags & NODE_ASCENDS ? COND_GE : COND_LE, phi, phi->inputs[0]);
}

static void number_node(Numbering *n, Memory *memory, Node *node) {
    Node *known = node->op == IR_LOAD ? recall(memory, node) : NULL;
    node->block = NULL;
    if (!known) known = emit_node(&n->s, node);
    if (known != node) {
        node->replacement = known;
        return;
    }
    if (node->block && n->s.block) {
        hoist_invariant(&n->s, &n->invariants, node);
        if (node_is_check(node)) note_test(&n->s, &n->invariants, node);
        if (node->op == IR_CHECK && node->block == n->s.block && hoist_range_check(&n->s, node)) node_remove(node);
    }
    forget_changes(memory, node, false);
    if (node->op == IR_LOAD || node->op == IR_STORE) remember(memory, node);
}

// Cuts all edges out of `block` but the one to `kept`, which may be NULL.
static void cut_edges(Block *block, const Block *kept) {
    for (uint32_t i = block->successors.count; i-- > 0;) {
        if (block->successors.items[i] != kept) block_unlink(block, block->successors.items[i]);
    }
}

static void number_last_node(Numbering *n, Block *block, Node *node) {
    const Block *only = NULL;
    if (node->op == IR_BRANCH) {
        Truth truth = fold_condition(&n->s, node);
        if (truth != TRUTH_UNKNOWN) only = block->successors.items[truth == TRUTH_NEVER];
    } else if (node->op == IR_SWITCH && node_is_constant(node->inputs[0])) {
        uint64_t index = (uint64_t)node->inputs[0]->constant;
        only = block->successors.items[index < (uint64_t)node->constant ? node->table[index] : 0];
    }
    if (only) {
        cut_edges(block, only);
        node = node_new(n->s.graph, IR_JUMP, IR_VOID, 0, NULL);
    }
    emit_end(&n->s, node);
    if (node->op == IR_BRANCH) facts_add_branch(&n->s, block);
    if (node->op == IR_BRANCH || node->op == IR_SWITCH) note_test(&n->s, &n->invariants, node);
}

static void number_block(Numbering *n, Block *block) {
    Memory *memory = &n->after[block->id];
    find_memory_at_start(n, block, memory);
    simplifier_enter(&n->s, block);
    if (block->is_loop_header) {
        invariants_enter_loop(&n->s, &n->invariants, block);
        carry_fields(n, block, memory);
    }
    Node *first = block_take_nodes(block);
    for (uint32_t i = 0; block->is_loop_header && i < n->carried_count; i++)
        block_append(block, value_of(n->carried[i]));
    for (Node *node = first, *next = NULL; node; node = next) {
        next = node->next;
        node->facts = NULL;
        node_update_operands(node, n->mark);
        if (node->op == IR_PHI) {
            keep_phi(n, block, node);
        } else if (!next) {
            close_carried_fields(n, block, memory);
            number_last_node(n, block, node);
        } else {
            number_node(n, memory, node);
            if (n->s.block) continue;
            cut_edges(block, NULL);
            return;
        }
    }
}

// Edges are cut as the pass goes, and a loop's way back is the last to go.
static bool is_still_reachable(const Block *block) {
    return block->id == 0 || (block->predecessors.count && block->predecessors.items[0]->id < block->id);
}

void pass_number_values(Thread *t, Graph *graph) {
    Numbering n = {.s = {.graph = graph, .thread = t},
                   .after = ARENA_ARRAY(graph->arena, Memory, graph->blocks.count),
                   .mark = graph_new_mark(graph)};
    GRAPH_EACH (block, graph) {
        if (is_still_reachable(block)) {
            number_block(&n, block);
        } else {
            cut_edges(block, NULL);
        }
    }
    GRAPH_EACH (block, graph) {
        for (Node *phi = block->first; phi && phi->op == IR_PHI; phi = phi->next) node_update_operands(phi, n.mark);
    }
}
