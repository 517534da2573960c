#include "compiler/translate/flow.h"

#include "compiler/weak_order.h"
#include <string.h>

enum { MAX_BLOCKS = 3000, MAX_LIVE_WORDS = 1 << 18 };

// The blocks in the order of their bytecode.
typedef struct Analysis {
    Arena *arena;
    Flow *flow;
    const MethodInfo *info;
    uint32_t block_count;
    FlowBlock *blocks;
    uint16_t *previous;  // By bci: where the instruction before it starts.
    IndexList *successors;
    uint32_t *handler_counts;    // How many of each block's successors, the first ones, are handlers.
    IndexList return_addresses;  // Where any ret may lead. For the order of blocks, each follows its jsr instead.
} Analysis;

typedef void (*TargetVisitor)(uint32_t target, void *context);

static void visit_targets(const uint8_t *code, uint32_t bci, TargetVisitor visit, void *context) {
    uint16_t flags = opcode_info[code[bci]].flags;
    if (flags & OPF_BRANCH) visit((uint32_t)bytecode_branch_target(code, bci), context);
    if (!(flags & OPF_SWITCH)) return;
    Switch cases = bytecode_switch(code, bci);
    visit(bci + (uint32_t)cases.default_offset, context);
    for (uint32_t i = cases.count; i-- > 0;) visit(bci + (uint32_t)switch_offset(&cases, i), context);
}

static void mark_start(uint32_t bci, void *flow) { ((Flow *)flow)->starts[bci] = 1; }

static void mark_starts(Analysis *a) {
    const uint8_t *code = a->info->code;
    mark_start(0, a->flow);
    for (uint32_t bci = 0, next = 0; bci < a->info->code_length; bci = next) {
        Opcode opcode = bytecode_opcode(code + bci);
        next = bci + bytecode_length(code, bci);
        a->previous[next] = (uint16_t)bci;
        a->flow->has_subroutines |= bytecode_is_jsr(code + bci);
        if (bytecode_is_jsr(code + bci) && next < a->info->code_length)
            VECTOR_PUSH(a->arena, &a->return_addresses, next);
        if (!(opcode_info[opcode].flags & (OPF_BRANCH | OPF_ENDS_BLOCK))) continue;
        mark_start(next, a->flow);
        visit_targets(code, bci, mark_start, a->flow);
    }
    for (uint32_t i = 0; i < a->info->handler_count; i++) {
        mark_start(a->info->handlers[i].start, a->flow);
        mark_start(a->info->handlers[i].end, a->flow);
        mark_start(a->info->handlers[i].handler, a->flow);
    }
}

static void cut_into_blocks(Analysis *a) {
    uint16_t *starts = a->flow->starts;
    for (uint32_t bci = 0; bci < a->info->code_length; bci++) {
        if (starts[bci]) starts[bci] = (uint16_t)++a->block_count;
    }
    a->blocks = ARENA_ARRAY(a->arena, FlowBlock, a->block_count);
    for (uint32_t end = a->info->code_length, bci = end; bci-- > 0;) {
        if (!starts[bci]) continue;
        a->blocks[starts[bci] - 1] = (FlowBlock){.start = bci, .end = end};
        end = bci;
    }
}

typedef struct Linking {
    Analysis *analysis;
    IndexList *successors;
} Linking;

static void add_successor(uint32_t bci, void *context) {
    Linking *linking = context;
    VECTOR_PUSH(linking->analysis->arena, linking->successors, flow_position(linking->analysis->flow, bci));
}

static void link_block(Analysis *a, uint32_t index) {
    const FlowBlock *block = &a->blocks[index];
    Linking linking = {a, &a->successors[index]};
    for (uint32_t i = 0; i < a->info->handler_count; i++) {
        if (handler_covers(&a->info->handlers[i], block->start)) add_successor(a->info->handlers[i].handler, &linking);
    }
    a->handler_counts[index] = linking.successors->count;
    uint32_t last = a->previous[block->end];
    visit_targets(a->info->code, last, add_successor, &linking);
    bool falls_through = !(bytecode_flags(a->info->code + last) & OPF_ENDS_BLOCK);
    if (falls_through && block->end < a->info->code_length) add_successor(block->end, &linking);
}

// Works on one word of the bit sets, and says whether the block's own changed.
static bool update_liveness(const Analysis *a, uint32_t index, uint32_t word) {
    const FlowBlock *block = &a->blocks[index];
    size_t stride = a->flow->live_words;
    uint64_t *live = a->flow->live + word;
    uint64_t before = live[block->start * stride];
    uint64_t in_handlers = 0;
    uint64_t now = 0;
    for (uint32_t i = 0; i < a->successors[index].count; i++) {
        uint64_t there = live[a->blocks[a->successors[index].items[i]].start * stride];
        *(i < a->handler_counts[index] ? &in_handlers : &now) |= there;
    }
    const uint8_t *last = a->info->code + a->previous[block->end];
    if (bytecode_opcode(last) == OP_ret) {
        VECTOR_EACH (address, &a->return_addresses) now |= live[*address * stride];
        if (bytecode_local(last) / 64 == word) now |= (uint64_t)1 << bytecode_local(last) % 64;
    }
    for (uint32_t bci = block->end; bci > block->start;) {
        bci = a->previous[bci];
        const uint8_t *at = a->info->code + bci;
        uint16_t flags = bytecode_flags(at);
        if (flags & (OPF_LOAD | OPF_STORE) && bytecode_local(at) / 64 == word) {
            uint64_t bit = (uint64_t)1 << bytecode_local(at) % 64;
            now = flags & OPF_LOAD ? now | bit : now & ~bit;
        }
        live[bci * stride] = now |= in_handlers;
    }
    return now != before;
}

