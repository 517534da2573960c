// Checksums by libdeflate and message digests by Nettle. Both choose their instructions by the processor.
#include "compiler/intrinsics/helper_library.h"
#include "compiler/intrinsics/kernels.h"
#include "compiler/intrinsics/spans.h"
#include "runtime/known.h"
#include <libdeflate.h>
#include <string.h>

// A sum that happens to be KERNEL_DECLINES is only worked out twice.
int32_t kernel_crc32(int32_t crc, Ref bytes, int32_t start, int32_t length) {
    if (!has_span(bytes, start, length)) return KERNEL_DECLINES;
    const uint8_t *data = ARRAY_DATA(uint8_t, bytes) + start;
    uint8_t digest[CRC_DIGEST_BYTES];
    size_t folded = machine_fold_crc32(~(uint32_t)crc, data, (size_t)length, digest);
    if (folded) crc = (int32_t)libdeflate_crc32(UINT32_MAX, digest, sizeof(digest));
    return (int32_t)libdeflate_crc32((uint32_t)crc, data + folded, (size_t)length - folded);
}

int32_t kernel_adler32(int32_t sum, Ref bytes, int32_t start, int32_t length) {
    if (!has_span(bytes, start, length)) return KERNEL_DECLINES;
    return (int32_t)libdeflate_adler32((uint32_t)sum, ARRAY_DATA(uint8_t, bytes) + start, (size_t)length);
}

// Each of Nettle's contexts starts with the state, as the JDK has it too. Zeroes after that say that no input is
// waiting.
typedef struct DigestContext {
    uint64_t words[28];
} DigestContext;

typedef void DigestUpdate(DigestContext *context, size_t length, const uint8_t *bytes);

enum { MD5, SHA1, SHA256, SHA512 };
static HelperLibrary nettle = {
    .file = "libnettle.so.8",
    .names = {"nettle_md5_update", "nettle_sha1_update", "nettle_sha256_update", "nettle_sha512_update"}};

static inline int32_t compress_block(size_t function, Ref state, size_t state_size, Ref bytes, int32_t start) {
    enum { NANOS_PER_BYTE = 2 };
    int32_t size = function == SHA512 ? 128 : 64;
    if (!has_span(bytes, start, size) || !helper_library_is_ready(&nettle, (uint64_t)size * NANOS_PER_BYTE))
        return KERNEL_DECLINES;
    DigestContext context = {0};
    memcpy(&context, ARRAY_DATA(uint8_t, state), state_size);
    ((DigestUpdate *)nettle.functions[function])(&context, (size_t)size, ARRAY_DATA(uint8_t, bytes) + start);
    memcpy(ARRAY_DATA(uint8_t, state), &context, state_size);
    return 0;
}

#define STATE_OF(digest, name) FIELD(Ref, digest, KNOWN_OFFSET("sun/security/provider/" name, "state"))

int32_t kernel_md5(Ref digest, Ref bytes, int32_t start) {
    return compress_block(MD5, STATE_OF(digest, "MD5"), 16, bytes, start);
}

int32_t kernel_sha1(Ref digest, Ref bytes, int32_t start) {
    return compress_block(SHA1, STATE_OF(digest, "SHA"), 20, bytes, start);
}

int32_t kernel_sha256(Ref digest, Ref bytes, int32_t start) {
    return compress_block(SHA256, STATE_OF(digest, "SHA2"), 32, bytes, start);
}

int32_t kernel_sha512(Ref digest, Ref bytes, int32_t start) {
    return compress_block(SHA512, STATE_OF(digest, "SHA5"), 64, bytes, start);
}
