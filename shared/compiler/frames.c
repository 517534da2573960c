#include "compiler/frames.h"

#include "compiler/rebuild.h"
#include "runtime/compiled_frame.h"
#include <string.h>

static Narrow *saved_return_address(const CompiledCursor *cursor) {
    return (Narrow *)((uint8_t *)cursor->frame_pointer + FRAME_RETURN_ADDRESS_OFFSET);
}

bool cursor_is_marked(const CompiledCursor *cursor) {
    return *cursor->return_address == stub_address(STUB_DEOPTIMIZE_LAZILY);
}

static uintptr_t true_return_address(const CompiledCursor *cursor) {
    return cursor_is_marked(cursor) ? *saved_return_address(cursor) : *cursor->return_address;
}

void cursor_mark_for_deoptimization(const CompiledCursor *cursor) {
    *saved_return_address(cursor) = (Narrow)true_return_address(cursor);
    *cursor->return_address = stub_address(STUB_DEOPTIMIZE_LAZILY);
}

// `link` is where a callee has saved the frame pointer, with the return address after it. Returns that address, or 0
// where the run of compiled frames ends; leaves `code` NULL.
static uintptr_t cursor_step(CompiledCursor *cursor, uintptr_t *link, uint64_t *registers) {
    *cursor = (CompiledCursor){.frame_pointer = (uintptr_t *)link[0], .return_address = &link[1]};
    cursor->registers = registers;
    uintptr_t pc = true_return_address(cursor);
    return pc == stub_address(STUB_ENTER_RETURN) ? 0 : pc;
}

static bool cursor_follow(CompiledCursor *cursor, uintptr_t *link, uint64_t *registers) {
    const Code *callee = cursor->code;
    uintptr_t pc = cursor_step(cursor, link, registers);
    if (!pc) return false;
    // A call may be the last instruction, so its return address can lie just past the code.
    cursor->code = callee && pc - 1 - (uintptr_t)callee->start < callee->size ? callee : code_at(pc - 1);
    CHECK(cursor->code);
    return true;
}

bool cursor_first(CompiledCursor *cursor, ExitFrame *exit) {
    cursor->code = NULL;
    return cursor_follow(cursor, (uintptr_t *)&exit->frame_pointer, exit->registers);
}

bool cursor_next(CompiledCursor *cursor) { return cursor_follow(cursor, cursor->frame_pointer, NULL); }

Safepoint cursor_safepoint(const CompiledCursor *cursor) {
    const uint8_t *map = safepoint_find(cursor->code, true_return_address(cursor));
    CHECK(map);
    return safepoint_read(map);
}

static void *cursor_place(const CompiledCursor *cursor, Location location) {
    if (!location_is_register(location)) return (uint8_t *)cursor->frame_pointer + location_offset(location);
    ASSERT(cursor->registers);
    return &cursor->registers[location];
}

Value cursor_read_wide(const CompiledCursor *cursor, Location location) {
    Value value;
    memcpy(&value, cursor_place(cursor, location), sizeof(value));
    return value;
}

static uint32_t read_narrow(const CompiledCursor *cursor, Location location) {
    return *(const uint32_t *)cursor_place(cursor, location);
}

void cursor_read_slots(const CompiledCursor *cursor, Scope scope, Slot *slots) {
    for (Slot *slot = slots; slot < slots + scope.slot_count; slot++) {
        ScopeValue value = scope_next_value(&scope);
        switch (value.source) {
        case SOURCE_INT: *slot = slot_of_int((int32_t)value.payload); break;
        case SOURCE_PINNED_REF: *slot = slot_of_ref(value.payload); break;
        case SOURCE_INT_AT: *slot = slot_of_int((int32_t)read_narrow(cursor, value.payload)); break;
        case SOURCE_REF_AT: *slot = slot_of_ref(read_narrow(cursor, value.payload)); break;
        case SOURCE_VIRTUAL: *slot = (Slot){value.payload, SLOT_IS_VIRTUAL}; break;
        case SOURCE_WIDE_AT: slot_set_long(slot++, cursor_read_wide(cursor, value.payload).j); break;
        }
    }
}

static bool yield_scope(FrameWalker *walker, uint32_t number) {
    Scope scope = scope_read(walker->compiled.code, number);
    walker->method = scope.method;
    walker->bci = (int32_t)scope.bci;
    walker->compiled.scope = number;
    return true;
}

