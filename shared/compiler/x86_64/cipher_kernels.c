// The kernels that are little more than the processor's instructions for them. See compiler/intrinsics/kernels.h.
#include "compiler/intrinsics/kernels.h"
#include "compiler/intrinsics/spans.h"
#include "runtime/known.h"
#include <immintrin.h>
#include <string.h>
#include <sys/platform/x86.h>

#define WITH_CRYPTO __attribute__((target("sse4.2,aes,pclmul")))
#define PROVIDER_FIELD(Type, object, klass, name)                                                                      \
    FIELD(Type, object, KNOWN_OFFSET("com/sun/crypto/provider/" klass, name))

enum { BLOCK = 16 };
typedef unsigned __int128 Wide;

static bool has_instructions(void) { return ONCE(1 + (CPU_FEATURE_ACTIVE(AES) && CPU_FEATURE_ACTIVE(PCLMULQDQ))) > 1; }

static uint64_t load_word(const uint8_t *at) {
    uint64_t word = 0;
    memcpy(&word, at, sizeof(word));
    return word;
}

WITH_CRYPTO static inline Wide carryless_product(uint64_t a, uint64_t b) {
    return (Wide)_mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)a), _mm_cvtsi64_si128((int64_t)b), 0);
}

// The instruction takes three cycles, so several stripes are summed side by side and then shifted into their places.
enum { STRIPE = 256, STRIPES = 4 };

WITH_CRYPTO static uint64_t crc_of_stripes(uint64_t crc, const uint8_t *at) {
    // x to the power of 8n - 33, where n bytes follow the stripe.
    static const uint32_t shifts[STRIPES - 1] = {0xd7a4825c, 0xdd7e3b0c, 0xb9e02b86};
    uint64_t sums[STRIPES] = {crc};
    for (size_t i = 0; i < STRIPE; i += sizeof(uint64_t)) {
#pragma GCC unroll 4
        for (size_t s = 0; s < STRIPES; s++) sums[s] = _mm_crc32_u64(sums[s], load_word(at + s * STRIPE + i));
    }
    uint64_t shifted = 0;
#pragma GCC unroll 4
    for (size_t s = 0; s < STRIPES - 1; s++) shifted ^= (uint64_t)carryless_product(sums[s], shifts[s]);
    return _mm_crc32_u64(0, shifted) ^ sums[STRIPES - 1];
}

WITH_CRYPTO int32_t kernel_crc32c(int32_t crc, Ref bytes, int32_t start, int32_t end) {
    if (!has_span(bytes, start, end - start) || !has_instructions()) return KERNEL_DECLINES;
    const uint8_t *data = ARRAY_DATA(uint8_t, bytes);
    uint64_t sum = (uint32_t)crc;
    for (; end - start >= STRIPES * STRIPE; start += STRIPES * STRIPE) sum = crc_of_stripes(sum, data + start);
    for (; end - start >= 8; start += 8) sum = _mm_crc32_u64(sum, load_word(data + start));
    for (; start < end; start++) sum = _mm_crc32_u8((uint32_t)sum, data[start]);
    return (int32_t)sum;
}

// Debian 12's libdeflate stops at 128 bits, a quarter of this speed.
__attribute__((target("avx512f,vpclmulqdq"))) static size_t fold_crc32(uint32_t crc, const uint8_t *bytes,
                                                                       size_t length, uint8_t *digest) {
    enum { WIDTH = sizeof(__m512i), LANES = CRC_DIGEST_BYTES / WIDTH };
    // x to the powers of 2048 - 32 and 2048 + 32.
    const __m512i shifts = _mm512_broadcast_i32x4(_mm_set_epi64x(0x1322d1430, 0x11542778a));
    __m512i sums[LANES];
    memcpy(sums, bytes, sizeof(sums));
    sums[0] ^= _mm512_maskz_set1_epi32(1, (int32_t)crc);
    size_t done = sizeof(sums);
    for (; done + sizeof(sums) <= length; done += sizeof(sums)) {
#pragma GCC unroll 4
        for (size_t i = 0; i < LANES; i++)
            sums[i] = _mm512_clmulepi64_epi128(sums[i], shifts, 0) ^ _mm512_clmulepi64_epi128(sums[i], shifts, 0x11) ^
                      _mm512_loadu_si512(bytes + done + i * WIDTH);
    }
    memcpy(digest, sums, sizeof(sums));
    return done;
}

