// The order of translation. A bytecode block is translated once for all the paths that have arrived at it, and again
// if more arrive later. So a path that enters a loop in the middle (as on-stack replacement does) gets its own copy of
// the rest of that iteration, every loop of the graph has a single entry, and peeling an iteration comes for free.
#include "compiler/translate/translator.h"

#include "runtime/resolve.h"

enum { MAX_NODES = 60000 };

// A peeled loop has its invariant checks and loads before it, where value numbering finds them.
enum {
    PEEL_MAX_BYTES = 160,
    PEEL_MAX_CALLS = 4,
    PEEL_MAX_CALLEE_BYTES = 36,
    PEEL_MIN_TRIPS = 4,
};

enum { HOT_LOOP_COUNT = 1000 };

typedef struct Loop {
    uint32_t header, end;  // Positions of bytecode blocks.
    Block *block;
    Node **phis;            // By slot, or NULL.
    Range *first_ranges;    // By slot: of an integer phi's first value.
    bool *starts_not_null;  // By slot.
    uint32_t slot_count;
} Loop;

static void translate_range(Translator *tr, uint32_t first, uint32_t end);

void jump_to(Translator *tr, uint32_t bci) {
    Scope *scope = tr->scope;
    if (!is_reachable(tr)) return;
    // Paths that meet only to return are better kept apart: the caller may know what to do with each result.
    if (opcode_info[scope->code[bci]].flags & OPF_RETURN && !(scope->method->access & ACC_SYNCHRONIZED)) {
        Scope returning = *scope;
        tr->scope = &returning;
        translate_instruction(tr, bci);
        tr->scope = scope;
        return;
    }
    Path **arrivals = &scope->arrivals[flow_position(scope->flow, bci)];
    path_suspend(tr, arrivals, scope->slots, scope->top);
    for (uint32_t i = 0; i < scope->method->info->max_locals; i++) {
        if (!flow_is_live(scope->flow, bci, i)) (*arrivals)->values[i] = NULL;
    }
}

static void merge_arrivals(Translator *tr, uint32_t position) {
    Scope *scope = tr->scope;
    Path *paths = scope->arrivals[position];
    scope->arrivals[position] = NULL;
    tr->declined |= tr->graph->node_count > MAX_NODES;
    paths_merge(tr, tr->declined ? NULL : paths, scope->slots);
    if (paths) scope->top = paths->count;
}

static void translate_block(Translator *tr, uint32_t position) {
    Scope *scope = tr->scope;
    const FlowBlock *block = &scope->flow->blocks[position];
    for (uint32_t bci = block->start; bci < block->end && is_reachable(tr); bci += bytecode_length(scope->code, bci))
        translate_instruction(tr, bci);
    jump_to(tr, block->end);
}

// For an abstract method, what the only receiver that the call has seen runs instead, if that is known.
static const Method *likely_callee(Method *resolved, const ProfileCell *cells) {
    if (!(resolved->access & ACC_ABSTRACT) || !cells[PROFILE_FIRST_CLASS] || cells[PROFILE_SECOND_CLASS])
        return resolved;
    const Class *receiver = widen(cells[PROFILE_FIRST_CLASS]);
    return class_is_subtype(receiver, resolved->holder) ? class_select_method(receiver, resolved) : resolved;
}

static bool is_small_call(const Scope *scope, const uint8_t *at) {
    Method *resolved = *at == OP_invokedynamic ? NULL : resolved_entry(scope->method->holder, read_u16(at + 1));
    if (!resolved) return false;
    const Method *callee =
        profile_has_classes(*at) ? likely_callee(resolved, scope->profile + (at - scope->code)) : resolved;
    return method_is_intrinsic(callee) || (callee->info->code && callee->info->code_length <= PEEL_MAX_CALLEE_BYTES);
}

