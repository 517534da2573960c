#include "compiler/intrinsics/kernels.h"

#include "compiler/intrinsics/spans.h"
#include "runtime/array_copy.h"
#include "runtime/bus_errors.h"
#include <string.h>
#include <wchar.h>

enum { LANES = 8, MAX_ASCII = 0x7f, MAX_LATIN1 = 0xff };
typedef uint8_t ByteLanes __attribute__((vector_size(LANES), aligned(1)));
typedef uint16_t CharLanes __attribute__((vector_size(2 * LANES), aligned(1)));
typedef uint64_t CharWords __attribute__((vector_size(2 * LANES)));

int32_t kernel_array_copy(Ref from, int32_t from_index, Ref to, int32_t to_index, int32_t length) {
    if (!from || !to || !class_is_array(object_class(to)) || !class_is_subtype(object_class(from), object_class(to)) ||
        !has_span(from, from_index, length) || !has_span(to, to_index, length))
        return KERNEL_DECLINES;
    array_copy_unchecked(from, from_index, to, to_index, length);
    return 0;
}

typedef struct Copy {
    void *to;
    const void *from;
    size_t size;
} Copy;

static void perform_copy(void *context) {
    const Copy *copy = context;
    memmove(copy->to, copy->from, copy->size);
}

void kernel_copy_memory(Ref from, int64_t from_offset, Ref to, int64_t to_offset, int64_t size) {
    Copy copy = {object_address(to, to_offset), object_address(from, from_offset), (size_t)size};
    if (from && to) {
        perform_copy(&copy);
    } else if (!bus_errors_try(perform_copy, &copy)) {
        bus_errors_defer();
    }
}

int32_t kernel_bytes_equal(Ref a, Ref b) {
    int32_t length = array_length(a);
    const uint8_t *x = ARRAY_DATA(uint8_t, a), *y = ARRAY_DATA(uint8_t, b);
    if (length != array_length(b)) return false;
    if (length > 8 * LANES) return memcmp(x, y, (size_t)length) == 0;
    // The last word may start in the headers, whose final word is the same if the lengths are.
    for (int32_t i = 0; i < length - LANES; i += LANES) {
        if (memcmp(x + i, y + i, LANES) != 0) return false;
    }
    return memcmp(x + length - LANES, y + length - LANES, LANES) == 0;
}

int32_t kernel_latin1_compare(Ref a, Ref b) {
    const uint8_t *x = ARRAY_DATA(uint8_t, a);
    const uint8_t *y = ARRAY_DATA(uint8_t, b);
    int32_t length = MIN(array_length(a), array_length(b));
    int32_t i = 0;
    while (i <= length - LANES && memcmp(x + i, y + i, LANES) == 0) i += LANES;
    while (i < length && x[i] == y[i]) i++;
    return i < length ? x[i] - y[i] : array_length(a) - array_length(b);
}

static int32_t index_in(Ref array, const uint8_t *found) {
    return found ? (int32_t)(found - ARRAY_DATA(uint8_t, array)) : -1;
}

int32_t kernel_latin1_find(Ref text, int32_t text_length, Ref sought, int32_t sought_length, int32_t start) {
    if (!has_span(text, 0, text_length) || !has_span(sought, 0, sought_length) || !sought_length || start < 0)
        return KERNEL_DECLINES;
    const uint8_t *bytes = ARRAY_DATA(uint8_t, text);
    const uint8_t *wanted = ARRAY_DATA(uint8_t, sought);
    // Not memmem, which takes longer to set up than most of these searches take.
    for (int32_t last = text_length - sought_length; start <= last; start++) {
        start = index_in(text, memchr(bytes + start, wanted[0], (size_t)(last - start) + 1));
        if (start < 0 || memcmp(bytes + start, wanted, (size_t)sought_length) == 0) return start;
    }
    return -1;
}

int32_t kernel_latin1_find_char(Ref text, int32_t sought, int32_t start, int32_t end) {
    if (!has_span(text, start, end - start)) return KERNEL_DECLINES;
    if ((uint32_t)sought > MAX_LATIN1) return -1;
    return index_in(text, memchr(ARRAY_DATA(uint8_t, text) + start, sought, (size_t)(end - start)));
}

int32_t kernel_has_negatives(Ref bytes, int32_t start, int32_t length) {
    if (!has_span(bytes, start, length)) return KERNEL_DECLINES;
    const uint64_t sign_bits = 0x8080808080808080;
    const uint8_t *at = ARRAY_DATA(uint8_t, bytes) + start;
    uint64_t seen = 0;
    for (; length >= LANES && !(seen & sign_bits); at += LANES, length -= LANES) memcpy(&seen, at, sizeof(seen));
    for (; length > 0 && !(seen & sign_bits); length--) seen = *at++;
    return (seen & sign_bits) != 0;
}

int32_t kernel_inflate(Ref bytes, int32_t from_index, Ref chars, int32_t to_index, int32_t length) {
    if (!has_span(bytes, from_index, length) || !has_char_span(chars, to_index, length) || bytes == chars)
        return KERNEL_DECLINES;
    const uint8_t *from = ARRAY_DATA(uint8_t, bytes) + from_index;
    uint16_t *to = ARRAY_DATA(uint16_t, chars) + to_index;
    int32_t i = 0;
    for (; i <= length - LANES; i += LANES)
        *(CharLanes *)(to + i) = __builtin_convertvector(*(const ByteLanes *)(from + i), CharLanes);
    for (; i < length; i++) to[i] = from[i];
    return 0;
}

