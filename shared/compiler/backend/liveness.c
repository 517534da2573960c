#include "compiler/backend/generator.h"

#include <string.h>

bool node_needs_state_values(const Node *node) {
    return (node->op != IR_THROW && node->op != IR_MONITOR_EXIT) || node->flags & NODE_THROW_DEOPTIMIZES;
}

static ValueSet set_new(const Generator *g) { return ARENA_ARRAY(g->arena, uint64_t, g->set_words); }

static void set_add_all(const Generator *g, ValueSet set, const uint64_t *others) {
    for (uint32_t i = 0; i < g->set_words; i++) set[i] |= others[i];
}

static void count_steps(Generator *g) {
    GRAPH_EACH (block, g->graph) {
        BLOCK_EACH (node, block) {
            g->steps.capacity += !node_is_fused(node);
            g->lifetimes.capacity += !node_is_fused(node) && node->type != IR_VOID;
        }
    }
    g->steps.items = ARENA_ARRAY(g->arena, Step, g->steps.capacity);
    g->lifetimes.items = ARENA_ARRAY(g->arena, Lifetime, g->lifetimes.capacity);
    g->set_words = g->lifetimes.capacity / 64 + 1;
}

static void add_step(Generator *g, Node *node) {
    uint32_t position = g->steps.count++;
    g->steps.items[position].node = node;
    if (node->type == IR_VOID) return;
    // The moves that make a phi happen before its block, all at once.
    uint32_t start = node->op == IR_PHI ? plan_of(g, node->block)->start : position;
    node->id = g->lifetimes.count++;
    *lifetime_of(g, node) = (Lifetime){
        .node = node, .start = start, .end = position, .slot = LOCATION_NONE, .reg = NO_REGISTER, .hint = NO_REGISTER};
    if (node->type == IR_REF) set_add(g->refs, node->id);
}

static void number_steps(Generator *g) {
    count_steps(g);
    g->refs = set_new(g);
    GRAPH_EACH (block, g->graph) {
        plan_of(g, block)->start = g->steps.count;
        BLOCK_EACH (node, block) {
            if (!node_is_fused(node)) add_step(g, node);
        }
        plan_of(g, block)->end = g->steps.count;
    }
}

// A walk backwards through one block. The first round finds what is live at its start; the second, with that known
// for all blocks, takes notes.
typedef struct Walk {
    Generator *g;
    const Block *block;
    uint32_t position;
    uint32_t mark;  // On the states whose values are live already.
    uint32_t live_count[2];
    bool takes_notes;
} Walk;

static inline void make_live(Walk *walk, const Node *value) {
    Generator *g = walk->g;
    if (!node_is_variable(value) || set_has(g->live, value->id)) return;
    set_add(g->live, value->id);
    if (!walk->takes_notes) return;
    Lifetime *lifetime = lifetime_of(g, value);
    lifetime->end = MAX(lifetime->end, walk->position);
    walk->live_count[ir_type_is_float(value->type)]++;
    VECTOR_PUSH(g->arena, &g->deaths, lifetime);
}

static void visit_states(Walk *walk, const Node *node) {
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (node_is_fused(node->inputs[i])) visit_states(walk, node->inputs[i]);
    }
    if (!node->state || !node_needs_state_values(node)) return;
    for (FrameState *state = node->state; state && state->mark != walk->mark; state = state->caller) {
        state->mark = walk->mark;
        for (uint32_t i = 0; i < state->slot_count; i++) {
            if (state->slots[i]) make_live(walk, state->slots[i]);
        }
    }
}

static void note_use(const Walk *walk, const Node *value, Register hint) {
    if (!walk->takes_notes || walk->block->cold || !node_is_variable(value)) return;
    Lifetime *lifetime = lifetime_of(walk->g, value);
    Use *use = ARENA_NEW(walk->g->arena, Use);
    *use = (Use){walk->position, lifetime->uses};
    lifetime->uses = use;
    if (hint != NO_REGISTER) lifetime->hint = (uint8_t)hint;
}

static void visit_inputs(Walk *walk, const Node *node) {
    for (uint32_t i = 0; i < node->input_count; i++) {
        const Node *input = node->inputs[i];
        if (node_is_fused(input)) {
            visit_inputs(walk, input);
            continue;
        }
        make_live(walk, input);
        if (walk->takes_notes && node->op != IR_KEEP_ALIVE) note_use(walk, input, machine_hint(walk->g, node, i));
    }
}

