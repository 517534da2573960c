// An assembler for x86-64. Code is written in fragments, each a run of instructions with a label and up to two ways
// out. They can be written in any order; the jumps between them are made, as short as they can be, at the very end.
#pragma once

#include "base/vector.h"
#include "compiler/x86_64/registers.h"

typedef uint32_t Label;
enum { NO_LABEL = UINT32_MAX };

// Fragments lie zone by zone, and within a zone in the order in which they were placed.
typedef enum Zone { ZONE_HOT, ZONE_COLD, ZONE_SLOW_PATHS, ZONE_COUNT } Zone;

// clang-format off
typedef enum __attribute__((packed)) ConditionCode {
    CC_OVERFLOW, CC_NO_OVERFLOW, CC_BELOW, CC_ABOVE_EQUAL, CC_EQUAL, CC_NOT_EQUAL, CC_BELOW_EQUAL, CC_ABOVE,
    CC_SIGN, CC_NO_SIGN, CC_PARITY, CC_NO_PARITY, CC_LESS, CC_GREATER_EQUAL, CC_LESS_EQUAL, CC_GREATER,
} ConditionCode;
// clang-format on

typedef struct Fragment {
    uint32_t start, end;     // In Assembler.bytes.
    Label taken, otherwise;  // Where it goes if `condition` holds, and else; either may be NO_LABEL.
    uint32_t offset;         // In the finished code.
    Zone zone;
    ConditionCode condition;
    bool taken_is_far, otherwise_is_far;
    bool has_position;              // Something refers to a place in it, so it must not be copied.
    bool starts_loop;               // A hot one, which is worth some bytes: see asm_mark_loop.
    bool starts_round;              // Such a loop comes back to it.
    uint32_t copy_start, copy_end;  // Bytes of another fragment that follow its own.
} Fragment;

// A place in a fragment.
typedef struct CodePosition {
    Label fragment;
    uint32_t byte;
} CodePosition;

// Four bytes that hold the address of `label` or, without one, the distance to `address`.
typedef struct Fixup {
    CodePosition position;
    Label label;
    uint32_t address;
} Fixup;

// Zeroed but for `arena` at first.
typedef struct Assembler {
    Arena *arena;
    VECTOR(uint8_t) bytes;
    VECTOR(Fragment) fragments;
    VECTOR(Label) zones[ZONE_COUNT];
    VECTOR(Label) layout;
    VECTOR(Fixup) fixups;
    uint32_t alignment;         // What the start of the code needs, or 0.
    const void *scratch_holds;  // Whatever the user says, until SCRATCH may have changed; then NULL.
    Label current;
    bool is_open;  // Whether `current` is being written.
    Zone zone;     // Where a fragment goes that continues the current one.
} Assembler;

Label asm_label(Assembler *a);

// Gives `label` its place; starts to write it, with no other open; and both, going on from the open one, if any.
void asm_place(Assembler *a, Label label, Zone zone);
void asm_open(Assembler *a, Label label, Zone zone);
void asm_bind(Assembler *a, Label label, Zone zone);

// Each of these ends the open fragment. After asm_jump_if, a new one is open.
void asm_jump(Assembler *a, Label target);
void asm_branch(Assembler *a, ConditionCode condition, Label taken, Label otherwise);
void asm_jump_if(Assembler *a, ConditionCode condition, Label taken);
void asm_dead_end(Assembler *a);

static inline CodePosition asm_position(Assembler *a) {
    a->fragments.items[a->current].has_position = true;
    return (CodePosition){a->current, a->bytes.count};
}

// Has the loop that starts with the open fragment tested at its end, if the test is short, and kept within one
// cache line, if it fits.
enum { CACHE_LINE = 64 };
static inline void asm_mark_loop(Assembler *a) {
    a->fragments.items[a->current].starts_loop = true;
    a->alignment = CACHE_LINE;
}

// Settles every offset and returns the size of the code. The first fragment that was placed in ZONE_HOT is its entry.
uint32_t asm_lay_out(Assembler *a);
uint32_t asm_label_offset(const Assembler *a, Label label);
uint32_t asm_position_offset(const Assembler *a, CodePosition position);

// Writes the code to `start`, where it is to run.
void asm_copy_to(const Assembler *a, uint8_t *start);