static uint64_t profiled_trips(const Scope *scope, const Loop *loop) {
    uint64_t trips = 0;
    for (uint32_t position = loop->header; scope->profile && position < loop->end; position++) {
        const FlowBlock *block = &scope->flow->blocks[position];
        BYTECODE_EACH (bci, scope->code, block->start, block->end) {
            const ProfileCell *cells = scope->profile + bci;
            if (opcode_info[scope->code[bci]].flags & OPF_BRANCH)
                trips = MAX(trips, (uint64_t)cells[PROFILE_TAKEN] + cells[PROFILE_NOT_TAKEN]);
        }
    }
    return trips;
}

static bool is_worth_peeling(const Translator *tr, const Loop *loop) {
    const Scope *scope = tr->scope;
    if (!scope->profile || tr->is_peeling || tr->s.block->cold) return false;
    uint32_t bytes = 0;
    uint32_t calls = 0;
    for (uint32_t position = loop->header; position < loop->end; position++) {
        const FlowBlock *block = &scope->flow->blocks[position];
        bytes += block->end - block->start;
        if (bytes > PEEL_MAX_BYTES || (block->loop_end && position != loop->header)) return false;
        BYTECODE_EACH (bci, scope->code, block->start, block->end) {
            uint16_t flags = opcode_info[scope->code[bci]].flags;
            const ProfileCell *cells = scope->profile + bci;
            if (!(flags & OPF_INVOKE) || !cells[PROFILE_COUNT]) continue;
            if (++calls > PEEL_MAX_CALLS || !is_small_call(scope, scope->code + bci)) return false;
        }
    }
    uint64_t trips = profiled_trips(scope, loop);
    return trips >= HOT_LOOP_COUNT && trips >= (uint64_t)PEEL_MIN_TRIPS * profile_total(scope, PROFILE_CALLS);
}

static void add_loop_phi(Translator *tr, Loop *loop, uint32_t slot) {
    Node *first = tr->scope->slots[slot];
    if (!first || loop->phis[slot]) return;
    if (first->type == IR_I32) loop->first_ranges[slot] = known_range(&tr->s, first);
    if (first->type == IR_REF) loop->starts_not_null[slot] = known_type(&tr->s, first).not_null;
    Node *phi = loop->phis[slot] = NODE(tr->graph, IR_PHI, first->type, first, NULL);
    phi->input_count = 1;
    block_append(loop->block, phi);
    tr->scope->slots[slot] = phi;
}

static void open_loop(Translator *tr, Loop *loop) {
    Scope *scope = tr->scope;
    Block *before = tr->s.block;
    loop->block = successor_new(tr, before, 1);
    loop->block->is_loop_header = true;
    if (graph_may_guess(tr->graph)) {
        Node *entry = loop->block->loop_entry = emit_node(&tr->s, node_new(tr->graph, IR_LOOP_ENTRY, IR_VOID, 0, NULL));
        entry->state = state_at(tr, scope->flow->blocks[loop->header].start, scope->top, RESUME_EXECUTE);
    }
    loop->slot_count = scope->top;
    loop->phis = ARENA_ARRAY(tr->graph->arena, Node *, scope->top);
    loop->starts_not_null = ARENA_ARRAY(tr->graph->arena, bool, scope->top);
    loop->first_ranges = ARENA_ARRAY(tr->graph->arena, Range, scope->top);
    for (const FlowBlock *block = scope->flow->blocks + loop->header; block < scope->flow->blocks + loop->end;
         block++) {
        BYTECODE_EACH (bci, scope->code, block->start, block->end) {
            if (bytecode_flags(scope->code + bci) & OPF_STORE)
                add_loop_phi(tr, loop, bytecode_local(scope->code + bci));
            // A subroutine's stores are outside the loop's blocks.
            for (uint32_t i = 0; bytecode_is_jsr(scope->code + bci) && i < scope->method->info->max_locals; i++)
                add_loop_phi(tr, loop, i);
        }
    }
    for (uint32_t slot = frame_first_operand(scope->method); slot < scope->top; slot++) add_loop_phi(tr, loop, slot);
    emit_end(&tr->s, node_new(tr->graph, IR_JUMP, IR_VOID, 0, NULL));
    simplifier_enter(&tr->s, loop->block);
}

