// Which instruction pushed each operand of a method. It serves messages, so it may give up, and never loops for long.
#pragma once

#include "method_area/class.h"

typedef struct OperandOrigins OperandOrigins;

enum { ORIGIN_UNKNOWN = UINT16_MAX };

// Follows `method` at least as far as `bci`. The result is in `arena`. Never collects.
const OperandOrigins *operand_origins_find(Arena *arena, const Method *method, uint32_t bci);

// The bci of the instruction that pushed the slot `depth` below the top of the stack before `bci` runs, or
// ORIGIN_UNKNOWN if several may have.
uint32_t operand_origin(const OperandOrigins *origins, uint32_t bci, uint32_t depth);

// Whether the first path found to `bci` stores in variable `local`.
bool local_was_assigned(const OperandOrigins *origins, uint32_t bci, uint32_t local);