size_t machine_fold_crc32(uint32_t crc, const uint8_t *bytes, size_t length, uint8_t *digest) {
    bool pays = length / CRC_DIGEST_BYTES >= 4 && CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(VPCLMULQDQ);
    return pays ? fold_crc32(crc, bytes, length, digest) : 0;
}

static __m128i load_block(Ref bytes, int32_t index) {
    return _mm_loadu_si128((const __m128i *)(ARRAY_DATA(uint8_t, bytes) + index));
}

static void store_block(Ref bytes, int32_t index, __m128i block) {
    _mm_storeu_si128((__m128i *)(ARRAY_DATA(uint8_t, bytes) + index), block);
}

// The JDK keeps round keys as big-endian words.
WITH_CRYPTO static inline __m128i round_key(Ref keys, int32_t round) {
    const __m128i swap = _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3);
    return _mm_shuffle_epi8(load_block(keys, round * BLOCK), swap);
}

static int32_t last_round(Ref keys) { return array_length(keys) / 4 - 1; }

WITH_CRYPTO static inline __m128i encrypt(Ref keys, __m128i block) {
    block ^= round_key(keys, 0);
    for (int32_t round = 1; round < last_round(keys); round++) block = _mm_aesenc_si128(block, round_key(keys, round));
    return _mm_aesenclast_si128(block, round_key(keys, last_round(keys)));
}

// For decryption it has the last key first.
WITH_CRYPTO static inline __m128i decrypt(Ref keys, __m128i block) {
    block ^= round_key(keys, 1);
    for (int32_t round = 2; round <= last_round(keys); round++) block = _mm_aesdec_si128(block, round_key(keys, round));
    return _mm_aesdeclast_si128(block, round_key(keys, 0));
}

// The keys of `cipher`, or 0 if the kernel is to decline.
static Ref keys_for(Ref cipher, Ref from, int32_t from_index, Ref to, int32_t to_index, int32_t length) {
    if (!has_span(from, from_index, length) || !has_span(to, to_index, length) || !has_instructions()) return 0;
    return PROVIDER_FIELD(Ref, cipher, "AESCrypt", "K");
}

WITH_CRYPTO int32_t kernel_aes_encrypt(Ref cipher, Ref from, int32_t from_index, Ref to, int32_t to_index) {
    Ref keys = keys_for(cipher, from, from_index, to, to_index, BLOCK);
    if (keys) store_block(to, to_index, encrypt(keys, load_block(from, from_index)));
    return keys ? 0 : KERNEL_DECLINES;
}

WITH_CRYPTO int32_t kernel_aes_decrypt(Ref cipher, Ref from, int32_t from_index, Ref to, int32_t to_index) {
    Ref keys = keys_for(cipher, from, from_index, to, to_index, BLOCK);
    if (keys) store_block(to, to_index, decrypt(keys, load_block(from, from_index)));
    return keys ? 0 : KERNEL_DECLINES;
}

static Wide load_big_endian(const uint8_t *at) {
    return (Wide)__builtin_bswap64(load_word(at)) << 64 | __builtin_bswap64(load_word(at + 8));
}

static __m128i big_endian_block(Wide value) {
    return _mm_set_epi64x((int64_t)__builtin_bswap64((uint64_t)value), (int64_t)__builtin_bswap64(value >> 64));
}