// Marks a phi that every iteration moves one way without overflow, and says whether it is one.
static bool note_counter(Translator *tr, Node *phi, Range first) {
    const Node *next = phi->inputs[1];
    if (phi->type != IR_I32 || next->op != IR_ADD || next->inputs[0] != phi || !node_is_constant(next->inputs[1]))
        return false;
    int64_t step = next->inputs[1]->constant;
    Range now = known_range(&tr->s, phi);
    Range later = known_range(&tr->s, next);
    int64_t high = MIN(now.high, MAX(first.high, later.high));
    int64_t low = MAX(now.low, MIN(first.low, later.low));
    if (step > 0 ? high + step > INT32_MAX : low + step < INT32_MIN) return false;
    phi->flags |= step > 0 ? NODE_ASCENDS : NODE_DESCENDS;
    return true;
}

// An innermost loop with a counter soon ends by itself, so it needs no poll.
static void close_loop(Translator *tr, const Loop *loop, bool may_go_unpolled) {
    Scope *scope = tr->scope;
    merge_arrivals(tr, loop->header);
    Block *latch = tr->s.block;
    if (!latch) return;
    bool is_counted = false;
    for (uint32_t slot = 0; slot < loop->slot_count; slot++) {
        Node *phi = loop->phis[slot];
        if (!phi) continue;
        // With subroutines, a variable may count as live that is not.
        Node *next = scope->slots[slot];
        phi->inputs[phi->input_count++] = next && next->type == phi->type ? next : phi;
        if (loop->starts_not_null[slot] && known_type(&tr->s, phi->inputs[1]).not_null) phi->flags |= NODE_NOT_NULL;
        is_counted |= note_counter(tr, phi, loop->first_ranges[slot]);
    }
    if (!is_counted || !may_go_unpolled) {
        scope->bci = scope->flow->blocks[loop->header].start;
        scope->top_before = scope->top;
        add_poll(tr);
    }
    emit_end(&tr->s, node_new(tr->graph, IR_JUMP, IR_VOID, 0, NULL));
    block_link(tr->graph, latch, loop->block);
}

static void translate_iteration(Translator *tr, const Loop *loop) {
    tr->loop_depth++;
    translate_block(tr, loop->header);
    translate_range(tr, loop->header + 1, loop->end);
    tr->loop_depth--;
}

static bool is_entered_in_the_middle(const Scope *scope, const Loop *loop) {
    for (uint32_t position = loop->header + 1; position < loop->end; position++) {
        if (scope->arrivals[position]) return true;
    }
    return false;
}

static void translate_loop(Translator *tr, Loop *loop) {
    if (is_entered_in_the_middle(tr->scope, loop)) translate_range(tr, loop->header + 1, loop->end);
    merge_arrivals(tr, loop->header);
    if (is_reachable(tr) && is_worth_peeling(tr, loop)) {
        tr->is_peeling = true;
        translate_iteration(tr, loop);
        tr->is_peeling = false;
        merge_arrivals(tr, loop->header);
    }
    if (!is_reachable(tr)) return;
    uint32_t number = ++tr->loops_started, calls = tr->warm_calls;
    // Shared code has to be found by sampling, and the methods that a loop calls may have no poll.
    bool is_sampled = tr->graph->use != CODE_FOR_JOB;
    tr->polls_on_return |= is_sampled && profiled_trips(tr->scope, loop) >= HOT_LOOP_COUNT;
    open_loop(tr, loop);
    translate_iteration(tr, loop);
    close_loop(tr, loop, tr->loops_started == number && !(is_sampled && tr->warm_calls != calls));
}

static void translate_range(Translator *tr, uint32_t first, uint32_t end) {
    for (uint32_t position = first; position < end;) {
        Loop loop = {.header = position, .end = tr->scope->flow->blocks[position].loop_end};
        if (loop.end) {
            translate_loop(tr, &loop);
            position = loop.end;
        } else {
            merge_arrivals(tr, position);
            translate_block(tr, position++);
        }
    }
}

void translate_scope(Translator *tr) { translate_range(tr, 0, tr->scope->flow->block_count); }
