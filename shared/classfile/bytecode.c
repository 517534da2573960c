#include "classfile/bytecode.h"

uint32_t bytecode_length(const uint8_t *code, uint32_t bci) {
    uint32_t length = opcode_info[code[bci]].length;
    if (length) return length;
    if (code[bci] == OP_wide) return code[bci + 1] == OP_iinc ? 6 : 4;
    Switch cases = bytecode_switch(code, bci);
    return (uint32_t)(cases.cases - (code + bci)) + cases.count * (cases.is_table ? 4 : 8);
}

uint32_t bytecode_local(const uint8_t *at) {
    if (*at == OP_wide) return read_u16(at + 2);
    if (opcode_info[*at].length > 1) return at[1];
    return (uint32_t)(*at - (*at >= OP_istore_0 ? OP_istore_0 : OP_iload_0)) % 4;
}