// The same for a mode of operation, which may have another cipher. Its kernels take only whole blocks.
static Ref keys_for_mode(Ref mode, Ref from, int32_t from_index, int32_t length, Ref to, int32_t to_index) {
    Ref cipher = PROVIDER_FIELD(Ref, mode, "FeedbackCipher", "embeddedCipher");
    if (object_class(cipher) != KNOWN_CLASS("com/sun/crypto/provider/AESCrypt") || length % BLOCK ||
        (from == to && to_index > from_index))
        return 0;
    return keys_for(cipher, from, from_index, to, to_index, length);
}

WITH_CRYPTO int32_t kernel_aes_chain(Ref mode, Ref from, int32_t from_index, int32_t length, Ref to, int32_t to_index) {
    Ref keys = keys_for_mode(mode, from, from_index, length, to, to_index);
    if (!keys) return KERNEL_DECLINES;
    Ref saved = PROVIDER_FIELD(Ref, mode, "CipherBlockChaining", "r");
    __m128i previous = load_block(saved, 0);
    for (int32_t i = 0; i < length; i += BLOCK) {
        previous = encrypt(keys, load_block(from, from_index + i) ^ previous);
        store_block(to, to_index + i, previous);
    }
    store_block(saved, 0, previous);
    return length;
}

WITH_CRYPTO int32_t kernel_aes_unchain(Ref mode, Ref from, int32_t from_index, int32_t length, Ref to,
                                       int32_t to_index) {
    Ref keys = keys_for_mode(mode, from, from_index, length, to, to_index);
    if (!keys) return KERNEL_DECLINES;
    Ref saved = PROVIDER_FIELD(Ref, mode, "CipherBlockChaining", "r");
    __m128i previous = load_block(saved, 0);
    for (int32_t i = 0; i < length; i += BLOCK) {
        __m128i block = load_block(from, from_index + i);
        store_block(to, to_index + i, decrypt(keys, block) ^ previous);
        previous = block;
    }
    store_block(saved, 0, previous);
    return length;
}

// Enough blocks to hide how long each instruction takes.
enum { SIDE_BY_SIDE = 8 };

WITH_CRYPTO static inline void encrypt_counts(Ref keys, Wide count, __m128i *blocks) {
    __m128i key = round_key(keys, 0);
#pragma GCC unroll 8
    for (uint32_t k = 0; k < SIDE_BY_SIDE; k++) blocks[k] = big_endian_block(count + k) ^ key;
    for (int32_t round = 1; key = round_key(keys, round), round < last_round(keys); round++) {
#pragma GCC unroll 8
        for (uint32_t k = 0; k < SIDE_BY_SIDE; k++) blocks[k] = _mm_aesenc_si128(blocks[k], key);
    }
#pragma GCC unroll 8
    for (uint32_t k = 0; k < SIDE_BY_SIDE; k++) blocks[k] = _mm_aesenclast_si128(blocks[k], key);
}

// Only with no block begun: then `used` stays as it is, and nothing of encryptedCounter is read again.
WITH_CRYPTO int32_t kernel_aes_counter(Ref mode, Ref from, int32_t from_index, int32_t length, Ref to,
                                       int32_t to_index) {
    Ref keys = keys_for_mode(mode, from, from_index, length, to, to_index);
    if (!keys || PROVIDER_FIELD(int32_t, mode, "CounterMode", "used") != BLOCK) return KERNEL_DECLINES;
    Ref counter = PROVIDER_FIELD(Ref, mode, "CounterMode", "counter");
    Wide count = load_big_endian(ARRAY_DATA(uint8_t, counter));
    int32_t i = 0;
    for (; length - i >= SIDE_BY_SIDE * BLOCK; count += SIDE_BY_SIDE) {
        __m128i pads[SIDE_BY_SIDE];
        encrypt_counts(keys, count, pads);
        for (int32_t k = 0; k < SIDE_BY_SIDE; k++, i += BLOCK)
            store_block(to, to_index + i, load_block(from, from_index + i) ^ pads[k]);
    }
    for (; i < length; i += BLOCK)
        store_block(to, to_index + i, load_block(from, from_index + i) ^ encrypt(keys, big_endian_block(count++)));
    store_block(counter, 0, big_endian_block(count));
    return length;
}

