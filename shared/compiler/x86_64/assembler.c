// Encoding instructions.
#include "compiler/x86_64/assembler.h"

#include <string.h>

enum { LONGEST_INSTRUCTION = 16, ESCAPE_SHIFT = 8, PREFIX_SHIFT = 10 };
enum { VEX_L = 4 };
enum { REX = 0x40, REX_W = 8, REX_R = 4, REX_X = 2, REX_B = 1 };
enum { MOD_NO_DISPLACEMENT = 0x00, MOD_8 = 0x40, MOD_32 = 0x80, MOD_REGISTER = 0xc0, WITH_SIB = 4, NO_BASE = 5 };

// Where the next instruction goes. `finish` says how far it got.
static inline uint8_t *start(Assembler *a) {
    ASSERT(a->is_open);
    while (UNLIKELY(a->bytes.count + LONGEST_INSTRUCTION > a->bytes.capacity))
        a->bytes.items = vector_grow(a->arena, a->bytes.items, &a->bytes.capacity, 1);
    return a->bytes.items + a->bytes.count;
}

static inline void finish(Assembler *a, const uint8_t *end) { a->bytes.count = (uint32_t)(end - a->bytes.items); }

static inline void note_written(Assembler *a, uint32_t r) {
    if (r == SCRATCH) a->scratch_holds = NULL;
}

static inline bool is_extended(uint32_t r) { return r & 8; }

static inline uint8_t rex_bits(Instruction instruction, uint32_t reg, Operand operand) {
    return (instruction & X86_WIDE ? REX_W : 0) | (is_extended(reg) ? REX_R : 0) |
           (is_extended(operand.index) ? REX_X : 0) | (is_extended(operand.base) ? REX_B : 0);
}

static uint8_t *put_operand(uint8_t *p, uint32_t reg, Operand operand) {
    uint8_t reg_bits = (uint8_t)((reg & 7) << 3), base = operand.base & 7;
    if (!operand.is_memory) {
        *p++ = MOD_REGISTER | reg_bits | base;
        return p;
    }
    bool has_base = operand.base != NO_REGISTER, has_index = operand.index != NO_REGISTER;
    uint8_t mod = !has_base || (!operand.displacement && base != NO_BASE) ? MOD_NO_DISPLACEMENT
                  : fits_8(operand.displacement)                          ? MOD_8
                                                                          : MOD_32;
    if (has_index || !has_base || base == WITH_SIB) {
        *p++ = mod | reg_bits | WITH_SIB;
        *p++ = (uint8_t)(operand.scale << 6 | (has_index ? operand.index & 7 : RSP) << 3 | (has_base ? base : NO_BASE));
    } else {
        *p++ = mod | reg_bits | base;
    }
    memcpy(p, &operand.displacement, sizeof(int32_t));
    return p + (mod == MOD_8 ? 1 : mod == MOD_32 || !has_base ? sizeof(int32_t) : 0);
}

static uint8_t *put_opcode(uint8_t *p, Instruction instruction, uint8_t rex) {
    static const uint8_t prefixes[] = {0, 0x66, 0xf3, 0xf2}, second_escapes[] = {0, 0, 0x38, 0x3a};
    uint32_t prefix = instruction >> PREFIX_SHIFT & 3, escape = instruction >> ESCAPE_SHIFT & 3;
    if (instruction & X86_LOCK) *p++ = 0xf0;
    if (prefix) *p++ = prefixes[prefix];
    if (rex) *p++ = REX | rex;
    if (escape) *p++ = 0x0f;
    if (second_escapes[escape]) *p++ = second_escapes[escape];
    *p++ = (uint8_t)instruction;
    return p;
}

void asm_op(Assembler *a, Instruction instruction, uint32_t reg, Operand operand) {
    uint8_t rex = rex_bits(instruction, reg, operand);
    note_written(a, reg);
    if (!operand.is_memory) note_written(a, operand.base);
    if (instruction == X86_INDIRECT) note_written(a, SCRATCH);
    // Without a REX prefix, the numbers of sil and dil would mean dh and bh.
    if (instruction & X86_BYTE && (operand.is_memory ? instruction == X86_MOV_BYTE_TO ? reg : 0 : operand.base) >= RSP)
        rex |= REX;
    finish(a, put_operand(put_opcode(start(a), instruction, rex), reg, operand));
}

