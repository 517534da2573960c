// Reading jars from C in a job, through the JDK's own libzip. Few jobs need that, so it is loaded on first use.
#pragma once

#include "base/arena.h"

// The entry's contents, in `arena`; `data` is NULL if there are none. The first keeps the jar open for the next call.
Bytes jar_read_entry(Arena *arena, const char *path, const char *name);
Bytes jar_read_entry_and_close(Arena *arena, const char *path, const char *name);
