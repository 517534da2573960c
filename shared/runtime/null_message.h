// The message of a NullPointerException that an instruction threw (JEP 358).
#pragma once

#include "method_area/class.h"

// What the instruction at `bci` could not do and, if that can be told, what was null; in `arena`. NULL if it is not
// one that throws by itself, as the call of the exception's constructor is not. Never collects.
const char *null_message(Arena *arena, const Method *method, uint32_t bci);
