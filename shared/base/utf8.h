// Modified UTF-8 (JVMS 4.4.7) to UTF-16 and back.
#pragma once

#include "base/common.h"

// Decodes `length` bytes into `units`, which has room for `length` of them, and returns how many there are. Takes the
// four-byte forms of standard UTF-8 too; a byte that fits no form stands for itself, as in Latin-1.
size_t utf8_decode(const char *text, size_t length, uint16_t *units);

// Whether every byte is below 0x80, so that the text is its own Latin-1.
bool utf8_is_ascii(const char *text, size_t length);

static inline size_t utf8_unit_length(uint16_t unit) { return unit && unit < 0x80 ? 1 : unit < 0x800 ? 2 : 3; }

// Writes one unit and returns the place after it.
char *utf8_encode_unit(uint16_t unit, char *text);

// Writes `text` in standard UTF-8, which is no longer, and returns that length. Half a surrogate pair becomes U+FFFD.
size_t utf8_to_standard(const char *text, char *standard);
