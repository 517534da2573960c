// A switch becomes a binary search, with jump tables wherever the keys are dense.
#include "compiler/translate/translator.h"

enum { MIN_TABLE_CASES = 5, MAX_TABLE_ENTRIES_PER_CASE = 6, MAX_TABLE_ENTRIES = 4096, MAX_LINEAR_CASES = 3 };

// The keys from `low` to `high`, which all lead to `target`.
typedef struct Case {
    int64_t low, high;
    uint32_t target;
} Case;

typedef struct Search {
    Translator *tr;
    Node *key;
    uint32_t default_target;
} Search;

static Node *key_from(const Search *search, int64_t low) {
    return emit_with_constant(&search->tr->s, IR_SUB, search->key, low);
}

static float miss_probability(const Search *search, uint32_t count) {
    return only_throws(search->tr->scope, search->default_target) ? 0 : 1 / (float)(count + 1);
}

static void test_each(const Search *search, const Case *cases, uint32_t count) {
    Translator *tr = search->tr;
    for (uint32_t i = 0; i < count; i++) {
        float probability = (1 - miss_probability(search, count - i)) / (float)(count - i);
        int64_t span = cases[i].high - cases[i].low;
        Block *otherwise =
            span ? branch_on(tr, COND_BELOW_EQUAL, key_from(search, cases[i].low), int_constant(tr, (int32_t)span),
                             probability)
                 : branch_on(tr, COND_EQ, search->key, int_constant(tr, (int32_t)cases[i].low), probability);
        jump_to(tr, cases[i].target);
        simplifier_enter(&tr->s, otherwise);
    }
    jump_to(tr, search->default_target);
}

// Ends the block with a SWITCH that has one successor for each distinct one of `targets`.
static void jump_through_table(Translator *tr, Node *index, const uint32_t *targets, uint32_t length) {
    Block *block = tr->s.block;
    const Flow *flow = tr->scope->flow;
    uint32_t *table = ARENA_ARRAY(tr->graph->arena, uint32_t, length);
    uint32_t *numbers = ARENA_ARRAY(tr->graph->arena, uint32_t, flow->block_count);  // 1 + the successor's.
    Node *node = NODE(tr->graph, IR_SWITCH, IR_VOID, index);
    node->constant = length;
    node->table = table;
    emit_end(&tr->s, node);
    for (uint32_t i = 0; i < length; i++) {
        uint32_t *number = &numbers[flow_position(flow, targets[i])];
        if (!*number) {
            simplifier_enter(&tr->s, successor_new(tr, block, only_throws(tr->scope, targets[i]) ? 0 : 1));
            jump_to(tr, targets[i]);
            *number = block->successors.count;
        }
        table[i] = *number - 1;
    }
    VECTOR_EACH (successor, &block->successors) (*successor)->probability /= (float)block->successors.count;
}

static void look_up(const Search *search, const Case *cases, uint32_t count, uint32_t length) {
    Translator *tr = search->tr;
    uint32_t *targets = ARENA_ARRAY(tr->graph->arena, uint32_t, length);
    for (uint32_t i = 0; i < length; i++) targets[i] = search->default_target;
    for (uint32_t i = 0; i < count; i++) {
        for (int64_t key = cases[i].low; key <= cases[i].high; key++) targets[key - cases->low] = cases[i].target;
    }
    Node *index = key_from(search, cases->low);
    Block *outside =
        branch_on(tr, COND_BELOW, index, int_constant(tr, (int32_t)length), 1 - miss_probability(search, count));
    if (is_reachable(tr)) jump_through_table(tr, index, targets, length);
    simplifier_enter(&tr->s, outside);
    jump_to(tr, search->default_target);
}

static void search_cases(const Search *search, const Case *cases, uint32_t count) {
    Translator *tr = search->tr;
    if (!is_reachable(tr)) return;
    if (count <= MAX_LINEAR_CASES) {
        test_each(search, cases, count);
        return;
    }
    int64_t length = cases[count - 1].high - cases->low + 1;
    bool is_dense = length <= MIN(MAX_TABLE_ENTRIES, (int64_t)count * MAX_TABLE_ENTRIES_PER_CASE);
    if (count >= MIN_TABLE_CASES && is_dense && !node_is_constant(search->key)) {
        look_up(search, cases, count, (uint32_t)length);
        return;
    }
    uint32_t half = count / 2;
    Block *upper = branch_on(tr, COND_LT, search->key, int_constant(tr, (int32_t)cases[half].low), 0.5F);
    search_cases(search, cases, half);
    simplifier_enter(&tr->s, upper);
    search_cases(search, cases + half, count - half);
}

void translate_switch(Translator *tr) {
    uint32_t bci = tr->scope->bci;
    Switch table = bytecode_switch(tr->scope->code, bci);
    Search search = {tr, pop(tr), bci + (uint32_t)table.default_offset};
    Case *cases = ARENA_ARRAY(tr->graph->arena, Case, table.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < table.count; i++) {
        int64_t key = switch_key(&table, i);
        uint32_t target = bci + (uint32_t)switch_offset(&table, i);
        if (count && cases[count - 1].target == target && cases[count - 1].high == key - 1) {
            cases[count - 1].high = key;
        } else if (target != search.default_target) {
            cases[count++] = (Case){key, key, target};
        }
    }
    search_cases(&search, cases, count);
}
