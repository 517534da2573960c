// The two ways in which compiled frames end without returning. The stubs call these, and go on where `exit` then says.
#pragma once

#include "compiler/target.h"

// Replaces the youngest frame behind `exit` by interpreted ones and runs those to their end, on top of the dead frame.
// Returns their result, or with their exception pending. An exception that is pending at first is thrown in them.
// May collect.
Value exit_deoptimize(Thread *t, ExitFrame *exit);

// Drops frames, up to one that can do something about the pending exception or up to the C code that called them all.
// Never collects.
void exit_unwind(Thread *t, ExitFrame *exit);

// For -XX:StressDeopt, after a call to the runtime: now and then marks the caller for deoptimization.
void exit_stress(Thread *t, ExitFrame *exit);
