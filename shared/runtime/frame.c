#include "runtime/frame.h"

#include "runtime/compiled_frame.h"

bool frames_next(FrameWalker *walker) {
    if (walker->compiled.code && compiled_frames_next(walker)) return true;
    while (walker->next_record) {
        FrameRecord *record = walker->next_record;
        walker->next_record = record->older;
        if (record->kind == FRAME_COMPILED_EXIT) {
            if (compiled_frames_first(walker, record)) return true;
            continue;
        }
        const MethodFrame *frame = (const MethodFrame *)record;
        walker->frame = frame;
        walker->method = frame->method;
        walker->bci = frame->pc ? (int32_t)(frame->pc - frame->method->info->code) : -1;
        return true;
    }
    return false;
}

Ref frame_local(const FrameWalker *walker, uint32_t index) {
    return walker->compiled.code ? compiled_frame_local(walker, index) : slot_ref(&walker->frame->slots[index]);
}

void frames_visit_refs(Thread *t, RefVisitor visit, void *context) {
    for (FrameRecord *record = t->top_frame; record; record = record->older) {
        if (record->kind == FRAME_COMPILED_EXIT) {
            compiled_frames_visit_refs(record, visit, context);
            continue;
        }
        const MethodFrame *frame = (const MethodFrame *)record;
        for (Slot *slot = frame->slots; slot < frame->top; slot++) {
            if (slot->is_ref && slot->bits) visit(&slot->bits, context);
        }
    }
}
