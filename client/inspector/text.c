#include "client/inspector/inspector.h"

#include <string.h>

enum { SURROGATE_LEAD = 0xed, HIGH_SURROGATE = 0xa0, LOW_SURROGATE = 0xb0, SURROGATE_BYTES = 3 };

static bool is_surrogate(const uint8_t *at, uint8_t half) {
    return at[0] == SURROGATE_LEAD && (at[1] & 0xf0) == half && at[2];
}

static uint32_t surrogate_bits(const uint8_t *at) { return (at[1] & 0xfU) << 6 | (at[2] & 0x3fU); }

static char *put_supplementary(char *out, uint32_t point) {
    *out++ = (char)(0xf0 | point >> 18);
    for (int shift = 12; shift >= 0; shift -= 6) *out++ = (char)(0x80 | (point >> shift & 0x3f));
    return out;
}

json_t *json_from_java(const char *text) {
    SCRATCH_ARENA(arena);
    char *start = arena_allocate(&arena, strlen(text) + 1), *out = start;
    for (const uint8_t *at = (const uint8_t *)text; *at;) {
        if (is_surrogate(at, HIGH_SURROGATE) && is_surrogate(at + SURROGATE_BYTES, LOW_SURROGATE)) {
            out = put_supplementary(out, 0x10000 + (surrogate_bits(at) << 10 | surrogate_bits(at + SURROGATE_BYTES)));
            at += (size_t)2 * SURROGATE_BYTES;
        } else if (is_surrogate(at, HIGH_SURROGATE) || is_surrogate(at, LOW_SURROGATE)) {
            out = stpcpy(out, "\ufffd");
            at += SURROGATE_BYTES;
        } else if (at[0] == 0xc0 && at[1] == 0x80) {
            *out++ = '\0';
            at += 2;
        } else {
            *out++ = (char)*at++;
        }
    }
    return json_stringn(start, (size_t)(out - start)) ?: json_string("\ufffd");
}
