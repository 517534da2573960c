// Choosing the jar entries that a layer holds inflated (jdk/inflated.h): those whose sizes hints have named.
#pragma once

#include "jdk/inflated.h"
#include <zip.h>

// A jar that the application takes classes from. It stays open.
void streams_add_jar(zip_t *jar);

// Call once the hinted classes are loaded, since their entries share their bytes. Returns the sizes that fit an entry.
StreamSizesList streams_keep(Arena *into, StreamSizesList hinted);
