// The register allocator between blocks. See generator.h.
#include "compiler/backend/generator.h"

#include <stdlib.h>

// A loop with more values than registers leaves this many free at its header, for what it computes on the way.
enum { SPARE_REGISTERS = 2 };

// A call in a loop that happens at least this often for each round is taken to happen in all.
#define FREQUENT_CALL 0.4F

static bool is_live_in(const Generator *g, const Block *block, const Lifetime *lifetime) {
    return set_has(plan_of(g, block)->live_in, lifetime->node->id);
}

static bool phi_is_used(const Generator *g, const Node *phi, uint32_t index) {
    return !g->steps.items[plan_of(g, phi->block)->start + index].result_is_unused;
}

// Runs the following statement for each phi of `block` that has a use.
#define USED_PHIS_EACH(phi, g, block)                                                                                  \
    for (uint32_t phi##_index = 0, phi##_once = 1; phi##_once; phi##_once = 0)                                         \
        for (Node * (phi) = (block)->first; (phi)->op == IR_PHI; (phi) = (phi)->next)                                  \
            if (phi_is_used(g, phi, phi##_index++))

static bool is_dirty_in(const RegisterFile *file, Location location) {
    return location_is_register(location) && file->dirty & REGISTER_BIT(location);
}

static Location location_at_exit(const Generator *g, const Block *block, const Node *value) {
    return node_is_variable(value) ? location_in(plan_of(g, block)->at_exit, lifetime_of(g, value)) : LOCATION_NONE;
}

static void add_move(Generator *g, MoveList *moves, Location to, Location from, const Node *value) {
    if (to != from) VECTOR_PUSH(g->arena, moves, (Move){to, from, value});
}

static void emit_edge(Generator *g, const Block *from, const Block *to) {
    const RegisterFile *before = plan_of(g, from)->at_exit, *after = plan_of(g, to)->at_entry;
    MoveList moves = {0};
    REGISTERS_EACH (r, before->dirty) {
        Lifetime *lifetime = before->holders[r];
        if (is_live_in(g, to, lifetime) && !is_dirty_in(after, location_in(after, lifetime)))
            add_move(g, &moves, slot_of(g, lifetime), r, lifetime->node);
    }
    REGISTERS_EACH (r, after->used) {
        const Lifetime *lifetime = after->holders[r];
        if (is_live_in(g, to, lifetime)) add_move(g, &moves, r, location_in(before, lifetime), lifetime->node);
    }
    uint32_t index = block_predecessor_index(to, from);
    USED_PHIS_EACH (phi, g, to) {
        Location location = location_in(after, lifetime_of(g, phi));
        if (location == LOCATION_NONE) location = slot_of(g, lifetime_of(g, phi));
        add_move(g, &moves, location, location_at_exit(g, from, phi->inputs[index]), phi->inputs[index]);
    }
    asm_open(&g->assembler, plan_of(g, from)->edge, zone_of(from));
    moves_emit(g, &moves);
    asm_jump(&g->assembler, plan_of(g, to)->label);
}

static void inherit(const Generator *g, const Block *block, RegisterFile *file) {
    const RegisterFile *before = plan_of(g, block->predecessors.items[0])->at_exit;
    REGISTERS_EACH (r, before->used) {
        if (is_live_in(g, block, before->holders[r])) file_put(file, r, before->holders[r], is_dirty_in(before, r));
    }
}

static void receive_parameters(Generator *g, const Block *entry, RegisterFile *file) {
    const char *shape = g->graph->osr_bci == NO_OSR ? g->graph->method->shape->text : "J";
    uint32_t position = 0;
    for (const Node *node = entry->first; node->op == IR_PARAMETER; node = node->next) {
        if (g->steps.items[position++].result_is_unused) continue;
        ArgumentCursor cursor = {0};
        Register r = NO_REGISTER;
        for (int64_t i = 0; i <= node->constant; i++)
            r = argument_next(&cursor, ir_type_is_float(ir_type_of((BasicType)shape[i])));
        if (r != NO_REGISTER) {
            file_put(file, r, lifetime_of(g, node), true);
        } else {
            lifetime_of(g, node)->slot =
                location_in_frame(FIRST_STACK_ARGUMENT_OFFSET + 8 * ((int32_t)cursor.stack - 1));
            g->needs_frame = true;
        }
    }
}

// Gives `lifetime` the register `wanted` if that is one and is free, or else any, if it is to have one at all costs.
static bool try_to_place(const Generator *g, RegisterFile *file, Lifetime *lifetime, Location wanted, bool or_any,
                         bool is_dirty) {
    RegisterSet allowed = registers_for(lifetime->node->type) & ~file->used;
    if (location_is_register(location_in(file, lifetime))) return true;
    if (!or_any) allowed &= location_is_register(wanted) ? REGISTER_BIT(wanted) : 0;
    if (allowed) file_put(file, choose_register(g, lifetime, allowed), lifetime, is_dirty);
    return allowed != 0;
}

static const Block *likeliest_predecessor(const Block *block) {
    const Block *best = block->predecessors.items[0];
    VECTOR_EACH (predecessor, &block->predecessors) {
        const Block *other = *predecessor;
        if (other->cold != best->cold ? best->cold : other->frequency > best->frequency) best = other;
    }
    return best;
}

static bool is_used_before_a_call(const Generator *g, const Block *block, Lifetime *lifetime) {
    uint32_t start = plan_of(g, block)->start, use = next_use(lifetime, start);
    return use != NEVER && use <= g->steps.items[start].next_call;
}

// A value stays in the register that the likeliest path has it in, unless another path would load it for nothing.
static void merge_value(const Generator *g, const Block *block, RegisterFile *file, Lifetime *lifetime, Register r) {
    bool is_everywhere = true, is_dirty = false, is_dirty_where_hot = false;
    VECTOR_EACH (predecessor, &block->predecessors) {
        const RegisterFile *before = plan_of(g, *predecessor)->at_exit;
        Location location = location_in(before, lifetime);
        is_everywhere &= location_is_register(location);
        is_dirty |= is_dirty_in(before, location);
        is_dirty_where_hot |= is_dirty_in(before, location) && !(*predecessor)->cold;
    }
    if (is_everywhere || is_dirty_where_hot || is_used_before_a_call(g, block, lifetime))
        file_put(file, r, lifetime, block->cold ? is_dirty : is_dirty_where_hot);
}

static void merge(Generator *g, const Block *block, RegisterFile *file) {
    const Block *likeliest = likeliest_predecessor(block);
    const RegisterFile *before = plan_of(g, likeliest)->at_exit;
    REGISTERS_EACH (r, before->used) {
        if (is_live_in(g, block, before->holders[r])) merge_value(g, block, file, before->holders[r], r);
    }
    uint32_t index = block_predecessor_index(block, likeliest);
    for (uint32_t round = 0; round < 2; round++) {
        USED_PHIS_EACH (phi, g, block) {
            Lifetime *lifetime = lifetime_of(g, phi);
            if (spills_at_definition(lifetime) && !is_used_before_a_call(g, block, lifetime)) continue;
            try_to_place(g, file, lifetime, location_at_exit(g, likeliest, phi->inputs[index]), round > 0, true);
        }
    }
}

typedef struct LoopFacts {
    uint32_t horizon;  // The first frequent call, or else the loop's last position.
    bool has_call;     // Outside cold blocks.
    bool is_crowded[2];
} LoopFacts;

static LoopFacts study_loop(const Generator *g, const Block *header) {
    LoopFacts facts = {.horizon = g->plans[header->loop_end - 1].end - 1};
    for (uint32_t id = header->id; id < header->loop_end; id++) {
        const Block *block = g->graph->blocks.items[id];
        const BlockPlan *plan = plan_of(g, block);
        if (block->cold) continue;
        uint32_t call = g->steps.items[plan->start].next_call;
        facts.has_call |= call < plan->end;
        if (call < plan->end && block->frequency >= FREQUENT_CALL * header->frequency)
            facts.horizon = MIN(facts.horizon, call);
        facts.is_crowded[0] |= plan->pressure[0] >= (uint32_t)__builtin_popcount(INTEGER_REGISTERS);
        facts.is_crowded[1] |= plan->pressure[1] >= (uint32_t)__builtin_popcount(FLOAT_REGISTERS);
    }
    return facts;
}

typedef struct Candidate {
    Lifetime *lifetime;
    Location location;  // On the way in.
    uint32_t rank;
    bool is_dirty;
} Candidate;

typedef VECTOR(Candidate) CandidateList;

static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    return a->lifetime < b->lifetime ? -1 : 1;
}

// A loop starts with what it uses before its first call in registers, its phis first. Where it has calls or too many
// values, all else is stored before it, so that no round has to.
static CandidateList find_candidates(Generator *g, const Block *header, const LoopFacts *facts) {
    const Block *outside = header->predecessors.items[0];
    const RegisterFile *before = plan_of(g, outside)->at_exit;
    const BlockPlan *plan = plan_of(g, header);
    CandidateList candidates = {0};
    USED_PHIS_EACH (phi, g, header) {
        Lifetime *lifetime = lifetime_of(g, phi);
        uint32_t use = next_use(lifetime, plan->start);
        bool is_tight = facts->has_call || facts->is_crowded[ir_type_is_float(phi->type)];
        if (is_tight && use > facts->horizon) continue;
        VECTOR_PUSH(g->arena, &candidates,
                    (Candidate){lifetime, location_at_exit(g, outside, phi->inputs[0]), use, true});
    }
    SET_EACH (id, g, plan->live_in) {
        Lifetime *lifetime = &g->lifetimes.items[id];
        uint32_t use = next_use(lifetime, plan->start);
        Location location = location_in(before, lifetime);
        bool is_tight = facts->has_call || facts->is_crowded[ir_type_is_float(lifetime->node->type)];
        if (use > facts->horizon && (is_tight || !location_is_register(location))) continue;
        uint32_t rank = g->steps.count + MIN(use, g->steps.count);
        VECTOR_PUSH(g->arena, &candidates,
                    (Candidate){lifetime, location, rank, !is_tight && is_dirty_in(before, location)});
    }
    return candidates;
}

static void enter_loop(Generator *g, const Block *header, RegisterFile *file) {
    LoopFacts facts = study_loop(g, header);
    CandidateList candidates = find_candidates(g, header, &facts);
    if (candidates.count) qsort(candidates.items, candidates.count, sizeof(Candidate), compare_candidates);
    int32_t room[2] = {__builtin_popcount(INTEGER_REGISTERS) - (facts.is_crowded[0] ? SPARE_REGISTERS : 0),
                       __builtin_popcount(FLOAT_REGISTERS) - (facts.is_crowded[1] ? SPARE_REGISTERS : 0)};
    uint32_t chosen = 0;
    VECTOR_EACH (candidate, &candidates) {
        if (room[ir_type_is_float(candidate->lifetime->node->type)]-- > 0) candidates.items[chosen++] = *candidate;
    }
    candidates.count = chosen;
    for (uint32_t round = 0; round < 2; round++) {
        VECTOR_EACH (candidate, &candidates)
            try_to_place(g, file, candidate->lifetime, candidate->location, round > 0, candidate->is_dirty);
    }
    // Whatever moves within the loop, or is made for the next round, should aim for its place here.
    REGISTERS_EACH (r, file->used) file->holders[r]->hint = (uint8_t)r;
}

const RegisterFile *edges_enter(Generator *g, Block *block) {
    RegisterFile *file = plan_of(g, block)->at_entry = ARENA_NEW(g->arena, RegisterFile);
    if (!block->predecessors.count) {
        receive_parameters(g, block, file);
    } else if (block->is_loop_header) {
        enter_loop(g, block, file);
    } else if (block->predecessors.count > 1 || block->first->op == IR_PHI) {
        merge(g, block, file);
    } else {
        inherit(g, block, file);
    }
    VECTOR_EACH (predecessor, &block->predecessors) {
        if ((*predecessor)->id < block->id && (*predecessor)->last->op == IR_JUMP) emit_edge(g, *predecessor, block);
    }
    return file;
}

void edges_leave(Generator *g) {
    Block *block = g->block;
    BlockPlan *plan = plan_of(g, block);
    if (block->successors.count) plan->at_exit = arena_copy(g->arena, &g->file, sizeof(RegisterFile));
    if (block->last->op != IR_JUMP) return;
    plan->edge = asm_label(&g->assembler);
    asm_jump(&g->assembler, plan->edge);
    asm_place(&g->assembler, plan->edge, zone_of(block));
    if (block->successors.items[0]->id <= block->id) emit_edge(g, block, block->successors.items[0]);
}
