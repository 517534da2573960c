// The functions of runtime_calls.def, by number. Shared code holds no address of the executable, only these numbers.
#pragma once

#include "classfile/descriptor.h"

typedef enum RuntimeCall {
#define RUNTIME_CALL(name, ...) RUNTIME_##name,
#include "compiler/runtime_calls.def"
#undef RUNTIME_CALL
    RUNTIME_CALL_COUNT
} RuntimeCall;

typedef enum __attribute__((packed)) RuntimeCallKind {
    CALL_LEAF,      // A plain C call: never collects, throws or looks at frames.
    CALL_THREAD,    // The same, with the Thread as an extra first argument.
    CALL_COLLECTS,  // Takes the Thread first; a safepoint. It throws by leaving an exception pending.
} RuntimeCallKind;

// RUNTIME_NEW marks the card of what it makes, and RUNTIME_NEW_ARRAY those of an array up to this length.
enum { LONGEST_PREMARKED_ARRAY = 64 };

typedef struct RuntimeCallInfo {
    char name[24];
    char parameters[8];
    RuntimeCallKind kind;
    BasicType result;
} RuntimeCallInfo;

extern const RuntimeCallInfo runtime_call_info[RUNTIME_CALL_COUNT];

// Writes each function's address to `table`, by number.
void runtime_calls_fill(uintptr_t *table);
