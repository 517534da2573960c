// The jars that a program has opened through java.io, ZipFile included. A class loader that names no code source has
// most likely read its classes from one of them.
#pragma once

#include "base/options.h"

// Their paths as the program gave them, each once, in `arena`. Any thread.
TextList opened_jars(Arena *arena);
