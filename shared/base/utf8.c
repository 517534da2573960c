#include "base/utf8.h"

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
