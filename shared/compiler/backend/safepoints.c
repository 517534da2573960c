// Describing the frame wherever the code can stop.
#include "compiler/backend/generator.h"

#include "compiler/virtual_object.h"
#include <stdlib.h>
#include <string.h>

// A value's slot, if it is there: that changes less from one safepoint to the next, so more scopes come out equal.
static Location steadiest_location(const Generator *g, const Node *value) {
    Location location = location_of(g, value);
    bool is_stored = location_is_register(location) && !(g->file.dirty & REGISTER_BIT(location));
    return is_stored ? lifetime_of(g, value)->slot : location;
}

static void describe_value(Generator *g, const Node *value) {
    bool is_wide = value && ir_type_is_wide(value->type), is_ref = value && value->type == IR_REF;
    if (value && value->op == IR_VIRTUAL) {
        map_add_value(&g->maps, (ScopeValue){SOURCE_VIRTUAL, value->id});
        return;
    }
    if (value && !node_is_constant(value)) {
        ValueSource source = is_wide ? SOURCE_WIDE_AT : is_ref ? SOURCE_REF_AT : SOURCE_INT_AT;
        map_add_value(&g->maps, (ScopeValue){source, steadiest_location(g, value)});
        return;
    }
    int64_t bits = value ? value->constant : 0;
    map_add_value(&g->maps, (ScopeValue){is_ref ? SOURCE_PINNED_REF : SOURCE_INT, (uint32_t)bits});
    if (is_wide) map_add_value(&g->maps, (ScopeValue){SOURCE_INT, (uint32_t)(bits >> 32)});
}

static uint32_t describe_scope(Generator *g, const FrameState *state, bool with_values) {
    uint32_t caller = state->caller ? describe_scope(g, state->caller, with_values) : NO_SCOPE;
    uint32_t slot_count = with_values ? state->slot_count : 0;
    map_begin_scope(&g->maps, &(Scope){caller, state->method, state->bci, slot_count, NULL});
    for (uint32_t i = 0; i < slot_count; i++) {
        describe_value(g, state->slots[i]);
        i += state->slots[i] && ir_type_is_wide(state->slots[i]->type);
    }
    return map_end_scope(&g->maps);
}

static void describe_number(Generator *g, uint32_t number) {
    map_add_value(&g->maps, (ScopeValue){SOURCE_INT, number});
}

static bool is_implied(const VirtualObject *object, const Node *value) {
    return object->origin == ORIGIN_NEW && node_is(value, 0);
}

static uint32_t describe_objects(Generator *g, const FrameState *state) {
    if (state->method) return NO_SCOPE;
    const VirtualObject *object = node_virtual_object(state->slots[0]);
    Node *const *values = state->slots + 1;
    Scope scope = {describe_objects(g, state->caller), (Method *)object->klass, state->slots[0]->id,
                   OBJECT_HEADER_VALUES, NULL};
    for (uint32_t i = 0; i < object->places.count; i++)
        scope.slot_count += is_implied(object, values[i]) ? 0 : 1 + type_slots(object->places.items[i].access);
    map_begin_scope(&g->maps, &scope);
    describe_number(g, state->bci);
    describe_number(g, (uint32_t)object->length);
    describe_number(g, object->origin);
    for (uint32_t i = 0; i < object->places.count; i++) {
        if (is_implied(object, values[i])) continue;
        describe_number(g, object->places.items[i].offset << PLACE_OFFSET_SHIFT | object->places.items[i].access);
        describe_value(g, values[i]);
    }
    return map_end_scope(&g->maps);
}

static Safepoint describe(Generator *g, const Node *node) {
    const FrameState *frames = state_frames(node->state);
    bool with_values = node_needs_state_values(node);
    return (Safepoint){.mode = frames->mode,
                       .on_throw = node->flags & NODE_THROW_DEOPTIMIZES ? THROW_DEOPTIMIZES : THROW_DROPS_FRAME,
                       .scope = describe_scope(g, frames, with_values),
                       .objects = with_values ? describe_objects(g, node->state) : NO_SCOPE};
}

// Nothing collects between a failed check and the end of its frame, so this needs no references.
uint32_t describe_trap(Generator *g, const Node *node) {
    Safepoint safepoint = describe(g, node);
    safepoint.mode = RESUME_EXECUTE;
    safepoint.guess = node_guess(node);
    return map_add_safepoint(&g->maps, &safepoint, NULL);
}

static void find_refs(Generator *g) {
    g->ref_locations.count = 0;
    SET_EACH (id, g, g->live) {
        if (!set_has(g->refs, (uint32_t)id)) continue;
        const Node *value = g->lifetimes.items[id].node;
        Location location = location_of(g, value), steadiest = steadiest_location(g, value);
        VECTOR_PUSH(g->arena, &g->ref_locations, location);
        if (steadiest != location) VECTOR_PUSH(g->arena, &g->ref_locations, steadiest);
    }
}

uint32_t describe_call(Generator *g, const Node *node, Location result) {
    Safepoint safepoint = describe(g, node);
    if (node->op == IR_MONITOR_EXIT) safepoint.mode = RESUME_THROW;
    if (node->next && node->next->op == IR_TRY) safepoint.on_throw = THROW_LANDS;
    safepoint.result = result;
    find_refs(g);
    safepoint.ref_count = g->ref_locations.count;
    return map_add_safepoint(&g->maps, &safepoint, g->ref_locations.items);
}

void safepoint_add(Generator *g, CodePosition position, uint32_t map, Label landing_pad) {
    g->needs_frame = true;
    VECTOR_PUSH(g->arena, &g->safepoints, (PendingSafepoint){position, map, landing_pad});
}

static int compare_offsets(const void *a, const void *b) {
    return (int)((const CodeSafepoint *)a)->offset - (int)((const CodeSafepoint *)b)->offset;
}

void safepoints_finish(Generator *g, Code *code) {
    uint32_t count = g->safepoints.count;
    if (!count) return;
    CodeSafepoint *entries = code_allocate_data(count * sizeof(CodeSafepoint) + g->maps.bytes.count);
    for (uint32_t i = 0; i < count; i++) {
        const PendingSafepoint *pending = &g->safepoints.items[i];
        entries[i] = (CodeSafepoint){asm_position_offset(&g->assembler, pending->position), pending->map};
        if (pending->landing_pad != NO_LABEL)
            map_set_landing_pad(&g->maps, pending->map, asm_label_offset(&g->assembler, pending->landing_pad));
    }
    qsort(entries, count, sizeof(CodeSafepoint), compare_offsets);
    code->safepoints = entries;
    code->safepoint_count = count;
    code->maps = memcpy(entries + count, g->maps.bytes.items, g->maps.bytes.count);
}
