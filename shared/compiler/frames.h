// Compiled frames one by one, whatever is inlined in them.
#pragma once

#include "compiler/safepoint_map.h"

// Puts `cursor` on the youngest frame behind `exit`, or on the caller of the frame that it is on. Each returns false,
// with `code` NULL, where the run of compiled frames ends.
MUST_CHECK bool cursor_first(CompiledCursor *cursor, ExitFrame *exit);
MUST_CHECK bool cursor_next(CompiledCursor *cursor);

// Where the frame has stopped.
Safepoint cursor_safepoint(const CompiledCursor *cursor);

// What the frame has at `location`; and the variables and operands of one of its scopes.
Value cursor_read_wide(const CompiledCursor *cursor, Location location);
void cursor_read_slots(const CompiledCursor *cursor, Scope scope, Slot *slots);

// Makes the frame deoptimize when it is next returned to. Its thread is the caller's, or is stopped.
void cursor_mark_for_deoptimization(const CompiledCursor *cursor);
bool cursor_is_marked(const CompiledCursor *cursor);
