#include "jdk/inflated.h"

#include "base/lock.h"
#include "base/table.h"
#define XXH_INLINE_ALL
#include <xxhash.h>

static LAYERED Table streams;

static Lock lock = LOCK_INITIALIZER;
static Arena misses_arena;
static StreamSizesList misses;

static const void *key_of_input(Bytes input) {
    return table_key_of_hash(XXH3_64bits(input.data, MIN(input.length, INFLATED_PIECE_BYTES)));
}

void inflated_add(const Inflated *stream) {
    static Arena arena = {.source = 1 + SECTION_CONSTANT};
    table_put(&streams, &arena, key_of_input(stream->deflated), arena_copy(&arena, stream, sizeof(*stream)));
}

const Inflated *inflated_find(Bytes input) { return streams.buckets ? table_get(&streams, key_of_input(input)) : NULL; }

void inflated_note_miss(size_t deflated_length, size_t inflated_length) {
    if (MAX(deflated_length, inflated_length) > LARGEST_STREAM_NOTED) return;
    LOCK_SCOPE(&lock);
    if (misses.count < MOST_STREAMS_NOTED)
        VECTOR_PUSH(&misses_arena, &misses, stream_sizes(deflated_length, inflated_length));
}

StreamSizesList inflated_misses(Arena *arena) {
    LOCK_SCOPE(&lock);
    StreamSizesList copy = {0};
    VECTOR_EACH (sizes, &misses) VECTOR_PUSH(arena, &copy, *sizes);
    return copy;
}