// A register, or the memory at base + (index << scale) + displacement; `base` and `index` may be NO_REGISTER.
typedef struct Operand {
    bool is_memory;
    uint8_t base, index, scale;
    int32_t displacement;
} Operand;

static inline Operand in_register(Register r) { return (Operand){false, (uint8_t)r, NO_REGISTER, 0, 0}; }
static inline Operand at_indexed(Register base, Register index, uint32_t scale, int64_t displacement) {
    return (Operand){true, (uint8_t)base, (uint8_t)index, (uint8_t)scale, (int32_t)displacement};
}
static inline Operand at(Register base, int64_t displacement) { return at_indexed(base, NO_REGISTER, 0, displacement); }
static inline Operand at_address(uintptr_t address) { return at(NO_REGISTER, (int64_t)address); }
static inline bool fits_8(int64_t value) { return value == (int8_t)value; }
static inline bool fits_32(int64_t value) { return value == (int32_t)value; }

// The opcode byte, with what goes before it. Those that store end in _TO. Add X86_WIDE for 64 bits.
typedef uint32_t Instruction;
enum {
    X86_0F = 1 << 8,
    X86_0F38 = 2 << 8,
    X86_0F3A = 3 << 8,
    X86_66 = 1 << 10,
    X86_F3 = 2 << 10,  // On floating-point arithmetic: single precision.
    X86_F2 = 3 << 10,  // Double precision.
    X86_WIDE = 1 << 12,
    X86_BYTE = 1 << 13,  // Has 8-bit registers.
    X86_LOCK = 1 << 14,
    X86_256 = 1 << 15,  // For asm_vex: on whole ymm registers.

    X86_MOV = 0x8b,
    X86_MOV_TO = 0x89,
    X86_MOV_BYTE_TO = 0x88 | X86_BYTE,
    X86_MOV_IMMEDIATE = 0xc7,
    X86_MOV_BYTE_IMMEDIATE = 0xc6,
    X86_MOVZX_BYTE = X86_0F | 0xb6 | X86_BYTE,
    X86_MOVZX_WORD = X86_0F | 0xb7,
    X86_MOVSX_BYTE = X86_0F | 0xbe | X86_BYTE,
    X86_MOVSX_WORD = X86_0F | 0xbf,
    X86_MOVSXD = 0x63 | X86_WIDE,
    X86_LEA = 0x8d,
    X86_TEST = 0x85,
    X86_IMUL = X86_0F | 0xaf,
    X86_IMUL_IMMEDIATE = 0x69,
    X86_IMUL_IMMEDIATE_8 = 0x6b,
    X86_CMOV = X86_0F | 0x40,            // Plus a ConditionCode.
    X86_SET = X86_0F | 0x90 | X86_BYTE,  // Likewise.
    X86_XCHG = 0x87,
    X86_CMPXCHG = X86_0F | 0xb1 | X86_LOCK,
    X86_XADD = X86_0F | 0xc1 | X86_LOCK,
    X86_POPCNT = X86_F3 | X86_0F | 0xb8,
    X86_BSF = X86_0F | 0xbc,
    X86_BSR = X86_0F | 0xbd,
    X86_TZCNT = X86_F3 | X86_BSF,
    X86_LZCNT = X86_F3 | X86_BSR,
    X86_SHLX = X86_66 | X86_0F38 | 0xf7,
    X86_SARX = X86_F3 | X86_0F38 | 0xf7,
    X86_SHRX = X86_F2 | X86_0F38 | 0xf7,

    // Groups, in which the register's place holds one of the enum Extension.
    X86_ALU_BYTE_IMMEDIATE = 0x80,
    X86_ALU_IMMEDIATE = 0x81,
    X86_ALU_IMMEDIATE_8 = 0x83,
    X86_SHIFT_CL = 0xd3,
    X86_UNARY = 0xf7,
    X86_INDIRECT = 0xff,

    // These take X86_F3 or X86_F2; or for whole vectors nothing (floats) or X86_66 (doubles).
    X86_MOV_FLOAT = X86_0F | 0x10,
    X86_MOV_FLOAT_TO = X86_0F | 0x11,
    X86_INT_TO_FLOAT = X86_0F | 0x2a,
    X86_FLOAT_TO_INT = X86_0F | 0x2c,
    X86_FLOAT_SQRT = X86_0F | 0x51,
    X86_FLOAT_ADD = X86_0F | 0x58,
    X86_FLOAT_MUL = X86_0F | 0x59,
    X86_FLOAT_TO_FLOAT = X86_0F | 0x5a,
    X86_FLOAT_SUB = X86_0F | 0x5c,
    X86_FLOAT_DIV = X86_0F | 0x5e,

