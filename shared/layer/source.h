// Where a class's bytes came from: the URL in Class.source, as a place in the file system.
#pragma once

#include "base/arena.h"
#include "method_area/class.h"

// Whether the URL, which may be NULL, is that of a folder, a jar or something in a jar.
bool source_is_url_of_file(const Symbol *source);

typedef struct SourcePlace {
    const char *path;   // Absolute: a folder or a jar.
    const char *inner;  // A jar or folder inside that jar, without a final slash; or empty.
} SourcePlace;

MUST_CHECK bool source_parse(Arena *into, const Symbol *source, SourcePlace *place);

// Replaces the %XX in `url`. False if one is malformed or stands for NUL.
MUST_CHECK bool url_decode(char *url);

// Whether `source`, which may be NULL, has a file with the name of `klass`, or is a jar with an entry that has its
// checksum. It cannot look into a nested jar that is
// compressed. It remembers what each jar lists, and is for one thread at a time.
bool source_holds_class(const Symbol *source, const Class *klass);

// The URL of the first of the jars that the job has opened that holds `klass`, or NULL. Likewise.
const Symbol *source_among_opened_jars(const Class *klass);

// What hints say of a class's bytes.
uint64_t class_content_hash(Bytes bytes);

// What a jar's directory says of an entry's bytes. It finds a class that is stored under another name.
static inline uint64_t entry_checksum(uint32_t crc, uint64_t size) { return size << 32 | crc; }
uint64_t class_checksum(Bytes bytes);

// Stands for a checksum in a Table.
const void *checksum_key(uint64_t checksum);

// The key in LayerContents.refused of a custom loader's class, whose name alone says too little.
const char *class_refusal_key(Arena *into, const Symbol *name, uint64_t content_hash);
