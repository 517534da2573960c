// Splitting control and joining it again. Each side of a branch gets a block of its own, so no edge is critical.
#include "compiler/translate/translator.h"

// What a branch that is expected never to be taken is given, so that frequencies stay above zero.
static const float COLD_PROBABILITY = 1e-4F;

Block *successor_new(Translator *tr, Block *block, float probability) {
    Block *successor = block_new(tr->graph);
    block_link(tr->graph, block, successor);
    block_set_dominator(successor, block);
    successor->probability = MAX(probability, COLD_PROBABILITY);
    successor->cold = block->cold || probability == 0;
    return successor;
}

Block *branch_on(Translator *tr, Condition condition, Node *a, Node *b, float probability) {
    Block *block = tr->s.block;
    if (!block) return NULL;
    Node *node = NODE(tr->graph, IR_BRANCH, IR_VOID, a, b);
    node->condition = condition;
    Truth truth = fold_condition(&tr->s, node);
    if (truth == TRUTH_ALWAYS) return NULL;
    if (truth == TRUTH_NEVER) {
        simplifier_enter(&tr->s, NULL);
        return block;
    }
    emit_end(&tr->s, node);
    simplifier_enter(&tr->s, successor_new(tr, block, probability));
    Block *otherwise = successor_new(tr, block, 1 - probability);
    facts_add_branch(&tr->s, block);
    return otherwise;
}

Block *branch_with_state(Translator *tr, Condition condition, Node *a, Node *b, float probability) {
    Block *block = tr->s.block;
    FrameState *state = block && tr->has_allocated && tr->graph->use == CODE_FOR_JOB ? state_checkpoint(tr) : NULL;
    Block *otherwise = branch_on(tr, condition, a, b, probability);
    if (state && block->successors.count) block->last->state = state;
    return otherwise;
}

void path_suspend(Translator *tr, Path **list, Node *const *values, uint32_t count) {
    if (!is_reachable(tr)) return;
    Path *path = arena_allocate(tr->graph->arena, sizeof(Path) + count * sizeof(Node *));
    *path = (Path){*list, tr->s.block, count};
    for (uint32_t i = 0; i < count; i++) path->values[i] = values[i];
    *list = path;
    simplifier_enter(&tr->s, NULL);
}

static Class *common_superclass(Class *a, const Class *b) {
    while (a && b && !class_is_subtype(b, a)) a = a->super;
    return b ? a : NULL;
}

// A phi of references keeps what is known of them on all paths.
static void type_phi(Translator *tr, Node *phi, const Path *paths) {
    bool is_first = true;
    phi->flags = NODE_NOT_NULL | NODE_EXACT;
    for (const Path *path = paths; path; path = path->next) {
        simplifier_enter(&tr->s, path->block);
        KnownType type = known_type(&tr->s, phi->inputs[block_predecessor_index(phi->block, path->block)]);
        if (!type.not_null) phi->flags &= ~NODE_NOT_NULL;
        if (type.is_null) continue;
        if (!type.exact || (!is_first && type.bound != phi->bound)) phi->flags &= ~NODE_EXACT;
        phi->bound = is_first ? type.bound : common_superclass(phi->bound, type.bound);
        is_first = false;
    }
    if (!phi->bound) phi->flags &= ~NODE_EXACT;
}

// Returns NULL for a slot that is dead on some path.
static Node *merge_value(Translator *tr, Block *merge, const Path *paths, uint32_t index) {
    Node *first = paths->values[index];
    bool differs = false;
    for (const Path *path = paths; path; path = path->next) {
        if (!path->values[index] || path->values[index]->type != first->type) return NULL;
        differs |= path->values[index] != first;
    }
    if (!differs) return first;
    Node *phi = node_new(tr->graph, IR_PHI, first->type, merge->predecessors.count, NULL);
    Node **input = phi->inputs;
    for (const Path *path = paths; path; path = path->next) *input++ = path->values[index];
    block_append(merge, phi);
    if (phi->type == IR_REF) type_phi(tr, phi, paths);
    return phi;
}

void paths_merge(Translator *tr, Path *paths, Node **values) {
    if (!paths || !paths->next) {
        for (uint32_t i = 0; paths && i < paths->count; i++) values[i] = paths->values[i];
        simplifier_enter(&tr->s, paths ? paths->block : NULL);
        return;
    }
    Block *merge = block_new(tr->graph);
    Block *dominator = paths->block;
    merge->cold = true;
    for (const Path *path = paths; path; path = path->next) {
        block_append(path->block, node_new(tr->graph, IR_JUMP, IR_VOID, 0, NULL));
        block_link(tr->graph, path->block, merge);
        dominator = blocks_common_dominator(dominator, path->block);
        merge->cold &= path->block->cold;
    }
    block_set_dominator(merge, dominator);
    for (uint32_t i = 0; i < paths->count; i++) values[i] = merge_value(tr, merge, paths, i);
    simplifier_enter(&tr->s, merge);
}

Node *paths_merge_value(Translator *tr, Path *paths, IrType type) {
    Node *value = NULL;
    paths_merge(tr, paths, &value);
    return value || type == IR_VOID ? value : graph_constant(tr->graph, type, 0);
}
