// The module path, as part of an application's identity. Any change to it may change the module graph, on which the
// whole layer rests, so each state of its files gets a layer of its own.
#pragma once

#include "base/arena.h"
#include "wire/cache.h"

#define MODULE_PATH_PROPERTY "jdk.module.path"
#define MODULE_STAMPS_PROPERTY "jdk.module.path.stamps"

// The jars on `path` and in its folders, absolute and joined by colons. NULL if it has anything else that may be a
// module, such as an exploded one.
const char *module_path_jars(Arena *arena, const char *path);

// A hash of the stamps that those jars have now.
Key module_path_stamps(Arena *arena, const char *jars);
