// Putting code to use, and taking it out of use again.
#pragma once

#include "compiler/guess.h"
#include "method_area/code.h"
#include "runtime/thread.h"

// Makes `code` its method's, or the way into the loop at its entry_bci. Returns false instead if one of the methods
// that it assumes final has been overridden meanwhile. The calling thread is running; never collects.
MUST_CHECK bool code_install(const Code *code, Method *const *assumed_final, uint32_t count);

// See Method.reserve.
void code_move_to_reserve(Method *method);

// The installed code for the loop of `method` at `bci`, or NULL. It is good until the next safepoint.
const Code *code_for_loop(const Method *method, int32_t bci);

// Stops new calls from entering `code`, and counts that against its method. Frames that are in it may stay.
// Never collects.
void code_note_wrong_guess(const Code *code, Guess guess);
