// The files that a command line names.
#pragma once

#include "base/arena.h"

// The whole of a file, which may be a pipe, followed by a NUL. `data` is NULL if it cannot be read.
Bytes file_read(Arena *arena, const char *path);

// Replaces each entry of `class_path` that ends in "*" by the jars of that folder.
const char *class_path_expand(Arena *arena, const char *class_path);

typedef enum JarState { JAR_PLAUSIBLE, JAR_UNREADABLE, JAR_CORRUPT } JarState;

// Whether `path` opens and ends as a zip file does. The class library finds whatever else is wrong with it.
JarState jar_check(const char *path);
