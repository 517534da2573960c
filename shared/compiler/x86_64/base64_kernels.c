// Base64, 12 bytes and 16 letters at a time (Muła and Lemire, 2018). See compiler/intrinsics/kernels.h.
#include "compiler/intrinsics/kernels.h"
#include "compiler/intrinsics/spans.h"
#include <string.h>
#include <tmmintrin.h>

#define WITH_SHUFFLE __attribute__((target("ssse3")))

enum { BYTES = 12, LETTERS = 16 };
typedef int8_t Lanes __attribute__((vector_size(LETTERS)));
typedef uint32_t Groups __attribute__((vector_size(LETTERS)));

static int8_t letter_62(bool is_url) { return is_url ? '-' : '+'; }
static int8_t letter_63(bool is_url) { return is_url ? '_' : '/'; }

// From the first 12 bytes.
WITH_SHUFFLE static inline Lanes encode(__m128i bytes, bool is_url) {
    Groups g = (Groups)_mm_shuffle_epi8(bytes, _mm_setr_epi8(2, 1, 0, -1, 5, 4, 3, -1, 8, 7, 6, -1, 11, 10, 9, -1));
    Lanes digit = (Lanes)(g >> 18 | (g >> 4 & 0x3f00) | (g << 10 & 0x3f0000) | (g << 24 & 0x3f000000));
    // What to add to each: entry 0 for capitals, 1 for small letters, then one for each digit from 52 on.
    Lanes shifts = (Lanes){0} + (int8_t)('0' - 52);
    shifts[0] = 'A';
    shifts[1] = 'a' - 26;
    shifts[12] = (int8_t)(letter_62(is_url) - 62);
    shifts[13] = (int8_t)(letter_63(is_url) - 63);
    Lanes entry = (Lanes)_mm_subs_epu8((__m128i)digit, _mm_set1_epi8(51)) - (digit > 25);
    return digit + (Lanes)_mm_shuffle_epi8((__m128i)shifts, (__m128i)entry);
}

WITH_SHUFFLE int32_t kernel_base64_encode(Ref from, int32_t start, int32_t end, Ref to, int32_t to_index,
                                          int32_t is_url) {
    int32_t length = end - start;
    if (!has_span(from, start, length) || length % 3 || length > INT32_MAX / 2 ||
        !has_span(to, to_index, length / 3 * 4) || from == to)
        return KERNEL_DECLINES;
    const uint8_t *bytes = ARRAY_DATA(uint8_t, from) + start;
    uint8_t *letters = ARRAY_DATA(uint8_t, to) + to_index;
    for (; length >= LETTERS; length -= BYTES, bytes += BYTES, letters += LETTERS)
        _mm_storeu_si128((__m128i *)letters, (__m128i)encode(_mm_loadu_si128((const __m128i *)bytes), is_url));
    for (; length; length -= 3, bytes += 3, letters += 4) {
        Lanes group = encode(_mm_cvtsi32_si128(bytes[0] | bytes[1] << 8 | bytes[2] << 16), is_url);
        memcpy(letters, &group, 4);
    }
    return 0;
}

// Returns false if there is anything but the 64 letters.
WITH_SHUFFLE static inline bool decode(Lanes c, bool is_url, uint8_t *bytes) {
    Lanes capital = (c >= 'A') & (c <= 'Z'), small = (c >= 'a') & (c <= 'z'), figure = (c >= '0') & (c <= '9');
    Lanes is_62 = c == letter_62(is_url), is_63 = c == letter_63(is_url);
    if (_mm_movemask_epi8((__m128i)(capital | small | figure | is_62 | is_63)) != UINT16_MAX) return false;
    Lanes digits =
        (capital & (c - 'A')) | (small & (c - ('a' - 26))) | (figure & (c + (52 - '0'))) | (is_62 & 62) | (is_63 & 63);
    __m128i pairs = _mm_maddubs_epi16((__m128i)digits, _mm_set1_epi16(1 << 8 | 1 << 6));
    __m128i groups = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 1 << 12));
    __m128i packed = _mm_shuffle_epi8(groups, _mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1));
    memcpy(bytes, &packed, BYTES);
    return true;
}

// It may stop early, since its caller decodes whatever it leaves.
WITH_SHUFFLE int32_t kernel_base64_decode(Ref from, int32_t start, int32_t end, Ref to, int32_t to_index,
                                          int32_t is_url) {
    int32_t done = 0;
    if (!has_span(from, start, end - start) || from == to) return KERNEL_DECLINES;
    for (; end - start >= LETTERS && has_span(to, to_index + done, BYTES); start += LETTERS, done += BYTES) {
        Lanes letters = (Lanes)_mm_loadu_si128((const __m128i *)(ARRAY_DATA(uint8_t, from) + start));
        if (!decode(letters, is_url, ARRAY_DATA(uint8_t, to) + to_index + done)) break;
    }
    return done;
}
