#include "compiler/deoptimize.h"

#include "base/options.h"
#include "compiler/frames.h"
#include "compiler/graph.h"
#include "compiler/install.h"
#include "compiler/log.h"
#include "compiler/rebuild.h"

enum { MIN_TIRING_HEAT = 100 * HEAT_PER_CALL };

static void drop_frame(ExitFrame *exit) {
    uintptr_t *link = exit->frame_pointer;
    exit->registers = NULL;
    exit->frame_pointer = (uintptr_t *)link[0];
    exit->return_address = link[1];
    exit->stack_pointer = (uintptr_t)&link[2];
}

typedef struct Extent {
    uint32_t frames, slots;
} Extent;

static Extent measure_scopes(const Code *code, uint32_t innermost) {
    Extent extent = {0};
    for (Scope scope = {.caller = innermost}; scope.caller != NO_SCOPE; extent.frames++) {
        scope = scope_read(code, scope.caller);
        extent.slots += scope.slot_count;
    }
    return extent;
}

// Code that keeps leaving an error path or a handler to the interpreter was made without knowing that they are in use.
// By now the profile says so.
static bool is_tiring(const CompiledCursor *cursor) {
    Method *method = cursor->code->method;
    if (cursor_is_marked(cursor) || method->deopt_count >= MAX_WRONG_GUESSES) return false;
    method->heat += HEAT_PER_CALL;
    if (method->heat < MAX(interpreter_heat_limit, MIN_TIRING_HEAT)) return false;
    method->heat = 0;
    return true;
}

// Reads a chain of scopes into `frames`, its end first, and returns the slot after theirs.
static Slot *read_scopes(const CompiledCursor *cursor, uint32_t first, ResumeFrame *frames, uint32_t count,
                         Slot *slots) {
    Scope scope = {.caller = first};
    for (uint32_t i = count; i-- > 0; slots += scope.slot_count) {
        scope = scope_read(cursor->code, scope.caller);
        cursor_read_slots(cursor, scope, slots);
        frames[i] = (ResumeFrame){scope.method, scope.bci, scope.slot_count, slots};
    }
    return slots;
}

static void note_deoptimization(Thread *t, const CompiledCursor *cursor, Guess guess, const ResumeFrame *innermost) {
    if (t->exception) guess = GUESS_NONE;
    log_deoptimization(cursor->code, innermost,
                       t->exception               ? "exception"
                       : cursor_is_marked(cursor) ? "marked"
                       : guess != GUESS_NONE      ? "wrong guess"
                                                  : "check");
    if (guess != GUESS_NONE || is_tiring(cursor)) code_note_wrong_guess(cursor->code, guess);
}

// Neither the result of the innermost frame's call nor the frames' classes are roots by now.
static void rebuild_keeping(Thread *t, const ResumeFrame *frames, Extent extent, Extent objects, Slot *slots,
                            Value *result) {
    HANDLE_SCOPE(t);
    const ResumeFrame *innermost = &frames[extent.frames - 1];
    bool is_ref = result && invoke_result_type(innermost->method, innermost->method->info->code + innermost->bci) ==
                                TYPE_REFERENCE;
    Handle kept = handle_new(t, is_ref ? result->ref : 0);
    handle_new(t, class_mirror(frames->method->holder));
    rebuild_objects(t, frames + extent.frames, objects.frames, slots, extent.slots + objects.slots);
    if (is_ref) result->ref = *kept;
}

static Value resume_interpreted(Thread *t, ExitFrame *exit, const CompiledCursor *cursor, const Safepoint *safepoint) {
    Extent extent = measure_scopes(cursor->code, safepoint->scope);
    Extent objects = measure_scopes(cursor->code, safepoint->objects);
    CHECK(extent.frames > 0);
    ResumeFrame frames[extent.frames + objects.frames];
    Slot slots[extent.slots + objects.slots + 1];
    Slot *rest = read_scopes(cursor, safepoint->scope, frames, extent.frames, slots);
    read_scopes(cursor, safepoint->objects, frames + extent.frames, objects.frames, rest);
    ResumeMode mode = t->exception ? RESUME_THROW : safepoint->mode;
    Value result = mode == RESUME_AFTER_CALL ? cursor_read_wide(cursor, safepoint->result) : NO_VALUE;
    note_deoptimization(t, cursor, safepoint->guess, &frames[extent.frames - 1]);
    drop_frame(exit);
    if (objects.frames) rebuild_keeping(t, frames, extent, objects, slots, mode == RESUME_AFTER_CALL ? &result : NULL);
    return interpreter_resume(t, frames, extent.frames, mode, result);
}

Value exit_deoptimize(Thread *t, ExitFrame *exit) {
    CompiledCursor cursor;
    CHECK(cursor_first(&cursor, exit));
    Safepoint safepoint = cursor_safepoint(&cursor);
    if (t->exception && safepoint.on_throw == THROW_DROPS_FRAME) {
        drop_frame(exit);
        return NO_VALUE;
    }
    BasicType result_type = cursor.code->method->return_type;
    return value_for_register(resume_interpreted(t, exit, &cursor, &safepoint), result_type);
}

void exit_unwind(UNUSED Thread *t, ExitFrame *exit) {
    CompiledCursor cursor;
    exit->stack_pointer = (uintptr_t)(exit + 1);
    for (; cursor_first(&cursor, exit); drop_frame(exit)) {
        Safepoint safepoint = cursor_safepoint(&cursor);
        if (safepoint.on_throw == THROW_DROPS_FRAME) continue;
        // Deoptimization waits until the stack has been cut back, because the exception may be that it is full.
        if (safepoint.on_throw == THROW_DEOPTIMIZES) cursor_mark_for_deoptimization(&cursor);
        if (!cursor_is_marked(&cursor)) exit->return_address = (uintptr_t)cursor.code->start + safepoint.landing_pad;
        exit->stack_pointer = (uintptr_t)cursor.frame_pointer - cursor.code->frame_size;
        return;
    }
}

void exit_stress(UNUSED Thread *t, ExitFrame *exit) {
    static _Thread_local uint32_t calls;
    CompiledCursor cursor;
    if (++calls % options.stress_deopt || !cursor_first(&cursor, exit)) return;
    if (cursor_safepoint(&cursor).mode != RESUME_THROW) cursor_mark_for_deoptimization(&cursor);
}