static void find_live_variables(const Analysis *a, const WeakOrder *order) {
    for (uint32_t word = 0; word < a->flow->live_words; word++) {
        for (bool changed = true; changed;) {
            changed = false;
            for (uint32_t i = order->count; i-- > 0;) changed |= update_liveness(a, order->vertices[i], word);
            changed &= a->flow->has_loops || a->flow->has_subroutines;
        }
    }
}

static bool only_throws(const Analysis *a, uint32_t index) {
    const IndexList *successors = &a->successors[index];
    if (successors->count == a->handler_counts[index])
        return a->info->code[a->previous[a->blocks[index].end]] == OP_athrow;
    for (uint32_t i = a->handler_counts[index]; i < successors->count; i++) {
        if (!a->blocks[successors->items[i]].only_throws) return false;
    }
    return true;
}

static void order_blocks(Analysis *a, const WeakOrder *order) {
    Flow *flow = a->flow;
    flow->block_count = order->count;
    flow->blocks = ARENA_ARRAY(a->arena, FlowBlock, order->count);
    for (uint32_t position = order->count; position-- > 0;) {
        FlowBlock *block = &a->blocks[order->vertices[position]];
        block->loop_end = order->loop_end[position];
        block->only_throws = only_throws(a, order->vertices[position]);
        flow->blocks[position] = *block;
        flow->starts[block->start] = (uint16_t)(position + 1);
        if (!block->only_throws) flow->ordinary_size += block->end - block->start;
        flow->has_loops |= block->loop_end != 0;
    }
}

Flow *flow_analyze(Arena *arena, Method *method) {
    const MethodInfo *info = method->info;
    Flow *flow = ARENA_NEW(arena, Flow);
    *flow = (Flow){.method = method, .live_words = (info->max_locals + 63U) / 64};
    if (flow->live_words * info->code_length > MAX_LIVE_WORDS) return NULL;
    flow->starts = ARENA_ARRAY(arena, uint16_t, info->code_length + 1);
    Analysis a = {arena, flow, info, .previous = ARENA_ARRAY(arena, uint16_t, info->code_length + 1)};
    mark_starts(&a);
    cut_into_blocks(&a);
    if (a.block_count > MAX_BLOCKS) return NULL;
    a.successors = ARENA_ARRAY(arena, IndexList, a.block_count);
    a.handler_counts = ARENA_ARRAY(arena, uint32_t, a.block_count);
    for (uint32_t i = 0; i < a.block_count; i++) link_block(&a, i);
    WeakOrder order = weak_order(arena, a.successors, a.block_count);
    order_blocks(&a, &order);
    flow->live = ARENA_ARRAY(arena, uint64_t, flow->live_words * info->code_length);
    find_live_variables(&a, &order);
    return flow;
}

typedef struct TypeSearch {
    Arena *arena;
    const Flow *flow;
    uint32_t variable;
    bool *seen;
    IndexList starts;
} TypeSearch;

static void search_from(uint32_t bci, void *context) {
    TypeSearch *search = context;
    if (search->seen[bci] || !flow_is_live(search->flow, bci, search->variable)) return;
    search->seen[bci] = true;
    VECTOR_PUSH(search->arena, &search->starts, bci);
}

BasicType flow_variable_type(Arena *arena, const Flow *flow, uint32_t bci, uint32_t variable) {
    const MethodInfo *info = flow->method->info;
    TypeSearch search = {arena, flow, variable, .seen = ARENA_ARRAY(arena, bool, info->code_length)};
    search_from(bci, &search);
    for (uint32_t next = 0; next < search.starts.count; next++) {
        bci = search.starts.items[next];
        const uint8_t *at = info->code + bci;
        const OpcodeInfo *opcode = &opcode_info[bytecode_opcode(at)];
        bool is_named = opcode->flags & (OPF_LOAD | OPF_STORE) && bytecode_local(at) == variable;
        if (is_named && opcode->flags & OPF_LOAD) return opcode->pushes[0] ? (BasicType)opcode->pushes[0] : TYPE_INT;
        for (uint32_t i = 0; i < info->handler_count; i++) {
            if (handler_covers(&info->handlers[i], bci)) search_from(info->handlers[i].handler, &search);
        }
        if (is_named) continue;
        visit_targets(info->code, bci, search_from, &search);
        if (!(opcode->flags & OPF_ENDS_BLOCK)) search_from(bci + bytecode_length(info->code, bci), &search);
    }
    fatal("variable %u of %s is live but never read", variable, flow->method->name->text);
}
