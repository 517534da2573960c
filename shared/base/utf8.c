#include "base/utf8.h"

#include <string.h>

// The length of the well-formed sequence that starts at `bytes`, or 1.
static size_t sequence_length(const uint8_t *bytes, size_t available) {
    size_t length = bytes[0] < 0xc0 ? 1 : bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : bytes[0] < 0xf5 ? 4 : 1;
    if (length > available) return 1;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 1;
    }
    return length;
}

size_t utf8_decode(const char *text, size_t length, uint16_t *units) {
    const uint8_t *bytes = (const uint8_t *)text;
    size_t count = 0;
    for (size_t at = 0; at < length;) {
        size_t size = sequence_length(bytes + at, length - at);
        uint32_t point = size == 1 ? bytes[at] : bytes[at] & (0x7fU >> size);
        for (size_t i = 1; i < size; i++) point = point << 6 | (bytes[at + i] & 0x3fU);
        if (point > UINT16_MAX) {
            units[count++] = (uint16_t)(0xd800 | ((point - 0x10000) >> 10 & 0x3ff));
            point = 0xdc00 | (point & 0x3ff);
        }
        units[count++] = (uint16_t)point;
        at += size;
    }
    return count;
}

bool utf8_is_ascii(const char *text, size_t length) {
    uint8_t seen = 0;
    for (size_t i = 0; i < length; i++) seen |= (uint8_t)text[i];
    return seen < 0x80;
}

char *utf8_encode_unit(uint16_t unit, char *text) {
    static const uint8_t lead[] = {[1] = 0, [2] = 0xc0, [3] = 0xe0};
    size_t following = utf8_unit_length(unit) - 1;
    *text++ = (char)(lead[following + 1] | unit >> 6 * following);
    while (following--) *text++ = (char)(0x80 | (unit >> 6 * following & 0x3f));
    return text;
}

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

size_t utf8_to_standard(const char *text, char *standard) {
    char *out = standard;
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
    return (size_t)(out - standard);
}
