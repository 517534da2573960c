// The jar entries that a layer holds inflated, for java.util.zip.Inflater to copy. They are found by the content of
// their deflated streams, so nothing about them needs validating.
#pragma once

#include "base/vector.h"

// ZipInputStream hands an Inflater its input in pieces of this size, and ZipFile whole or in multiples of it.
enum { INFLATED_PIECE_BYTES = 512 };

// All in the constant section.
typedef struct Inflated {
    Bytes deflated;  // Exactly one raw stream.
    Bytes bytes;
    const uint32_t *yields;  // How many of `bytes` follow from the first N whole pieces of `deflated`, from N = 0 on.
} Inflated;

// For the builder.
void inflated_add(const Inflated *stream);

// The stream that `input` is most likely the first piece of, or more; or NULL. Any thread.
const Inflated *inflated_find(Bytes input);

// A stream's deflated and inflated lengths. Enough for the builder to find it in a jar's directory, and too little to
// tell anything about a stream that is in no jar.
typedef uint64_t StreamSizes;
typedef VECTOR(StreamSizes) StreamSizesList;
static inline StreamSizes stream_sizes(uint64_t deflated, uint64_t inflated) { return deflated << 32 | inflated; }

enum { MOST_STREAMS_NOTED = 1 << 15, LARGEST_STREAM_NOTED = 16 << 20 };

// Remembers a raw stream that zlib has had to inflate. Any thread.
void inflated_note_miss(size_t deflated_length, size_t inflated_length);

// Those so far, in `arena`.
StreamSizesList inflated_misses(Arena *arena);
