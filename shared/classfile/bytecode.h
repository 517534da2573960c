// Decoding instructions in code that is known to be well formed.
#pragma once

#include "classfile/classfile.h"
#include "classfile/opcodes.h"

// The length of the instruction at `bci`, `wide` and switches included.
uint32_t bytecode_length(const uint8_t *code, uint32_t bci);

// The opcode of the instruction at `at`, or of the one that it widens.
static inline Opcode bytecode_opcode(const uint8_t *at) { return (Opcode)(*at == OP_wide ? at[1] : *at); }

// The variable that a load, store, iinc or ret names, in any of its forms.
uint32_t bytecode_local(const uint8_t *at);

// The target of the OPF_BRANCH instruction at `bci`.
static inline int32_t bytecode_branch_target(const uint8_t *code, uint32_t bci) {
    bool is_wide = code[bci] == OP_goto_w || code[bci] == OP_jsr_w;
    return (int32_t)bci + (is_wide ? (int32_t)read_u32(code + bci + 1) : (int16_t)read_u16(code + bci + 1));
}

// A tableswitch or lookupswitch. Its cases are in the order of their keys; offsets are from the instruction.
typedef struct Switch {
    const uint8_t *cases;
    bool is_table;
    int32_t low, default_offset;
    uint32_t count;
} Switch;

static inline Switch bytecode_switch(const uint8_t *code, uint32_t bci) {
    const uint8_t *at = code + align_up(bci + 1, 4);
    int32_t default_offset = (int32_t)read_u32(at);
    if (code[bci] == OP_lookupswitch) return (Switch){at + 8, false, 0, default_offset, read_u32(at + 4)};
    uint32_t low = read_u32(at + 4);
    return (Switch){at + 12, true, (int32_t)low, default_offset, read_u32(at + 8) - low + 1};
}

static inline int32_t switch_key(const Switch *s, size_t index) {
    return s->is_table ? s->low + (int32_t)index : (int32_t)read_u32(s->cases + 8 * index);
}

static inline int32_t switch_offset(const Switch *s, size_t index) {
    return (int32_t)read_u32(s->is_table ? s->cases + 4 * index : s->cases + 8 * index + 4);
}

// Runs the following statement with the bci of each instruction in [start, end).
#define BYTECODE_EACH(bci, code, start, end)                                                                           \
    for (uint32_t(bci) = (start); (bci) < (end); (bci) += bytecode_length(code, bci))
