// The instruction set, from the rows of opcodes.def.
#pragma once

#include "base/common.h"

typedef enum Opcode {
#define OPCODE(name, code, ...) OP_##name = (code),
#include "classfile/opcodes.def"
#undef OPCODE
} Opcode;

enum {
    OPF_THROWS = 1 << 0,
    OPF_BRANCH = 1 << 1,  // Has one target, as an offset after the opcode.
    OPF_SWITCH = 1 << 2,
    OPF_ENDS_BLOCK = 1 << 3,  // Never goes on to the next instruction.
    OPF_RETURN = 1 << 4,
    OPF_LOAD = 1 << 5,   // Reads a local variable.
    OPF_STORE = 1 << 6,  // Writes one.
    OPF_INVOKE = 1 << 7,
    OPF_SPECIAL = 1 << 8,  // `pops` and `pushes` do not tell its whole effect on the stack.
};

typedef struct OpcodeInfo {
    const char *name;  // NULL for a code that is no instruction.
    uint8_t length;
    char pops[4], pushes[2];  // BasicType letters, deepest first.
    uint16_t flags;
} OpcodeInfo;

extern const OpcodeInfo opcode_info[256];