// A sum of carryless products of 128 bits by 128, in the three parts of Karatsuba's method.
typedef struct Products {
    __m128i low, high, of_sums;
} Products;

static inline __m128i sum_of_halves(__m128i value) { return value ^ _mm_unpackhi_epi64(value, value); }

WITH_CRYPTO static inline void add_product(Products *sum, __m128i a, __m128i b) {
    sum->low ^= _mm_clmulepi64_si128(a, b, 0);
    sum->high ^= _mm_clmulepi64_si128(a, b, 0x11);
    sum->of_sums ^= _mm_clmulepi64_si128(sum_of_halves(a), sum_of_halves(b), 0);
}

// In GCM's field, whose bits run backwards: hence the shift by one, and a reduction from the low end (Gueron and
// Kounavis, 2010).
static inline Wide field_reduce(Products sum) {
    Wide middle = (Wide)(sum.of_sums ^ sum.low ^ sum.high);
    Wide low = (Wide)sum.low ^ middle << 64, high = (Wide)sum.high ^ middle >> 64;
    high = high << 1 | low >> 127;
    low <<= 1;
    low ^= low << 127 ^ low << 126 ^ low << 121;
    return high ^ low ^ low >> 1 ^ low >> 2 ^ low >> 7;
}

WITH_CRYPTO static inline Wide field_product(Wide a, Wide b) {
    Products product = {0};
    add_product(&product, (__m128i)a, (__m128i)b);
    return field_reduce(product);
}

// With the powers of the key at hand, the blocks of a group do not wait for each other, and share one reduction.
WITH_CRYPTO static Wide hash_groups(Wide sum, Wide key, const uint8_t *at, int32_t groups) {
    const __m128i reverse = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    __m128i powers[SIDE_BY_SIDE] = {(__m128i)key};
    for (uint32_t k = 1; k < SIDE_BY_SIDE; k++) powers[k] = (__m128i)field_product((Wide)powers[k - 1], key);
    for (; groups > 0; groups--, at += (ptrdiff_t)SIDE_BY_SIDE * BLOCK) {
        Products products = {0};
#pragma GCC unroll 8
        for (uint32_t k = 0; k < SIDE_BY_SIDE; k++) {
            __m128i block = _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)at + SIDE_BY_SIDE - 1 - k), reverse);
            if (k + 1 == SIDE_BY_SIDE) block ^= (__m128i)sum;
            add_product(&products, block, powers[k]);
        }
        sum = field_reduce(products);
    }
    return sum;
}

static Wide load_longs(Ref longs) {
    return (Wide)ARRAY_DATA(uint64_t, longs)[0] << 64 | ARRAY_DATA(uint64_t, longs)[1];
}

WITH_CRYPTO int32_t kernel_ghash(Ref bytes, int32_t start, int32_t blocks, Ref state, Ref key) {
    if ((uint32_t)blocks > INT32_MAX / BLOCK || !has_span(bytes, start, blocks * BLOCK) || !has_span(state, 0, 2) ||
        !has_span(key, 0, 2) || !has_instructions())
        return KERNEL_DECLINES;
    Wide sum = load_longs(state), factor = load_longs(key);
    const uint8_t *at = ARRAY_DATA(uint8_t, bytes) + start;
    int32_t done = blocks >= 2 * SIDE_BY_SIDE ? blocks - blocks % SIDE_BY_SIDE : 0;
    if (done) sum = hash_groups(sum, factor, at, done / SIDE_BY_SIDE);
    for (; done < blocks; done++) sum = field_product(sum ^ load_big_endian(at + (ptrdiff_t)done * BLOCK), factor);
    ARRAY_DATA(uint64_t, state)[0] = (uint64_t)(sum >> 64);
    ARRAY_DATA(uint64_t, state)[1] = (uint64_t)sum;
    return 0;
}
