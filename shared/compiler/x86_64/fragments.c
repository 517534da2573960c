// The assembler's fragments: writing them, and joining them with the fewest and shortest jumps.
#include "compiler/x86_64/assembler.h"

#include <string.h>

enum { NEAR_JUMP_SIZE = 2, FAR_JUMP_SIZE = 5, FAR_BRANCH_SIZE = 6, LONGEST_COPIED_TEST = 24 };

static Fragment *fragment_of(const Assembler *a, Label label) { return &a->fragments.items[label]; }

Label asm_label(Assembler *a) {
    VECTOR_PUSH(a->arena, &a->fragments, (Fragment){.taken = NO_LABEL, .otherwise = NO_LABEL});
    return a->fragments.count - 1;
}

void asm_place(Assembler *a, Label label, Zone zone) {
    fragment_of(a, label)->zone = zone;
    VECTOR_PUSH(a->arena, &a->zones[zone], label);
}

void asm_open(Assembler *a, Label label, Zone zone) {
    ASSERT(!a->is_open);
    fragment_of(a, label)->start = a->bytes.count;
    a->current = label;
    a->scratch_holds = NULL;
    a->zone = zone;
    a->is_open = true;
}

void asm_bind(Assembler *a, Label label, Zone zone) {
    if (a->is_open) asm_jump(a, label);
    asm_place(a, label, zone);
    asm_open(a, label, zone);
}

void asm_branch(Assembler *a, ConditionCode condition, Label taken, Label otherwise) {
    ASSERT(a->is_open);
    Fragment *fragment = fragment_of(a, a->current);
    fragment->end = a->bytes.count;
    fragment->condition = condition;
    fragment->taken = taken;
    fragment->otherwise = otherwise;
    a->is_open = false;
}

void asm_jump(Assembler *a, Label target) { asm_branch(a, CC_OVERFLOW, NO_LABEL, target); }

void asm_dead_end(Assembler *a) { asm_jump(a, NO_LABEL); }

void asm_jump_if(Assembler *a, ConditionCode condition, Label taken) {
    Label next = asm_label(a);
    asm_branch(a, condition, taken, next);
    asm_bind(a, next, a->zone);
}

static bool only_jumps(const Fragment *fragment) {
    return fragment->start == fragment->end && fragment->taken == NO_LABEL && fragment->otherwise != NO_LABEL;
}

// Where a jump to `label` ends up. No loop is empty, since each has a poll or an exit.
static Label destination(const Assembler *a, Label label) {
    while (label != NO_LABEL && only_jumps(fragment_of(a, label))) label = fragment_of(a, label)->otherwise;
    return label;
}

// The entry comes first even if all that it does is jump.
static void choose_fragments(Assembler *a) {
    for (Zone zone = 0; zone < ZONE_COUNT; zone++) {
        VECTOR_EACH (label, &a->zones[zone]) {
            if (!a->layout.count || !only_jumps(fragment_of(a, *label))) VECTOR_PUSH(a->arena, &a->layout, *label);
        }
    }
    VECTOR_EACH (fixup, &a->fixups) fixup->label = destination(a, fixup->label);
    VECTOR_EACH (label, &a->layout) {
        Fragment *fragment = fragment_of(a, *label);
        fragment->taken = destination(a, fragment->taken);
        fragment->otherwise = destination(a, fragment->otherwise);
    }
}

// A jump back to a loop's test becomes a copy of that, which saves a branch in each round. Returns whether there was
// one.
static bool copy_test_to_end(const Assembler *a, const Label *start, const Label *end) {
    const Fragment *test = fragment_of(a, *start);
    if (test->has_position || test->taken == NO_LABEL || test->end - test->start > LONGEST_COPIED_TEST) return false;
    bool is_copied = false;
    for (const Label *label = start + 1; label < end; label++) {
        Fragment *fragment = fragment_of(a, *label);
        if (fragment->zone != ZONE_HOT || fragment->taken != NO_LABEL || fragment->otherwise != *start) continue;
        fragment->copy_start = test->start;
        fragment->copy_end = test->end;
        fragment->condition = test->condition;
        fragment->taken = test->taken;
        fragment->otherwise = test->otherwise;
        is_copied = true;
    }
    return is_copied;
}

static void shape_loops(const Assembler *a) {
    const Label *end = a->layout.items + a->layout.count;
    for (const Label *label = a->layout.items; label < end; label++) {
        if (fragment_of(a, *label)->starts_loop)
            fragment_of(a, label[copy_test_to_end(a, label, end)])->starts_round = true;
    }
}

// If neither way out leads to the next fragment, the hotter one should be the one that takes a single jump.
static bool is_better_inverted(const Assembler *a, const Fragment *fragment, Label next) {
    if (fragment->taken == NO_LABEL || fragment->otherwise == next) return false;
    if (fragment->taken != next && fragment_of(a, fragment->otherwise)->starts_round) return true;
    return fragment->taken == next || fragment_of(a, fragment->taken)->zone > fragment_of(a, fragment->otherwise)->zone;
}

static void fall_through(const Assembler *a, Fragment *fragment, Label next) {
    if (is_better_inverted(a, fragment, next)) {
        Label taken = fragment->taken;
        fragment->taken = fragment->otherwise;
        fragment->otherwise = taken;
        fragment->condition ^= 1;
    }
    if (fragment->otherwise == next) fragment->otherwise = NO_LABEL;
}

