// A thread's Java frames, in every tier, and the one walker over them.
//
// All frames lie on the native stack. C code that has a Java frame, and each stub through which compiled code calls C,
// pushes a FrameRecord on the thread's list. Compiled frames themselves push nothing: from an exit record they are
// found by their frame pointers, up to the stub through which C called compiled code.
#pragma once

#include "runtime/thread.h"

typedef enum FrameKind { FRAME_INTERPRETED, FRAME_NATIVE, FRAME_COMPILED_EXIT } FrameKind;

struct FrameRecord {
    FrameRecord *older;
    FrameKind kind;
};

// The frame of an interpreted or native method.
typedef struct MethodFrame {
    FrameRecord record;
    Method *method;
    const uint8_t *pc;  // The instruction under way; NULL in a native frame.

    // Interpreted: max_locals variables, a slot for the object that a synchronized method has locked, then the
    // operands. Native: the arguments. The collector visits the references in [slots, top).
    Slot *slots, *top;
} MethodFrame;

static inline uint32_t frame_lock_slot(const Method *method) { return method->info->max_locals; }
static inline uint32_t frame_first_operand(const Method *method) { return method->info->max_locals + 1U; }

static inline void frame_push(Thread *t, FrameRecord *record, FrameKind kind) {
    *record = (FrameRecord){t->top_frame, kind};
    t->top_frame = record;
}

static inline void frame_pop(Thread *t, const FrameRecord *record) { t->top_frame = record->older; }

// A place in the run of compiled frames behind one exit record. See runtime/compiled_frame.h.
typedef struct CompiledCursor {
    const Code *code;
    uintptr_t *frame_pointer;
    uintptr_t *return_address;  // Where the address at which this frame goes on is kept.
    uint64_t *registers;        // What the exit saved, for the youngest frame of the run; else NULL.
    uint32_t scope;             // Which of the methods inlined at this point.
} CompiledCursor;

// Yields one Java method activation at a time, youngest first, inlined ones included:
//   for (FrameWalker walker = frames_of(t); frames_next(&walker);) use(walker.method, walker.bci);
// It holds no Ref, so a walk of the thread's own frames may go on after a collection.
typedef struct FrameWalker {
    Method *method;
    int32_t bci;  // -1 in a native method.
    FrameRecord *next_record;
    CompiledCursor compiled;   // `code` is NULL outside compiled frames.
    const MethodFrame *frame;  // Meaningful outside compiled frames.
} FrameWalker;

// `t` is the calling thread, or is stopped at a safepoint.
static inline FrameWalker frames_of(const Thread *t) { return (FrameWalker){.next_record = t->top_frame}; }
MUST_CHECK bool frames_next(FrameWalker *walker);

// The reference in a variable of the walker's method, which is not native and still has a use for it.
Ref frame_local(const FrameWalker *walker, uint32_t index);

// Visits every reference in the frames of `t`, each place once.
void frames_visit_refs(Thread *t, RefVisitor visit, void *context);
