#include "classfile/opcodes.h"

const OpcodeInfo opcode_info[256] = {
#define OPCODE(name, code, ...) [code] = {#name, __VA_ARGS__},
#include "classfile/opcodes.def"
#undef OPCODE
};