    X86_MOVAPS = X86_0F | 0x28,
    X86_XORPS = X86_0F | 0x57,
    X86_UCOMISS = X86_0F | 0x2e,
    X86_UCOMISD = X86_66 | X86_UCOMISS,
    X86_MOVD = X86_66 | X86_0F | 0x6e,
    X86_MOVD_TO = X86_66 | X86_0F | 0x7e,
    X86_PSHUFD = X86_66 | X86_0F | 0x70,
    X86_PADDD = X86_66 | X86_0F | 0xfe,
    X86_PADDQ = X86_66 | X86_0F | 0xd4,
    X86_PSUBD = X86_66 | X86_0F | 0xfa,
    X86_PSUBQ = X86_66 | X86_0F | 0xfb,
    X86_PMULLD = X86_66 | X86_0F38 | 0x40,
    X86_PCMPEQB = X86_66 | X86_0F | 0x74,
    X86_PMOVMSKB = X86_66 | X86_0F | 0xd7,
    X86_PAND = X86_66 | X86_0F | 0xdb,
    X86_POR = X86_66 | X86_0F | 0xeb,
    X86_PXOR = X86_66 | X86_0F | 0xef,
    X86_MULTIPLY_ADD = X86_66 | X86_0F38 | 0xb9,  // vfmadd231, for asm_vex. X86_WIDE makes it double.
    X86_INSERT_128 = X86_66 | X86_0F3A | 0x18,    // For asm_vex too.
    X86_ROUNDSD = X86_66 | X86_0F3A | 0x0b,

    // These have no operand.
    X86_CDQ = 0x99,
    X86_PUSH_RBP = 0x55,
    X86_LEAVE = 0xc9,
    X86_RET = 0xc3,
    X86_BREAKPOINT = 0xcc,
    X86_VZEROUPPER_BYTES = 0x77f8c5,  // All three, for asm_immediate.
};

// clang-format off
typedef enum Extension {
    ALU_ADD = 0, ALU_OR = 1, ALU_AND = 4, ALU_SUB = 5, ALU_XOR = 6, ALU_CMP = 7,
    SHIFT_ROL = 0, SHIFT_SHL = 4, SHIFT_SHR = 5, SHIFT_SAR = 7,
    UNARY_TEST = 0, UNARY_NOT = 2, UNARY_NEG = 3, UNARY_IMUL = 5, UNARY_IDIV = 7,
    INDIRECT_CALL = 2, INDIRECT_JUMP = 4,
} Extension;
// clang-format on

static inline Instruction alu_instruction(Extension operation) { return (Instruction)operation << 3 | 3; }

// `reg` is a Register or an Extension. An immediate follows by asm_immediate, of up to 8 bytes.
void asm_op(Assembler *a, Instruction instruction, uint32_t reg, Operand operand);
void asm_plain(Assembler *a, Instruction instruction);
void asm_immediate(Assembler *a, int64_t value, uint32_t size);

// An instruction of BMI2, FMA or AVX, with its third operand: XMM0 if it has none.
void asm_vex(Assembler *a, Instruction instruction, Register reg, Operand operand, Register third);

// In these, `width` is X86_WIDE or 0. The first operand is the destination.
void asm_alu(Assembler *a, Extension operation, Instruction width, Register reg, Operand operand);
void asm_alu_immediate(Assembler *a, Extension operation, Instruction width, Operand operand, int32_t value);
void asm_shift(Assembler *a, Extension operation, Instruction width, Register reg, uint32_t count);
void asm_byte_swap(Assembler *a, Instruction width, Register reg);
void asm_store_immediate(Assembler *a, Instruction width, Operand operand, int32_t value);

// Sets all 64 bits. Changes the flags, if `value` is 0.
void asm_load_immediate(Assembler *a, Register reg, int64_t value);

// To code outside, below 2 GiB.
void asm_call(Assembler *a, uintptr_t address);
void asm_leave_if(Assembler *a, ConditionCode condition, uintptr_t address);

// Makes the last four bytes the address of `label`.
void asm_refer_to(Assembler *a, Label label);