// Copies chars to bytes up to the first that is above `largest`, which is all ones. Returns how many it copied.
static int32_t narrow_chars(Ref chars, int32_t from_index, Ref bytes, int32_t to_index, int32_t length,
                            uint16_t largest) {
    if (!has_char_span(chars, from_index, length) || !has_span(bytes, to_index, length) || bytes == chars)
        return KERNEL_DECLINES;
    const uint16_t *from = ARRAY_DATA(uint16_t, chars) + from_index;
    uint8_t *to = ARRAY_DATA(uint8_t, bytes) + to_index;
    int32_t i = 0;
    for (; i <= length - LANES; i += LANES) {
        CharLanes lanes = *(const CharLanes *)(from + i);
        CharWords excess = (CharWords)(lanes & (uint16_t)~largest);
        if (excess[0] | excess[1]) break;
        *(ByteLanes *)(to + i) = __builtin_convertvector(lanes, ByteLanes);
    }
    for (; i < length && from[i] <= largest; i++) to[i] = (uint8_t)from[i];
    return i;
}

int32_t kernel_encode_ascii(Ref chars, int32_t from_index, Ref bytes, int32_t to_index, int32_t length) {
    return narrow_chars(chars, from_index, bytes, to_index, length, MAX_ASCII);
}

// What compress returns when it fails differs between updates of the JDK.
int32_t kernel_compress(Ref chars, int32_t from_index, Ref bytes, int32_t to_index, int32_t length) {
    return narrow_chars(chars, from_index, bytes, to_index, length, MAX_LATIN1) == length ? length : KERNEL_DECLINES;
}

// Four at a time, so that only one multiplication in four waits for the one before.
int32_t kernel_latin1_hash(Ref text) {
    const uint8_t *at = ARRAY_DATA(uint8_t, text), *end = at + array_length(text);
    int32_t hash = 0;
    for (; end - at >= 4; at += 4)
        hash = hash * (31 * 31 * 31 * 31) + (at[0] * (31 * 31 * 31) + at[1] * (31 * 31) + at[2] * 31 + at[3]);
    for (; at < end; at++) hash = hash * 31 + *at;
    return hash;
}

static int32_t find_char(const uint16_t *chars, uint16_t sought, int32_t start, int32_t end) {
    for (; start <= end - LANES; start += LANES) {
        CharWords found = (CharWords)(*(const CharLanes *)(chars + start) == sought);
        if (found[0] | found[1]) break;
    }
    while (start < end && chars[start] != sought) start++;
    return start < end ? start : -1;
}

int32_t kernel_utf16_find_char(Ref text, int32_t sought, int32_t start, int32_t end) {
    if (!has_char_span(text, start, end - start) || sought != (uint16_t)sought) return KERNEL_DECLINES;
    return find_char(ARRAY_DATA(uint16_t, text), (uint16_t)sought, start, end);
}

int32_t kernel_utf16_find_latin1(Ref text, int32_t text_length, Ref sought, int32_t sought_length, int32_t start) {
    if (!has_char_span(text, start, text_length - start) || !has_span(sought, 0, sought_length) || !sought_length)
        return KERNEL_DECLINES;
    const uint16_t *chars = ARRAY_DATA(uint16_t, text);
    const uint8_t *wanted = ARRAY_DATA(uint8_t, sought);
    for (; (start = find_char(chars, wanted[0], start, text_length - sought_length + 1)) >= 0; start++) {
        int32_t same = 1;
        while (same < sought_length && chars[start + same] == wanted[same]) same++;
        if (same == sought_length) break;
    }
    return start;
}

// The C library compares faster than anything portable, but does not say where.
int32_t kernel_mismatch(Ref a, int64_t a_offset, Ref b, int64_t b_offset, int32_t length, int32_t shift) {
    enum { STRETCH = 512 };
    if (!a || !b) return KERNEL_DECLINES;  // A mapped file may fault.
    const uint8_t *x = object_address(a, a_offset), *y = object_address(b, b_offset);
    int64_t size = (int64_t)length << shift, i = 0;
    while (i < size && memcmp(x + i, y + i, (size_t)MIN(size - i, STRETCH)) == 0) i += STRETCH;
    while (i <= size - LANES && memcmp(x + i, y + i, LANES) == 0) i += LANES;
    while (i < size && x[i] == y[i]) i++;
    return i < size ? (int32_t)(i >> shift) : ~0;
}

int32_t kernel_fill(Ref array, int32_t start, int32_t end, int64_t value) {
    if (end < 0 || !has_span(array, start, end - start)) return KERNEL_DECLINES;
    unsigned shift = object_class(array)->element_shift;
    uint64_t pattern = (uint64_t)value & UINT64_MAX >> (64 - (8 << shift));
    for (unsigned bits = 8 << shift; bits < 64; bits *= 2) pattern |= pattern << bits;
    uint8_t *at = ARRAY_DATA(uint8_t, array) + ((size_t)start << shift);
    size_t size = (size_t)(end - start) << shift;
    if (pattern == (pattern << 8 | pattern >> 56)) {
        memset(at, (uint8_t)pattern, size);
        return 0;
    }
    if (shift == 2) {
        wmemset((wchar_t *)at, (wchar_t)value, size / sizeof(wchar_t));
        return 0;
    }
    const uint64_t run[] = {pattern, pattern, pattern, pattern};
    for (; size >= sizeof(run); size -= sizeof(run)) at = mempcpy(at, run, sizeof(run));
    for (; size >= sizeof(pattern); size -= sizeof(pattern)) at = mempcpy(at, run, sizeof(pattern));
    if (size & 4) at = mempcpy(at, run, 4);
    if (size & 2) memcpy(at, run, 2);
    return 0;
}