static uint32_t taken_end(const Fragment *fragment) {
    uint32_t size = fragment->taken == NO_LABEL ? 0 : fragment->taken_is_far ? FAR_BRANCH_SIZE : NEAR_JUMP_SIZE;
    return fragment->offset + fragment->end - fragment->start + fragment->copy_end - fragment->copy_start + size;
}

static uint32_t fragment_end(const Fragment *fragment) {
    uint32_t size = fragment->otherwise == NO_LABEL ? 0 : fragment->otherwise_is_far ? FAR_JUMP_SIZE : NEAR_JUMP_SIZE;
    return taken_end(fragment) + size;
}

static int32_t distance(const Assembler *a, uint32_t from, Label target) {
    return (int32_t)(fragment_of(a, target)->offset - from);
}

static bool outgrows(const Assembler *a, uint32_t from, Label target, bool *is_far) {
    if (*is_far || target == NO_LABEL || fits_8(distance(a, from, target))) return false;
    return *is_far = true;
}

// Where the fragment at `start` in the layout goes, if the one before ends at `offset`.
static uint32_t offset_for(const Assembler *a, const Label *start, uint32_t offset) {
    if (!fragment_of(a, *start)->starts_round) return offset;
    uint32_t size = 0;
    for (const Label *label = start; label < a->layout.items + a->layout.count; label++) {
        const Fragment *fragment = fragment_of(a, *label);
        size += (fragment->taken == *start ? taken_end(fragment) : fragment_end(fragment)) - fragment->offset;
        if (size > CACHE_LINE) break;
        if (fragment->taken == *start || fragment->otherwise == *start)
            return offset % CACHE_LINE + size > CACHE_LINE ? align_up(offset, CACHE_LINE) : offset;
    }
    return offset;
}

uint32_t asm_lay_out(Assembler *a) {
    choose_fragments(a);
    shape_loops(a);
    const Label *layout = a->layout.items;
    for (uint32_t i = 0; i + 1 < a->layout.count; i++) fall_through(a, fragment_of(a, layout[i]), layout[i + 1]);
    for (;;) {
        uint32_t size = 0;
        VECTOR_EACH (label, &a->layout) {
            fragment_of(a, *label)->offset = offset_for(a, label, size);
            size = fragment_end(fragment_of(a, *label));
        }
        bool grew = false;
        VECTOR_EACH (label, &a->layout) {
            Fragment *fragment = fragment_of(a, *label);
            grew |= outgrows(a, fragment_end(fragment), fragment->otherwise, &fragment->otherwise_is_far);
            grew |= outgrows(a, taken_end(fragment), fragment->taken, &fragment->taken_is_far);
        }
        if (!grew) return size;
    }
}

uint32_t asm_label_offset(const Assembler *a, Label label) { return fragment_of(a, label)->offset; }

uint32_t asm_position_offset(const Assembler *a, CodePosition position) {
    const Fragment *fragment = fragment_of(a, position.fragment);
    return fragment->offset + position.byte - fragment->start;
}

static uint8_t *put_distance(uint8_t *p, int32_t value, bool is_far) {
    size_t size = is_far ? sizeof(value) : 1;
    return (uint8_t *)memcpy(p, &value, size) + size;
}

static void copy_fragment(const Assembler *a, const Fragment *fragment, uint8_t *p) {
    p = mempcpy(p, a->bytes.items + fragment->start, fragment->end - fragment->start);
    p = mempcpy(p, a->bytes.items + fragment->copy_start, fragment->copy_end - fragment->copy_start);
    if (fragment->taken != NO_LABEL) {
        if (fragment->taken_is_far) *p++ = 0x0f;
        *p++ = (fragment->taken_is_far ? 0x80 : 0x70) | fragment->condition;
        p = put_distance(p, distance(a, taken_end(fragment), fragment->taken), fragment->taken_is_far);
    }
    if (fragment->otherwise != NO_LABEL) {
        *p++ = fragment->otherwise_is_far ? 0xe9 : 0xeb;
        put_distance(p, distance(a, fragment_end(fragment), fragment->otherwise), fragment->otherwise_is_far);
    }
}

// A nop takes any number of operand-size prefixes, and its long form any address.
static void fill_with_nops(uint8_t *p, uint32_t size) {
    static const uint8_t long_nop[] = {0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0};
    for (; size >= sizeof(long_nop); size -= sizeof(long_nop)) p = mempcpy(p, long_nop, sizeof(long_nop));
    for (; size; size--) *p++ = size % 4 == 1 ? 0x90 : 0x66;
}

void asm_copy_to(const Assembler *a, uint8_t *start) {
    uint32_t filled = 0;
    VECTOR_EACH (label, &a->layout) {
        const Fragment *fragment = fragment_of(a, *label);
        fill_with_nops(start + filled, fragment->offset - filled);
        copy_fragment(a, fragment, start + fragment->offset);
        filled = fragment_end(fragment);
    }
    VECTOR_EACH (fixup, &a->fixups) {
        uint8_t *word = start + asm_position_offset(a, fixup->position);
        uint32_t value = fixup->label == NO_LABEL ? fixup->address - narrow(word + sizeof(value))
                                                  : narrow(start + asm_label_offset(a, fixup->label));
        memcpy(word, &value, sizeof(value));
    }
}
