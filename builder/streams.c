#include "builder/streams.h"

#include "builder/archive.h"
#include "builder/classes.h"
#include "layer/source.h"
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

enum { MOST_BYTES_KEPT = 64 << 20 };  // In one layer, beyond the class files that it holds anyway.

static Arena arena;
static Arena kept = {.source = 1 + SECTION_CONSTANT};
static VECTOR(zip_t *) jars;
static Table class_files;  // By a hash of their bytes.
static size_t bytes_kept;

void streams_add_jar(zip_t *jar) { VECTOR_PUSH(&arena, &jars, jar); }

static const void *key_of_content(Bytes bytes) { return table_key_of_hash(class_content_hash(bytes)); }

static Bytes keep(Bytes bytes) {
    bytes_kept += bytes.length;
    return (Bytes){arena_copy(&kept, bytes.data, bytes.length), bytes.length};
}

static Bytes share_or_keep(Bytes bytes) {
    const ClassFile *file = table_get(&class_files, key_of_content(bytes));
    bool is_same = file && file->bytes.length == bytes.length && !memcmp(file->bytes.data, bytes.data, bytes.length);
    return is_same ? file->bytes : keep(bytes);
}

// Piece by piece, to fill in `yields`. False unless `deflated` is exactly one stream, of `length` bytes.
static bool inflate_whole(Bytes deflated, uint8_t *bytes, size_t length, uint32_t *yields) {
    z_stream stream = {.next_in = deflated.data, .avail_out = (uInt)length + 1};
    stream.next_out = bytes;
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) return false;
    int status = Z_OK;
    for (size_t at = 0; at < deflated.length && status == Z_OK && !stream.avail_in; at += INFLATED_PIECE_BYTES) {
        *yields++ = (uint32_t)stream.total_out;
        stream.avail_in = (uInt)MIN(deflated.length - at, INFLATED_PIECE_BYTES);
        status = inflate(&stream, Z_SYNC_FLUSH);
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END && stream.total_in == deflated.length && stream.total_out == length;
}

// The entry is read only once, so that the two forms belong together even if the jar is being overwritten.
static void keep_entry(zip_t *jar, const zip_stat_t *entry) {
    SCRATCH_ARENA(scratch);
    Bytes deflated = archive_read_entry(&scratch, jar, (zip_int64_t)entry->index, ZIP_FL_COMPRESSED);
    if (!deflated.data || inflated_find(deflated)) return;
    size_t yields_size = (deflated.length / INFLATED_PIECE_BYTES + 1) * sizeof(uint32_t);
    uint32_t *yields = arena_allocate(&scratch, yields_size);
    uint8_t *bytes = arena_allocate(&scratch, entry->size + 1);
    if (!inflate_whole(deflated, bytes, entry->size, yields)) return;
    inflated_add(&(Inflated){.yields = arena_copy(&kept, yields, yields_size),
                             .deflated = keep(deflated),
                             .bytes = share_or_keep((Bytes){bytes, entry->size})});
}

static int compare_sizes(const void *a, const void *b) {
    StreamSizes first = *(const StreamSizes *)a, second = *(const StreamSizes *)b;
    return (first > second) - (first < second);
}

StreamSizesList streams_keep(Arena *into, StreamSizesList hinted) {
    StreamSizesList found = {0};
    if (!hinted.count) return found;
    qsort(hinted.items, hinted.count, sizeof(StreamSizes), compare_sizes);
    EACH_CLASS (klass) {
        if (klass->file && klass->loader->kind >= LOADER_APP)
            table_put(&class_files, &arena, key_of_content(klass->file->bytes), klass->file);
    }
    VECTOR_EACH (jar, &jars) {
        zip_stat_t entry;
        for (zip_uint64_t i = 0; zip_stat_index(*jar, i, 0, &entry) == 0; i++) {
            StreamSizes sizes = stream_sizes(entry.comp_size, entry.size);
            if (entry.comp_method != ZIP_CM_DEFLATE || entry.size > LARGEST_STREAM_NOTED ||
                bytes_kept > MOST_BYTES_KEPT ||
                !bsearch(&sizes, hinted.items, hinted.count, sizeof(sizes), compare_sizes))
                continue;
            keep_entry(*jar, &entry);
            VECTOR_PUSH(into, &found, sizes);
        }
    }
    return found;
}