void asm_plain(Assembler *a, Instruction instruction) {
    finish(a, put_opcode(start(a), instruction, instruction & X86_WIDE ? REX_W : 0));
}

static void put_with_register(Assembler *a, Instruction instruction, Register reg) {
    note_written(a, reg);
    finish(a, put_opcode(start(a), instruction + (reg & 7), rex_bits(instruction, 0, in_register(reg))));
}

void asm_immediate(Assembler *a, int64_t value, uint32_t size) {
    uint8_t *p = start(a);
    memcpy(p, &value, sizeof(value));
    finish(a, p + size);
}

void asm_vex(Assembler *a, Instruction instruction, Register reg, Operand operand, Register third) {
    uint8_t *p = start(a), rex = rex_bits(instruction, reg, operand);
    note_written(a, reg);
    *p++ = 0xc4;
    *p++ = (uint8_t)((~rex & 7) << 5 | (instruction >> ESCAPE_SHIFT & 3));
    *p++ = (uint8_t)((rex & REX_W) << 4 | (~third & 15) << 3 | (instruction & X86_256 ? VEX_L : 0) |
                     (instruction >> PREFIX_SHIFT & 3));
    *p++ = (uint8_t)instruction;
    finish(a, put_operand(p, reg, operand));
}

void asm_alu(Assembler *a, Extension operation, Instruction width, Register reg, Operand operand) {
    asm_op(a, alu_instruction(operation) | width, reg, operand);
}

void asm_alu_immediate(Assembler *a, Extension operation, Instruction width, Operand operand, int32_t value) {
    asm_op(a, (fits_8(value) ? X86_ALU_IMMEDIATE_8 : X86_ALU_IMMEDIATE) | width, operation, operand);
    asm_immediate(a, value, fits_8(value) ? 1 : 4);
}

void asm_shift(Assembler *a, Extension operation, Instruction width, Register reg, uint32_t count) {
    asm_op(a, (count == 1 ? 0xd1 : 0xc1) | width, operation, in_register(reg));
    if (count != 1) asm_immediate(a, count, 1);
}

void asm_byte_swap(Assembler *a, Instruction width, Register reg) { put_with_register(a, X86_0F | 0xc8 | width, reg); }

void asm_store_immediate(Assembler *a, Instruction width, Operand operand, int32_t value) {
    asm_op(a, X86_MOV_IMMEDIATE | width, 0, operand);
    asm_immediate(a, value, 4);
}

void asm_load_immediate(Assembler *a, Register reg, int64_t value) {
    if (value == 0) {
        asm_alu(a, ALU_XOR, 0, reg, in_register(reg));
    } else if (value < 0 && fits_32(value)) {
        asm_store_immediate(a, X86_WIDE, in_register(reg), (int32_t)value);
    } else {
        bool is_wide = value != (uint32_t)value;
        put_with_register(a, 0xb8 | (is_wide ? X86_WIDE : 0), reg);
        asm_immediate(a, value, is_wide ? 8 : 4);
    }
}

static void fix_up_last_word(Assembler *a, Label label, uintptr_t address) {
    CodePosition word = asm_position(a);
    word.byte -= 4;
    VECTOR_PUSH(a->arena, &a->fixups, (Fixup){word, label, (uint32_t)address});
}

static void put_relative(Assembler *a, Instruction instruction, uintptr_t address) {
    note_written(a, SCRATCH);
    asm_plain(a, instruction);
    asm_immediate(a, 0, 4);
    fix_up_last_word(a, NO_LABEL, address);
}

void asm_call(Assembler *a, uintptr_t address) { put_relative(a, 0xe8, address); }

void asm_leave_if(Assembler *a, ConditionCode condition, uintptr_t address) {
    put_relative(a, X86_0F | 0x80 | condition, address);
}

void asm_refer_to(Assembler *a, Label label) { fix_up_last_word(a, label, 0); }
