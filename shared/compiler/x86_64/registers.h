// The registers of x86-64, and what compiled code uses them for.
#pragma once

#include "base/common.h"

// clang-format off
typedef enum Register {
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    XMM0, XMM15 = XMM0 + 15,
    REGISTER_COUNT,
    NO_REGISTER = REGISTER_COUNT,

    THREAD_REGISTER = R15,
    HEAP_REGISTER = R12,    // HEAP_BASE.
    METHOD_REGISTER = RBX,  // The callee, on entry to a method.

    // These hold nothing between two nodes. A slow path takes its first argument in SCRATCH, and its second in R10.
    SCRATCH = R11,
    FLOAT_SCRATCH = XMM15,
} Register;
// clang-format on

typedef uint32_t RegisterSet;
#define REGISTER_BIT(r) ((RegisterSet)1 << (r))

#define INTEGER_REGISTERS                                                                                              \
    (0xffffU & ~(1U << RSP | 1U << RBP | 1U << THREAD_REGISTER | 1U << HEAP_REGISTER | 1U << SCRATCH))
#define FLOAT_REGISTERS (0xffff0000U & ~(1U << FLOAT_SCRATCH))
#define KEPT_BY_C_REGISTERS (1U << RBX | 1U << R13 | 1U << R14)

static inline bool register_is_float(Register r) { return r >= XMM0; }

// Java's arguments start one register later than C's, so that a stub can put the Thread before them without moving any.
// Those that are left over take 8 bytes each on the stack, and the caller pops them.
enum { INTEGER_ARGUMENTS = 6, FLOAT_ARGUMENTS = 8, FIRST_STACK_ARGUMENT_OFFSET = 16 };
static const uint8_t java_argument_registers[INTEGER_ARGUMENTS] = {RSI, RDX, RCX, R8, R9, RDI};
static const uint8_t c_argument_registers[INTEGER_ARGUMENTS] = {RDI, RSI, RDX, RCX, R8, R9};

// How many arguments of each sort have been given a place.
typedef struct ArgumentCursor {
    uint32_t integers, floats, stack;
} ArgumentCursor;

// The register of the next Java argument; NO_REGISTER if it takes place `stack` - 1 on the stack.
static inline Register argument_next(ArgumentCursor *cursor, bool is_float) {
    if (is_float && cursor->floats < FLOAT_ARGUMENTS) return (Register)(XMM0 + cursor->floats++);
    if (!is_float && cursor->integers < INTEGER_ARGUMENTS) return (Register)java_argument_registers[cursor->integers++];
    cursor->stack++;
    return NO_REGISTER;
}

static inline Register result_register(bool is_float) { return is_float ? XMM0 : RAX; }

// The bits of compiler_cpu_features. Everything up to x86-64-v2 is taken for granted.
enum { CPU_BMI = 1 << 0, CPU_LZCNT = 1 << 1, CPU_FMA = 1 << 2, CPU_AVX2 = 1 << 3 };

static inline bool machine_has_multiply_add(uint64_t cpu_features) { return cpu_features & CPU_FMA; }
