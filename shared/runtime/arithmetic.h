// Java's arithmetic where it is not C's (JVMS 2.8, 6.5), for the interpreter and for constant folding.
#pragma once

#include "base/common.h"

// A float converts to a double exactly, so these serve both.
static inline int32_t double_to_int(double value) {
    if (__builtin_isnan(value)) return 0;
    return value >= 0x1p31 ? INT32_MAX : value <= -0x1p31 ? INT32_MIN : (int32_t)value;
}

static inline int64_t double_to_long(double value) {
    if (__builtin_isnan(value)) return 0;
    return value >= 0x1p63 ? INT64_MAX : value <= -0x1p63 ? INT64_MIN : (int64_t)value;
}

static inline int32_t double_compare(double a, double b, int32_t if_unordered) {
    return a < b ? -1 : a > b ? 1 : a == b ? 0 : if_unordered;
}

// `b` is not 0. Cut to 32 bits, the results are those for ints too.
static inline int64_t long_divide(int64_t a, int64_t b) { return b == -1 ? (int64_t)(0 - (uint64_t)a) : a / b; }
static inline int64_t long_remainder(int64_t a, int64_t b) { return b == -1 ? 0 : a % b; }
