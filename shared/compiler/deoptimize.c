#include "compiler/deoptimize.h"

#include "base/options.h"
#include "compiler/frames.h"
#include "compiler/graph.h"
#include "compiler/install.h"
#include "compiler/log.h"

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

static Value resume_interpreted(Thread *t, ExitFrame *exit, const CompiledCursor *cursor, const Safepoint *safepoint) {
    Extent extent = measure_scopes(cursor->code, safepoint->scope);
    CHECK(extent.frames > 0);
    ResumeFrame frames[extent.frames];
    Slot slots[extent.slots + 1], *next_slot = slots;
    Scope scope = {.caller = safepoint->scope};
    for (uint32_t i = extent.frames; i-- > 0; next_slot += scope.slot_count) {
        scope = scope_read(cursor->code, scope.caller);
        cursor_read_slots(cursor, scope, next_slot);
        frames[i] = (ResumeFrame){scope.method, scope.bci, scope.slot_count, next_slot};
    }
    ResumeMode mode = t->exception ? RESUME_THROW : safepoint->mode;
    Value result = mode == RESUME_AFTER_CALL ? cursor_read_wide(cursor, safepoint->result) : NO_VALUE;
    bool invalidates = safepoint->invalidates && !t->exception;
    log_deoptimization(cursor->code, &frames[extent.frames - 1],
                       t->exception               ? "exception"
                       : cursor_is_marked(cursor) ? "marked"
                       : invalidates              ? "wrong guess"
                                                  : "check");
    if (invalidates || is_tiring(cursor)) code_note_wrong_guess(cursor->code);
    drop_frame(exit);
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
