// The register allocator within a block. See generator.h.
#include "compiler/backend/generator.h"

#include <string.h>

// Beyond any use inside a loop.
enum { DISTANCE_OUT_OF_LOOP = 1 << 24 };

// A value that lives through this many calls is stored once, for the size of the code, however rare they are.
enum { MANY_CALLS = 4 };

static const Step *current_step(const Generator *g) { return &g->steps.items[g->position]; }

RegisterSet registers_for(IrType type) { return ir_type_is_float(type) ? FLOAT_REGISTERS : INTEGER_REGISTERS; }

static RegisterSet free_registers(const Generator *g, IrType type) {
    return registers_for(type) & ~g->file.used & ~g->locked;
}

Location slot_of(Generator *g, Lifetime *lifetime) {
    if (lifetime->slot != LOCATION_NONE) return lifetime->slot;
    bool is_wide = ir_type_is_wide(lifetime->node->type);
    VECTOR_EACH (slot, &g->slots[is_wide]) {
        if (slot->busy_until >= lifetime->start) continue;
        slot->busy_until = lifetime->end;
        return lifetime->slot = slot->location;
    }
    g->slots_bottom = is_wide ? (g->slots_bottom - 8) & -8 : g->slots_bottom - 4;
    g->needs_frame = true;
    VECTOR_PUSH(g->arena, &g->slots[is_wide], (FrameSlot){location_in_frame(g->slots_bottom), lifetime->end});
    return lifetime->slot = location_in_frame(g->slots_bottom);
}

Location location_in(const RegisterFile *file, const Lifetime *lifetime) {
    REGISTERS_EACH (r, file->used) {
        if (file->holders[r] == lifetime) return r;
    }
    return lifetime->slot;
}

Location location_of(const Generator *g, const Node *value) {
    if (!node_is_variable(value)) return LOCATION_NONE;
    const Lifetime *lifetime = lifetime_of(g, value);
    ASSERT(set_has(g->live, value->id) && (lifetime->reg != NO_REGISTER || lifetime->slot != LOCATION_NONE));
    return lifetime->reg != NO_REGISTER ? lifetime->reg : lifetime->slot;
}

uint32_t next_use(Lifetime *lifetime, uint32_t position) {
    for (; lifetime->uses && lifetime->uses->position < position; lifetime->uses = lifetime->uses->next)
        lifetime->passed_use = lifetime->uses->position;
    return lifetime->uses ? lifetime->uses->position : NEVER;
}

bool spills_at_definition(const Lifetime *lifetime) {
    const Block *block = lifetime->node->block;
    return lifetime->calls_weight > 0.6F * block->frequency || (lifetime->calls >= MANY_CALLS && !block->loop);
}

bool value_dies_here(const Generator *g, const Node *value) {
    const Step *step = current_step(g);
    for (uint32_t i = step->first_death; i < step->end_of_deaths; i++) {
        if (g->deaths.items[i]->node == value) return true;
    }
    return false;
}

void file_put(RegisterFile *file, Register r, Lifetime *lifetime, bool is_dirty) {
    file->holders[r] = lifetime;
    file->used |= REGISTER_BIT(r);
    if (is_dirty) file->dirty |= REGISTER_BIT(r);
}

static void assign(Generator *g, Register r, Lifetime *lifetime, bool is_dirty) {
    ASSERT(!(g->file.used & REGISTER_BIT(r)));
    file_put(&g->file, r, lifetime, is_dirty);
    lifetime->reg = (uint8_t)r;
}

static void vacate(Generator *g, Register r) {
    g->file.holders[r]->reg = NO_REGISTER;
    g->file.used &= ~REGISTER_BIT(r);
    g->file.dirty &= ~REGISTER_BIT(r);
}

static void store_if_dirty(Generator *g, Register r) {
    if (!(g->file.dirty & REGISTER_BIT(r))) return;
    Lifetime *lifetime = g->file.holders[r];
    machine_move(g, slot_of(g, lifetime), r, lifetime->node->type);
    g->file.dirty &= ~REGISTER_BIT(r);
}

static void spill(Generator *g, Register r) {
    store_if_dirty(g, r);
    vacate(g, r);
}

// In a loop, a use that has been passed comes round again if the value is from outside.
static uint32_t distance_to_use(const Generator *g, Lifetime *lifetime) {
    uint32_t use = next_use(lifetime, g->position);
    const Block *loop = g->block->loop;
    if (!loop) return use - g->position;
    uint32_t start = plan_of(g, loop)->start, end = g->plans[loop->loop_end - 1].end;
    if (use < end) return use - g->position;
    if (lifetime->start < start && lifetime->passed_use >= start)
        return end - g->position + lifetime->passed_use - start;
    return DISTANCE_OUT_OF_LOOP + MIN(use, DISTANCE_OUT_OF_LOOP);
}

static Register evict(Generator *g, IrType type) {
    Register victim = NO_REGISTER;
    uint64_t best = 0;
    REGISTERS_EACH (r, registers_for(type) & ~g->locked) {
        // One that need not be stored is as good as one that is twice as far.
        uint64_t score = (uint64_t)distance_to_use(g, g->file.holders[r]) << !(g->file.dirty & REGISTER_BIT(r));
        if (score < best) continue;
        best = score;
        victim = (Register)r;
    }
    CHECK(victim != NO_REGISTER);
    spill(g, victim);
    return victim;
}

static bool is_among(RegisterSet set, uint32_t r) { return r != NO_REGISTER && set & REGISTER_BIT(r); }

