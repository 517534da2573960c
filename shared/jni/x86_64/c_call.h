// Calling a C function whose signature is known only at run time, by the System V convention.
#pragma once

#include "runtime/value.h"

enum { C_INTEGER_REGISTERS = 6, C_FLOAT_REGISTERS = 8 };

// c_call.S knows this layout.
typedef struct CArguments {
    uint64_t integers[C_INTEGER_REGISTERS];
    uint64_t floats[C_FLOAT_REGISTERS];
    uint64_t *stack;  // The caller's room for those that find no register.
    uint32_t stack_count, integer_count, float_count;
} CArguments;

// What the function left in each of the two result registers.
typedef struct CResult {
    int64_t integer;
    double floating;
} CResult;

static inline void c_arguments_start(CArguments *arguments, uint64_t *stack) {
    arguments->stack = stack;
    arguments->stack_count = arguments->integer_count = arguments->float_count = 0;
}

// A pointer, or an integer that is extended to 32 bits at least.
static inline void c_arguments_add_integer(CArguments *arguments, uint64_t bits) {
    if (arguments->integer_count < C_INTEGER_REGISTERS) {
        arguments->integers[arguments->integer_count++] = bits;
    } else {
        arguments->stack[arguments->stack_count++] = bits;
    }
}

// A double, or a float in the low half.
static inline void c_arguments_add_float(CArguments *arguments, uint64_t bits) {
    if (arguments->float_count < C_FLOAT_REGISTERS) {
        arguments->floats[arguments->float_count++] = bits;
    } else {
        arguments->stack[arguments->stack_count++] = bits;
    }
}

CResult c_call(void *function, const CArguments *arguments);
