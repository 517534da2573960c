// The checks that kernels make of their arguments. An array may be null, and then has no span.
#pragma once

#include "heap/object.h"

static inline bool span_fits(int64_t limit, int32_t start, int32_t length) {
    return (start | length) >= 0 && (int64_t)start + length <= limit;
}

static inline bool has_span(Ref array, int32_t start, int32_t length) {
    return array && span_fits(array_length(array), start, length);
}

// Of a char[], or of a byte[] with two bytes for each.
static inline bool has_char_span(Ref array, int32_t start, int32_t length) {
    return array && span_fits(((int64_t)array_length(array) << object_class(array)->element_shift) / 2, start, length);
}