bool compiled_frames_first(FrameWalker *walker, FrameRecord *exit) {
    CompiledCursor *cursor = &walker->compiled;
    return cursor_first(cursor, (ExitFrame *)exit) && yield_scope(walker, cursor_safepoint(cursor).scope);
}

bool compiled_frames_next(FrameWalker *walker) {
    CompiledCursor *cursor = &walker->compiled;
    uint32_t caller = scope_read(cursor->code, cursor->scope).caller;
    if (caller != NO_SCOPE) return yield_scope(walker, caller);
    return cursor_next(cursor) && yield_scope(walker, cursor_safepoint(cursor).scope);
}

// Class loaders throw thousands of exceptions from much the same deep stack, so what a return address adds to a trace
// is remembered: that halves the cost of Maven's. Code is never freed, so an entry stays true.
typedef struct KnownStop {
    Narrow return_address;
    uint32_t count;
    TraceFrame frames[7];
} KnownStop;

enum { KNOWN_STOP_BITS = 10 };
static KnownStop known_stops[1 << KNOWN_STOP_BITS];
static bool known_stops_are_busy;

static uint32_t capture_scopes(const Code *code, uint32_t number, TraceFrame *frames, uint32_t room) {
    uint32_t count = 0;
    for (Scope scope = {.caller = number}; scope.caller != NO_SCOPE && count < room;) {
        scope = scope_read(code, scope.caller);
        if (!method_is_hidden(scope.method)) frames[count++] = (TraceFrame){narrow(scope.method), (int32_t)scope.bci};
    }
    return count;
}

// `known` is NULL if another thread is using the table.
static uint32_t capture_stop(uintptr_t return_address, KnownStop *known, TraceFrame *frames, uint32_t room) {
    if (room < COUNT_OF(known->frames) + 1) known = NULL;
    if (known && known->return_address == return_address) {
        memcpy(frames, known->frames, sizeof(known->frames));
        return known->count;
    }
    const Code *code = code_at(return_address - 1);
    uint32_t count = capture_scopes(code, safepoint_read(safepoint_find(code, return_address)).scope, frames, room);
    if (known && count <= COUNT_OF(known->frames)) {
        *known = (KnownStop){(Narrow)return_address, .count = count};
        memcpy(known->frames, frames, count * sizeof(TraceFrame));
    }
    return count;
}

uint32_t compiled_frames_capture_rest(FrameWalker *walker, TraceFrame *frames, uint32_t room) {
    CompiledCursor *cursor = &walker->compiled;
    uint32_t count = capture_scopes(cursor->code, scope_read(cursor->code, cursor->scope).caller, frames, room);
    bool has_table = !__atomic_test_and_set(&known_stops_are_busy, __ATOMIC_ACQUIRE);
    for (uintptr_t pc; count < room && (pc = cursor_step(cursor, cursor->frame_pointer, NULL));) {
        KnownStop *known = has_table ? &known_stops[(uint32_t)pc * 0x9e3779b9U >> (32 - KNOWN_STOP_BITS)] : NULL;
        count += capture_stop(pc, known, frames + count, room - count);
    }
    if (has_table) __atomic_clear(&known_stops_are_busy, __ATOMIC_RELEASE);
    cursor->code = NULL;
    return count;
}

Ref compiled_frame_local(const FrameWalker *walker, uint32_t index) {
    Scope scope = scope_read(walker->compiled.code, walker->compiled.scope);
    if (index >= scope.slot_count) return 0;
    Slot slots[scope.slot_count];
    cursor_read_slots(&walker->compiled, scope, slots);
    return slots[index].is_ref == true ? slot_ref(&slots[index]) : 0;
}

void compiled_frames_visit_refs(FrameRecord *exit, RefVisitor visit, void *context) {
    CompiledCursor cursor;
    for (bool found = cursor_first(&cursor, (ExitFrame *)exit); found; found = cursor_next(&cursor)) {
        Safepoint safepoint = cursor_safepoint(&cursor);
        for (uint32_t i = 0; i < safepoint.ref_count; i++) {
            Ref *place = cursor_place(&cursor, safepoint_next_ref(&safepoint));
            if (*place) visit(place, context);
        }
    }
}
