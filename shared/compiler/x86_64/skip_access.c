// Stepping over a memory access of compiled code that has faulted.
#include "method_area/code.h"
#include "runtime/upcalls.h"
#include <string.h>
#include <ucontext.h>

static bool is_one_of(uint8_t byte, const char *bytes) { return byte && strchr(bytes, byte); }

// The ModRM byte of a memory operand, and the SIB byte and displacement that it asks for.
static size_t operand_length(const uint8_t *modrm) {
    unsigned mode = *modrm >> 6;
    bool has_sib = (*modrm & 7) == 4;
    bool lacks_base = mode == 0 && (modrm[has_sib] & 7) == 5;
    return 1 + has_sib + (mode == 1 ? 1 : mode == 2 || lacks_base ? 4 : 0);
}

// For an opcode of one byte.
static size_t immediate_length(uint8_t opcode, uint8_t modrm, size_t full_size) {
    bool is_test = (modrm >> 3 & 7) == 0;
    if (is_one_of(opcode, "\x6b\x80\x83\xc0\xc1\xc6") || (opcode == 0xf6 && is_test)) return 1;
    return is_one_of(opcode, "\x69\x81\xc7") || (opcode == 0xf7 && is_test) ? full_size : 0;
}

static const uint8_t *instruction_after_access(const uint8_t *at) {
    enum { OPERAND_SIZE = 0x66, ESCAPE = 0x0f, LONG_VEX = 0xc4, SHORT_VEX = 0xc5, REX = 0x40 };
    size_t full_size = 4;
    for (; is_one_of(*at, "\x66\xf0\xf2\xf3") || (*at & 0xf0) == REX; at++) {
        if (*at == OPERAND_SIZE) full_size = 2;
    }
    size_t opcode_length = 1, immediate = 0;
    if (*at == LONG_VEX) {
        opcode_length = 4;
        immediate = (at[1] & 0x1f) == 3;
    } else if (*at == SHORT_VEX) {
        opcode_length = 3;
    } else if (*at == ESCAPE) {
        opcode_length = is_one_of(at[1], "\x38\x3a") ? 3 : 2;
        immediate = is_one_of(at[1], "\x3a\xba");
    } else {
        immediate = immediate_length(at[0], at[1], full_size);
    }
    return at + opcode_length + operand_length(at + opcode_length) + immediate;
}

bool compiler_skip_access(void *signal_context) {
    greg_t *pc = &((ucontext_t *)signal_context)->uc_mcontext.gregs[REG_RIP];
    if (!code_at((uintptr_t)*pc)) return false;
    *pc = (greg_t)instruction_after_access((const uint8_t *)*pc);
    return true;
}