// The inputs of the successor's phis are live to the very end of the block.
static void find_live_out(Walk *walk) {
    Generator *g = walk->g;
    memset(g->live, 0, g->set_words * sizeof(uint64_t));
    VECTOR_EACH (successor, &walk->block->successors) {
        set_add_all(g, g->live, plan_of(g, *successor)->live_in);
        if ((*successor)->first->op != IR_PHI) continue;
        uint32_t index = block_predecessor_index(*successor, walk->block);
        for (Node *phi = (*successor)->first; phi->op == IR_PHI; phi = phi->next) {
            const Node *input = phi->inputs[index];
            if (!node_is_variable(input)) continue;
            set_add(g->live, input->id);
            note_use(walk, input, NO_REGISTER);
            Lifetime *lifetime = lifetime_of(g, input);
            if (!lifetime->phi) lifetime->phi = phi;
        }
    }
    if (!walk->takes_notes) return;
    SET_EACH (id, g, g->live) {
        Lifetime *lifetime = &g->lifetimes.items[id];
        lifetime->end = MAX(lifetime->end, walk->position);
        walk->live_count[ir_type_is_float(lifetime->node->type)]++;
    }
}

static void note_call(const Walk *walk) {
    Generator *g = walk->g;
    SET_EACH (id, g, g->live) {
        g->lifetimes.items[id].calls++;
        if (!walk->block->cold) g->lifetimes.items[id].calls_weight += walk->block->frequency;
    }
}

static void visit_step(Walk *walk) {
    Generator *g = walk->g;
    Step *step = &g->steps.items[walk->position];
    const Node *node = step->node;
    if (node->type != IR_VOID) {
        step->result_is_unused = !set_has(g->live, node->id);
        walk->live_count[ir_type_is_float(node->type)] -= !step->result_is_unused;
        set_remove(g->live, node->id);
    }
    if (node->op == IR_PHI) return;
    step->first_death = g->deaths.count;
    visit_states(walk, node);
    if (walk->takes_notes && node_is_call(node)) note_call(walk);
    step->first_input_death = g->deaths.count;
    visit_inputs(walk, node);
    step->end_of_deaths = g->deaths.count;
}

static void walk_block(Generator *g, const Block *block, bool takes_notes) {
    BlockPlan *plan = plan_of(g, block);
    Walk walk = {g, block, plan->end - 1, ++g->graph->last_mark, .takes_notes = takes_notes};
    find_live_out(&walk);
    for (walk.position = plan->end; walk.position-- > plan->start;) {
        visit_step(&walk);
        if (!takes_notes) continue;
        for (uint32_t i = 0; i < 2; i++) plan->pressure[i] = MAX(plan->pressure[i], walk.live_count[i]);
    }
}

// What is live at a loop's header is live in all of the loop, so one pass is enough (Wimmer and Franz, 2010).
static void find_live_in(Generator *g) {
    const BlockList *blocks = &g->graph->blocks;
    uint64_t *sets = ARENA_ARRAY(g->arena, uint64_t, (size_t)g->set_words * blocks->count);
    for (uint32_t i = 0; i < blocks->count; i++) g->plans[i].live_in = sets + (size_t)i * g->set_words;
    for (uint32_t i = blocks->count; i-- > 0;) {
        const Block *block = blocks->items[i];
        walk_block(g, block, false);
        uint32_t end = block->is_loop_header ? block->loop_end : i + 1;
        for (uint32_t j = i; j < end; j++) set_add_all(g, g->plans[j].live_in, g->live);
    }
}

static void find_next_calls(Generator *g) {
    uint32_t next_call = NEVER;
    for (uint32_t position = g->steps.count; position-- > 0;) {
        Step *step = &g->steps.items[position];
        if (node_is_call(step->node) && !step->node->block->cold) next_call = position;
        step->next_call = next_call;
    }
}

void liveness_analyze(Generator *g) {
    number_steps(g);
    g->live = set_new(g);
    find_live_in(g);
    for (uint32_t i = g->graph->blocks.count; i-- > 0;) walk_block(g, g->graph->blocks.items[i], true);
    find_next_calls(g);
}
