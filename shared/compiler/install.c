#include "compiler/install.h"

#include "base/lock.h"
#include "base/options.h"
#include "compiler/compiler.h"
#include "compiler/frames.h"
#include "compiler/log.h"
#include "interpreter/interpreter.h"
#include "method_area/stubs.h"
#include "runtime/upcalls.h"

// Guards Method.code, .entry and .dependents, and the two below.
static Lock lock = LOCK_INITIALIZER;
static VECTOR(const Code *) loop_entries;
static Arena arena;

static VECTOR(Method *) surprises;  // Changed only at a safepoint.

// Linking sets `overridden` and then looks for dependents; this does the reverse, so one of the two sees the other.
static bool add_dependency(const Code *code, Method *method) {
    CodeDependent *dependent = code_allocate_data(sizeof(CodeDependent));
    *dependent = (CodeDependent){code, method->dependents};
    __atomic_store_n(&method->dependents, dependent, __ATOMIC_SEQ_CST);
    return !__atomic_load_n(&method->overridden, __ATOMIC_SEQ_CST);
}

static void set_code(Method *method, const Code *code) {
    STORE_RELEASE(&method->entry, code ? code->start : STUB_INTERPRET);
    STORE_RELEASE(&method->code, code);
}

void code_move_to_reserve(Method *method) {
    LOCK_SCOPE(&lock);
    if (!method->code || (!options.building_layer && !address_is_layered(method->code))) return;
    method->reserve = method->code;
    set_code(method, NULL);
}

void code_use_reserve(Method *method) {
    if (!LOAD_ACQUIRE(&method->reserve)) return;
    LOCK_SCOPE(&lock);
    if (method->code || !method->reserve) return;
    set_code(method, method->reserve);
    method->reserve = NULL;
}

bool code_install(const Code *code, Method *const *assumed_final, uint32_t count) {
    LOCK_SCOPE(&lock);
    for (uint32_t i = 0; i < count; i++) {
        if (!add_dependency(code, assumed_final[i])) return false;
    }
    if (code->entry_bci == CODE_METHOD_ENTRY) {
        set_code(code->method, code);
    } else {
        VECTOR_PUSH(&arena, &loop_entries, code);
    }
    return true;
}

const Code *code_for_loop(const Method *method, int32_t bci) {
    LOCK_SCOPE(&lock);
    VECTOR_EACH (entry, &loop_entries) {
        if ((*entry)->method == method && (*entry)->entry_bci == bci) return *entry;
    }
    return NULL;
}

static bool remove_loop_entry(const Code *code) {
    VECTOR_EACH (entry, &loop_entries) {
        if (*entry != code) continue;
        *entry = loop_entries.items[--loop_entries.count];
        return true;
    }
    return false;
}

void compiler_forget_dead_loaders(void) {
    LOCK_SCOPE(&lock);
    for (uint32_t i = loop_entries.count; i-- > 0;) {
        if (loop_entries.items[i]->method->holder->loader->is_dead) remove_loop_entry(loop_entries.items[i]);
    }
}

// Returns whether the code was still in use.
static bool retire(const Code *code) {
    Method *method = code->method;
    LOCK_SCOPE(&lock);
    if (method->reserve == code) method->reserve = NULL;
    if (method->code == code) {
        set_code(method, NULL);
    } else if (code->entry_bci == CODE_METHOD_ENTRY || !remove_loop_entry(code)) {
        return false;
    }
    log_invalidated(code);
    return true;
}

void code_note_wrong_guess(const Code *code, Guess guess) {
    if (retire(code)) method_guessed_wrong(code->method, guess);
}

// Inside a safepoint operation.
static void mark_frames(bool (*is_stale)(const Code *code, const void *context), const void *context) {
    for (Thread *thread = threads_first(); thread; thread = thread->next) {
        for (FrameRecord *record = thread->top_frame; record; record = record->older) {
            if (record->kind != FRAME_COMPILED_EXIT) continue;
            CompiledCursor cursor;
            for (bool found = cursor_first(&cursor, (ExitFrame *)record); found; found = cursor_next(&cursor)) {
                if (is_stale(cursor.code, context)) cursor_mark_for_deoptimization(&cursor);
            }
        }
    }
}

static bool is_among(const Code *code, const void *dependents) {
    for (const CodeDependent *dependent = dependents; dependent; dependent = dependent->next) {
        if (dependent->code == code) return true;
    }
    return false;
}

static bool has_shared_dependent(const Method *method) {
    const CodeDependent *dependent = method->dependents;
    while (dependent && !address_is_layered(dependent)) dependent = dependent->next;
    return dependent != NULL;
}

static void invalidate_dependents(UNUSED Thread *t, void *context) {
    Method *method = context;
    if (has_shared_dependent(method)) VECTOR_PUSH(&arena, &surprises, method);
    for (const CodeDependent *dependent = method->dependents; dependent; dependent = dependent->next)
        retire(dependent->code);
    mark_frames(is_among, method->dependents);
    STORE_RELEASE(&method->dependents, NULL);
}

void compiler_method_overridden(Thread *t, Method *method) { safepoint_run(t, invalidate_dependents, method); }

void compiler_visit_overridden(void (*visit)(Method *method, void *context), void *context) {
    VECTOR_EACH (method, &surprises) visit(*method, context);
}

typedef struct CodeFilter {
    bool (*is_stale)(const Code *code);
} CodeFilter;

static bool is_filtered(const Code *code, const void *filter) { return ((const CodeFilter *)filter)->is_stale(code); }

static void retire_if_stale(const Code *code, void *filter) {
    if (is_filtered(code, filter)) retire(code);
}

static void invalidate_filtered(UNUSED Thread *t, void *filter) {
    code_visit_all(retire_if_stale, filter);
    mark_frames(is_filtered, filter);
}

void compiler_invalidate(Thread *t, bool (*is_stale)(const Code *code)) {
    safepoint_run(t, invalidate_filtered, &(CodeFilter){is_stale});
}

static bool holds_mispredicted_code(const Code *code) {
    if (!address_is_layered(code)) return false;
    for (const Narrow *method = code->inlined; *method; method++) {
        if (((const Method *)widen(*method))->holder->mispredicted) return true;
    }
    return false;
}

void compiler_drop_mispredicted(Thread *t) { compiler_invalidate(t, holds_mispredicted_code); }
