// Reading class files from jars and folders.
#pragma once

#include "base/arena.h"
#include <zip.h>

enum { FIRST_VERSIONED_RELEASE = 8, RELEASE = 17 };  // Of the folders of a multi-release jar.
enum { ENTRY_SIZE_LIMIT = 16 << 20 };

// Each gives `data` NULL if the entry or file is too large or damaged. With ZIP_FL_COMPRESSED for `flags`, an entry is
// given as it is stored. The build fails once all entries together are too large.
Bytes archive_read_entry(Arena *arena, zip_t *jar, zip_int64_t index, zip_flags_t flags);
Bytes class_file_read(Arena *arena, const char *path);

// The jar that is the entry `name` of `outer`, or NULL. It stays open, and in memory.
zip_t *archive_open_nested(zip_t *outer, const char *name);
