// The frame walker's view of compiled frames. Everything else uses runtime/frame.h.
#pragma once

#include "runtime/backtrace.h"

// Puts the walker on the innermost method of the youngest compiled frame behind `exit`, a FRAME_COMPILED_EXIT record,
// setting `method`, `bci` and `compiled`. Returns false, with `compiled.code` NULL, if there is no such frame.
MUST_CHECK bool compiled_frames_first(FrameWalker *walker, FrameRecord *exit);

// Moves to the method that the current one is inlined in, or to the calling compiled frame. False, likewise, at the
// end.
MUST_CHECK bool compiled_frames_next(FrameWalker *walker);

// Writes what compiled_frames_next has yet to yield, as trace_capture does, up to `room` frames; returns how many.
// Leaves the walker at the end of these compiled frames.
uint32_t compiled_frames_capture_rest(FrameWalker *walker, TraceFrame *frames, uint32_t room);

// The reference in a variable of the walker's method; null if the method has no more use for it.
Ref compiled_frame_local(const FrameWalker *walker, uint32_t index);

void compiled_frames_visit_refs(FrameRecord *exit, RefVisitor visit, void *context);
