// Base64, 16 letters at a time, or 64 with AVX-512 (Muła and Lemire, 2018 and 2020). See compiler/intrinsics/kernels.h.
#include "compiler/intrinsics/kernels.h"
#include "compiler/intrinsics/spans.h"
#include <immintrin.h>
#include <string.h>
#include <sys/platform/x86.h>

#define WITH_SHUFFLE __attribute__((target("ssse3")))
#define WITH_PERMUTE __attribute__((target("avx512vbmi,avx512bw")))

enum { BYTES = 12, LETTERS = 16, WIDE_BYTES = 48, WIDE_LETTERS = 64 };
#define WIDE_BYTES_MASK (((uint64_t)1 << WIDE_BYTES) - 1)
typedef int8_t Lanes __attribute__((vector_size(LETTERS)));
typedef uint32_t Groups __attribute__((vector_size(LETTERS)));

static int8_t letter_62(bool is_url) { return is_url ? '-' : '+'; }
static int8_t letter_63(bool is_url) { return is_url ? '_' : '/'; }

static bool has_permute(void) {
    return ONCE(1 + (CPU_FEATURE_ACTIVE(AVX512_VBMI) && CPU_FEATURE_ACTIVE(AVX512BW))) > 1;
}

// Sixteen numbers: `first`, and each `step` more than the last.
WITH_PERMUTE static inline __m512i progression(int32_t first, int32_t step) {
    typedef int32_t Numbers __attribute__((vector_size(WIDE_LETTERS)));
    return (__m512i)((Numbers){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} * step + first);
}

WITH_PERMUTE static void encode_wide(const uint8_t *bytes, uint8_t *letters, int32_t rounds, bool is_url) {
    __m512i alphabet = _mm512_loadu_si512(is_url ? "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
                                                 : "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
    const __m512i big_endian_groups = progression(0x00000102, 0x00030303);
    const __m512i digit_starts = _mm512_set1_epi64(0x20262c3200060c12);
    for (; rounds > 0; rounds--, bytes += WIDE_BYTES, letters += WIDE_LETTERS) {
        __m512i groups = _mm512_permutexvar_epi8(big_endian_groups, _mm512_maskz_loadu_epi8(WIDE_BYTES_MASK, bytes));
        __m512i digits = _mm512_multishift_epi64_epi8(digit_starts, groups);
        _mm512_storeu_si512(letters, _mm512_permutexvar_epi8(digits, alphabet));
    }
}

// Where `letters` has one of the `count` from `first` on, puts its digit in `digits`. Returns where that is.
WITH_PERMUTE static inline uint64_t decode_run(__m512i letters, __m512i *digits, char first, char count, char digit) {
    __m512i offsets = _mm512_sub_epi8(letters, _mm512_set1_epi8(first));
    __mmask64 found = _mm512_cmplt_epu8_mask(offsets, _mm512_set1_epi8(count));
    *digits = _mm512_mask_add_epi8(*digits, found, offsets, _mm512_set1_epi8(digit));
    return found;
}

// Returns how many rounds had nothing but the 64 letters.
WITH_PERMUTE static int32_t decode_wide(const uint8_t *letters, uint8_t *bytes, int32_t rounds, bool is_url) {
    static const uint8_t order[WIDE_LETTERS] = {2,  1,  0,  6,  5,  4,  10, 9,  8,  14, 13, 12, 18, 17, 16, 22,
                                                21, 20, 26, 25, 24, 30, 29, 28, 34, 33, 32, 38, 37, 36, 42, 41,
                                                40, 46, 45, 44, 50, 49, 48, 54, 53, 52, 58, 57, 56, 62, 61, 60};
    for (int32_t done = 0; done < rounds; done++, letters += WIDE_LETTERS, bytes += WIDE_BYTES) {
        __m512i c = _mm512_loadu_si512(letters), digits = c;
        uint64_t found = decode_run(c, &digits, 'A', 26, 0);
        found |= decode_run(c, &digits, 'a', 26, 26);
        found |= decode_run(c, &digits, '0', 10, 52);
        found |= decode_run(c, &digits, letter_62(is_url), 1, 62);
        found |= decode_run(c, &digits, letter_63(is_url), 1, 63);
        if (found != UINT64_MAX) return done;
        __m512i pairs = _mm512_maddubs_epi16(digits, _mm512_set1_epi16(1 << 8 | 1 << 6));
        __m512i groups = _mm512_madd_epi16(pairs, _mm512_set1_epi32(1 << 16 | 1 << 12));
        _mm512_mask_storeu_epi8(bytes, WIDE_BYTES_MASK, _mm512_permutexvar_epi8(_mm512_loadu_si512(order), groups));
    }
    return rounds;
}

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
    if (length >= WIDE_BYTES && has_permute()) {
        int32_t rounds = length / WIDE_BYTES;
        encode_wide(bytes, letters, rounds, is_url);
        bytes += (ptrdiff_t)rounds * WIDE_BYTES;
        letters += (ptrdiff_t)rounds * WIDE_LETTERS;
        length %= WIDE_BYTES;
    }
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
    if (end - start >= WIDE_LETTERS && has_span(to, to_index, WIDE_BYTES) && has_permute()) {
        int32_t most = MIN((end - start) / WIDE_LETTERS, (array_length(to) - to_index) / WIDE_BYTES);
        int32_t rounds =
            decode_wide(ARRAY_DATA(uint8_t, from) + start, ARRAY_DATA(uint8_t, to) + to_index, most, is_url);
        start += rounds * WIDE_LETTERS;
        done = rounds * WIDE_BYTES;
    }
    for (; end - start >= LETTERS && has_span(to, to_index + done, BYTES); start += LETTERS, done += BYTES) {
        Lanes letters = (Lanes)_mm_loadu_si128((const __m128i *)(ARRAY_DATA(uint8_t, from) + start));
        if (!decode(letters, is_url, ARRAY_DATA(uint8_t, to) + to_index + done)) break;
    }
    return done;
}
