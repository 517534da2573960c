// Expands a method's StackMapTable (JVMS 4.7.4) into whole frames. Frames share their variables where they can.
#include "verifier/checker.h"

#include <string.h>

// The first frame_type of each form.
enum {
    FRAME_SAME = 0,
    FRAME_ONE_ITEM = 64,
    FRAME_RESERVED = 128,
    FRAME_ONE_ITEM_EXTENDED = 247,
    FRAME_CHOP = 248,
    FRAME_SAME_EXTENDED = 251,
    FRAME_APPEND = 252,
    FRAME_FULL = 255,
};

enum { ITEM_OBJECT = 7, ITEM_UNINITIALIZED = 8 };

typedef struct MapReader {
    Checker *checker;
    const uint8_t *at, *end;
} MapReader;

static void reject_map(const MapReader *r, bool name_the_method, const char *fault) {
    reject_format(r->checker, name_the_method, "StackMapTable format error: %s", fault);
}

static uint32_t next_u8(MapReader *r) {
    if (r->at < r->end) return *r->at++;
    reject_map(r, false, "access beyond the end of attribute");
    return 0;
}

static uint32_t next_u16(MapReader *r) {
    uint32_t high = next_u8(r);
    return high << 8 | next_u8(r);
}

static VType read_type(MapReader *r) {
    static const VType plain[ITEM_OBJECT] = {
        VT_TOP, VT_INT, VT_FLOAT, VT_DOUBLE, VT_LONG, VT_NULL, VT_UNINITIALIZED_THIS};
    const Checker *c = r->checker;
    uint32_t tag = next_u8(r);
    if (tag < ITEM_OBJECT) return plain[tag];
    if (tag == ITEM_OBJECT) {
        uint32_t index = next_u16(r);
        if (constant_tag(c->file, index) == CONSTANT_CLASS) return vtype_named(constant_symbol(c->file, index));
        reject_map(r, false, "bad class index");
    } else if (tag == ITEM_UNINITIALIZED) {
        uint32_t bci = next_u16(r);
        if (bci < c->method->code_length && c->marks[bci].starts_instruction && c->method->code[bci] == OP_new)
            return VT_UNINITIALIZED + bci;
        reject_map(r, true, "bad offset for Uninitialized");
    } else {
        reject_map(r, false, "bad verification type");
    }
    return VT_TOP;
}

// Makes `*types` a copy of its first `*slots` slots with `count` more types, in at most `limit` slots.
static void append_types(MapReader *r, VType **types, uint32_t *slots, uint32_t count, uint32_t limit) {
    if (!count) return;
    VType *all = ARENA_ARRAY(&r->checker->method_arena, VType, *slots + 2 * count);
    if (*slots) memcpy(all, *types, *slots * sizeof(VType));
    *types = all;
    for (; count; count--) {
        VType type = all[(*slots)++] = read_type(r);
        if (vtype_is_wide(type)) all[(*slots)++] = type + 1;
    }
    if (*slots > limit) reject_map(r, true, "bad type array size");
}

static void chop_locals(MapReader *r, TypeState *frame, uint32_t count) {
    for (; count && frame->local_count; count--)
        frame->local_count -= 1 + vtype_is_high(frame->locals[frame->local_count - 1]);
    if (count) reject_map(r, true, "bad type array size");
}

static bool holds_uninitialized_this(const TypeState *frame) {
    for (uint32_t i = 0; i < frame->local_count; i++) {
        if (frame->locals[i] == VT_UNINITIALIZED_THIS) return true;
    }
    return false;
}

// Turns the previous frame into the next one, and returns its offset_delta.
static uint32_t read_frame(MapReader *r, TypeState *frame) {
    const MethodInfo *method = r->checker->method;
    uint32_t form = next_u8(r);
    uint32_t delta = form < FRAME_RESERVED ? form % FRAME_ONE_ITEM : next_u16(r);
    frame->stack_count = 0;
    if (form < FRAME_ONE_ITEM || form == FRAME_SAME_EXTENDED) return delta;
    if (form < FRAME_RESERVED || form == FRAME_ONE_ITEM_EXTENDED) {
        append_types(r, &frame->stack, &frame->stack_count, 1, method->max_stack);
        return delta;
    }
    if (form < FRAME_CHOP) {
        reject_map(r, false, "reserved frame type");
    } else if (form < FRAME_APPEND) {
        chop_locals(r, frame, FRAME_SAME_EXTENDED - form);
    } else if (form < FRAME_FULL) {
        append_types(r, &frame->locals, &frame->local_count, form - FRAME_SAME_EXTENDED, method->max_locals);
    } else {
        frame->local_count = 0;
        append_types(r, &frame->locals, &frame->local_count, next_u16(r), method->max_locals);
        append_types(r, &frame->stack, &frame->stack_count, next_u16(r), method->max_stack);
    }
    frame->this_is_uninitialized = holds_uninitialized_this(frame);
    return delta;
}

void stack_map_read(Checker *c) {
    Attribute table = attribute_find(c->file, c->method->code_attributes, SYMBOL("StackMapTable"));
    if (!table.length) return;
    MapReader reader = {c, table.data, table.data + table.length};
    uint32_t count = next_u16(&reader);
    c->frames = ARENA_ARRAY(&c->method_arena, TypeState, count);
    TypeState frame = c->state;
    frame.locals = arena_copy(&c->method_arena, frame.locals, frame.local_count * sizeof(VType));
    for (uint32_t i = 0, bci = 0; i < count && checker_ok(c); i++, bci++) {
        bci += read_frame(&reader, &frame);
        if (bci >= c->method->code_length || !c->marks[bci].starts_instruction) {
            reject(c, "Invalid stackmap specification.", "StackMapTable error: bad offset");
            return;
        }
        c->frames[i] = frame;
        c->marks[bci].frame = (uint16_t)(i + 1);
    }
    if (reader.at != reader.end) reject_map(&reader, false, "wrong attribute size");
}

const TypeState *stack_map_at(Checker *c, int64_t target) {
    if (target >= 0 && target < c->method->code_length && c->marks[target].frame)
        return &c->frames[c->marks[target].frame - 1];
    reject(c, "Expected stackmap frame at this location.", "Expecting a stackmap frame at branch target %d",
           (int32_t)target);
    return NULL;
}
