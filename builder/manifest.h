// The main section of a jar's manifest.
#pragma once

#include "base/arena.h"

// The value of the main attribute `name`, in any case, with its continuation lines joined; NULL if there is none.
const char *manifest_attribute(Arena *arena, Bytes manifest, const char *name);
