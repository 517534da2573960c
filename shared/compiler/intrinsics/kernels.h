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
