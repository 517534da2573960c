// What the daemon is told of a finished layer.
#pragma once

#include "base/arena.h"
#include "proto/builder.pb-c.h"

// Adds the classes, strings and code that the layer beneath lacks.
void build_describe(Arena *arena, Wire__BuildResult *result);
