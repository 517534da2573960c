// The main section of a jar's manifest.
#pragma once

#include "base/options.h"

#define MANIFEST_NAME "META-INF/MANIFEST.MF"

// The value of the main attribute `name`, in any case, with its continuation lines joined; NULL if there is none.
const char *manifest_attribute(Arena *arena, Bytes manifest, const char *name);

// The path that `url`, which this changes, stands for in the jar at the absolute path `jar`. NULL if it is not plainly
// a file's; a directory's ends in a slash.
const char *jar_relative_path(Arena *arena, const char *jar, char *url);

// The same for each word of the manifest's Class-Path.
TextList manifest_class_path(Arena *arena, const char *jar, Bytes manifest);
