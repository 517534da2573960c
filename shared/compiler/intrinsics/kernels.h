// Loops over arrays that compiled code leaves to C. Each stands in for a method of the JDK and takes its arguments.
// None collects or throws: one that meets anything unusual returns KERNEL_DECLINES, and the method itself is called.
#pragma once

#include "heap/object.h"

enum { KERNEL_DECLINES = INT32_MIN };

// System.arraycopy.
int32_t kernel_array_copy(Ref from, int32_t from_index, Ref to, int32_t to_index, int32_t length);

// Unsafe.copyMemory0, which never declines.
void kernel_copy_memory(Ref from, int64_t from_offset, Ref to, int64_t to_offset, int64_t size);

// StringLatin1.equals and compareTo. These two never decline, and their arrays are not null.
int32_t kernel_bytes_equal(Ref a, Ref b);
int32_t kernel_latin1_compare(Ref a, Ref b);

// StringLatin1.indexOf and indexOfChar.
int32_t kernel_latin1_find(Ref text, int32_t text_length, Ref sought, int32_t sought_length, int32_t start);
int32_t kernel_latin1_find_char(Ref text, int32_t sought, int32_t start, int32_t end);

// StringCoding.hasNegatives and implEncodeAsciiArray.
int32_t kernel_has_negatives(Ref bytes, int32_t start, int32_t length);
int32_t kernel_encode_ascii(Ref chars, int32_t from_index, Ref bytes, int32_t to_index, int32_t length);

// StringLatin1.inflate and StringUTF16.compress. `chars` is a char[], or a byte[] with two bytes for each.
int32_t kernel_inflate(Ref bytes, int32_t from_index, Ref chars, int32_t to_index, int32_t length);
int32_t kernel_compress(Ref chars, int32_t from_index, Ref bytes, int32_t to_index, int32_t length);

// StringLatin1.hashCode, which never declines. StringUTF16.indexOfChar and indexOfLatin1.
int32_t kernel_latin1_hash(Ref text);
int32_t kernel_utf16_find_char(Ref text, int32_t sought, int32_t start, int32_t end);
int32_t kernel_utf16_find_latin1(Ref text, int32_t text_length, Ref sought, int32_t sought_length, int32_t start);

// ArraysSupport.vectorizedMismatch, which leaves no tail to its caller here. Arrays.fill, of an array of integers.
int32_t kernel_mismatch(Ref a, int64_t a_offset, Ref b, int64_t b_offset, int32_t length, int32_t shift);
int32_t kernel_fill(Ref array, int32_t start, int32_t end, int64_t value);

// digests.c: updateBytes of CRC32 and Adler32, and implCompress0 of each digest.
int32_t kernel_crc32(int32_t crc, Ref bytes, int32_t start, int32_t length);
int32_t kernel_adler32(int32_t sum, Ref bytes, int32_t start, int32_t length);
int32_t kernel_md5(Ref digest, Ref bytes, int32_t start);
int32_t kernel_sha1(Ref digest, Ref bytes, int32_t start);
int32_t kernel_sha256(Ref digest, Ref bytes, int32_t start);
int32_t kernel_sha512(Ref digest, Ref bytes, int32_t start);

// big_numbers.c: BigInteger's implMultiplyToLen and its kin. Each leaves the result in `z`, if that is long enough.
int32_t kernel_multiply(Ref x, int32_t x_length, Ref y, int32_t y_length, Ref z);
int32_t kernel_square(Ref x, int32_t length, Ref z, int32_t z_length);
int32_t kernel_montgomery_multiply(Ref x, Ref y, Ref modulus, int32_t length, int64_t inverse, Ref z);
int32_t kernel_montgomery_square(Ref x, Ref modulus, int32_t length, int64_t inverse, Ref z);

// Each machine defines these, or has them decline: CRC32C.updateBytes, AESCrypt.implEncryptBlock and
// implDecryptBlock, CipherBlockChaining.implEncrypt and implDecrypt, CounterMode.implCrypt and GHASH.processBlocks.
int32_t kernel_crc32c(int32_t crc, Ref bytes, int32_t start, int32_t end);
int32_t kernel_aes_encrypt(Ref cipher, Ref from, int32_t from_index, Ref to, int32_t to_index);
int32_t kernel_aes_decrypt(Ref cipher, Ref from, int32_t from_index, Ref to, int32_t to_index);
int32_t kernel_aes_chain(Ref mode, Ref from, int32_t from_index, int32_t length, Ref to, int32_t to_index);
int32_t kernel_aes_unchain(Ref mode, Ref from, int32_t from_index, int32_t length, Ref to, int32_t to_index);
int32_t kernel_aes_counter(Ref mode, Ref from, int32_t from_index, int32_t length, Ref to, int32_t to_index);
int32_t kernel_ghash(Ref bytes, int32_t start, int32_t blocks, Ref state, Ref key);

// For kernel_crc32: makes a short `digest` of a start of `bytes`, and returns how long that start is, or 0. The plain
// remainder of the digest, with no start value, is that of the start after `crc`.
enum { CRC_DIGEST_BYTES = 256 };
size_t machine_fold_crc32(uint32_t crc, const uint8_t *bytes, size_t length, uint8_t *digest);

// And Base64's encodeBlock and decodeBlock, without their receivers.
int32_t kernel_base64_encode(Ref from, int32_t start, int32_t end, Ref to, int32_t to_index, int32_t is_url);
int32_t kernel_base64_decode(Ref from, int32_t start, int32_t end, Ref to, int32_t to_index, int32_t is_url);
