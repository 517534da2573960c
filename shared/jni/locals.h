// JNI's local references. They are the thread's handles, grouped in frames so that deleted ones can be used again.
#pragma once

#include "jni/jni_support.h"

// The handles from `base` up. Thread.jni is the youngest frame.
typedef struct LocalFrame {
    struct LocalFrame *older;
    Ref *base;
    Ref *first_hole;      // No deleted reference lies below this one.
    uint32_t hole_count;  // Deleted references, which hold null, below the top.
    bool pushed;          // By PushLocalFrame, and so from malloc.
} LocalFrame;

static inline void local_frame_open(Thread *t, LocalFrame *frame) {
    *frame = (LocalFrame){.older = t->jni, .base = t->handle_top};
    t->jni = frame;
}

// Drops the frames that native code has pushed and not popped.
void local_frames_unwind(Thread *t);

static inline void local_frame_close(Thread *t, const LocalFrame *frame) {
    if (UNLIKELY(t->jni != frame)) local_frames_unwind(t);
    t->handle_top = frame->base;
    t->jni = frame->older;
}