// The hint of the phi that it flows into, or of the one that that flows into.
static Register phi_hint(const Generator *g, const Lifetime *lifetime) {
    for (uint32_t depth = 0; depth < 3 && lifetime->phi; depth++) {
        lifetime = lifetime_of(g, lifetime->phi);
        if (lifetime->hint != NO_REGISTER) return (Register)lifetime->hint;
    }
    return NO_REGISTER;
}

Register choose_register(const Generator *g, const Lifetime *lifetime, RegisterSet allowed) {
    if (lifetime && is_among(allowed, lifetime->hint)) return (Register)lifetime->hint;
    if (lifetime && is_among(allowed, phi_hint(g, lifetime))) return phi_hint(g, lifetime);
    const uint8_t *r = machine_register_order;
    while (!(allowed & REGISTER_BIT(*r))) r++;
    return (Register)*r;
}

static Register lock(Generator *g, Register r) {
    g->locked |= REGISTER_BIT(r);
    return r;
}

static Register allocate(Generator *g, const Lifetime *lifetime, IrType type, RegisterSet also_allowed) {
    RegisterSet allowed = free_registers(g, type) | also_allowed;
    return lock(g, allowed ? choose_register(g, lifetime, allowed) : evict(g, type));
}

static void move_away(Generator *g, Register r) {
    Lifetime *lifetime = g->file.holders[r];
    RegisterSet others = free_registers(g, lifetime->node->type);
    if (!others) {
        spill(g, r);
        return;
    }
    Register other = choose_register(g, lifetime, others);
    bool is_dirty = g->file.dirty & REGISTER_BIT(r);
    machine_move(g, other, r, lifetime->node->type);
    vacate(g, r);
    assign(g, other, lifetime, is_dirty);
}

void take_registers(Generator *g, RegisterSet registers) {
    ASSERT(!g->locked);
    g->locked = registers;
    REGISTERS_EACH (r, g->file.used & registers) move_away(g, (Register)r);
}

void copy_value(Generator *g, Location to, const Node *value) {
    if (node_is_constant(value)) {
        machine_load_constant(g, to, value);
    } else {
        machine_move(g, to, value->op == IR_THREAD ? THREAD_REGISTER : location_of(g, value), value->type);
    }
}

Register use_register(Generator *g, Node *value) {
    if (value->op == IR_THREAD) return THREAD_REGISTER;
    Lifetime *lifetime = node_is_constant(value) ? NULL : lifetime_of(g, value);
    if (lifetime && lifetime->reg != NO_REGISTER) return lock(g, (Register)lifetime->reg);
    Register r = allocate(g, lifetime, value->type, 0);
    copy_value(g, r, value);
    if (lifetime) assign(g, r, lifetime, false);
    return r;
}

static bool is_worth_loading(const Generator *g, Lifetime *lifetime) {
    next_use(lifetime, g->position);
    const Use *use = lifetime->uses;
    while (use && use->position == g->position) use = use->next;
    return use && use->position < current_step(g)->next_call && free_registers(g, lifetime->node->type);
}

Location use_anywhere(Generator *g, Node *value) {
    if (node_is_variable(value) && !location_is_register(location_of(g, value)) &&
        !is_worth_loading(g, lifetime_of(g, value)))
        return location_of(g, value);
    return use_register(g, value);
}

static Register define(Generator *g, RegisterSet also_allowed) {
    const Node *node = current_step(g)->node;
    return g->result = allocate(g, lifetime_of(g, node), node->type, also_allowed & registers_for(node->type));
}

Register define_apart(Generator *g) { return define(g, 0); }

Register define_last(Generator *g) {
    const Step *step = current_step(g);
    RegisterSet dying = 0;
    for (uint32_t i = step->first_death; i < step->end_of_deaths; i++) {
        if (g->deaths.items[i]->reg != NO_REGISTER) dying |= REGISTER_BIT(g->deaths.items[i]->reg);
    }
    return define(g, dying);
}

Register define_from(Generator *g, Node *value) {
    Location location = location_of(g, value);
    if (location_is_register(location) && value_dies_here(g, value)) return g->result = lock(g, (Register)location);
    copy_value(g, define_apart(g), value);
    return g->result;
}

void define_in(Generator *g, Register r) { g->result = r; }

static void release(Generator *g, uint32_t first_death, uint32_t end) {
    for (uint32_t i = first_death; i < end; i++) {
        const Lifetime *lifetime = g->deaths.items[i];
        set_remove(g->live, lifetime->node->id);
        if (lifetime->reg != NO_REGISTER) vacate(g, (Register)lifetime->reg);
    }
}

void release_for_call(Generator *g, RegisterSet registers) {
    release(g, current_step(g)->first_input_death, current_step(g)->end_of_deaths);
    REGISTERS_EACH (r, g->file.used & registers) spill(g, (Register)r);
}

void allocator_enter_block(Generator *g, Block *block, const RegisterFile *file) {
    REGISTERS_EACH (r, g->file.used) g->file.holders[r]->reg = NO_REGISTER;
    g->file = *file;
    REGISTERS_EACH (r, g->file.used) g->file.holders[r]->reg = (uint8_t)r;
    g->block = block;
    memcpy(g->live, plan_of(g, block)->live_in, g->set_words * sizeof(uint64_t));
}

void allocator_finish_step(Generator *g) {
    const Step *step = current_step(g);
    release(g, step->first_death, step->end_of_deaths);
    if (step->node->type != IR_VOID && !step->result_is_unused) {
        Lifetime *lifetime = lifetime_of(g, step->node);
        set_add(g->live, step->node->id);
        if (g->result != NO_REGISTER) assign(g, g->result, lifetime, true);
        if (lifetime->reg != NO_REGISTER && spills_at_definition(lifetime)) store_if_dirty(g, (Register)lifetime->reg);
    }
    g->locked = 0;
    g->result = NO_REGISTER;
}
