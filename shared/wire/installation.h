// The programs of one build of Carafe, which lie side by side.
#pragma once

#include "base/common.h"

enum { BUILD_ID_LENGTH = 16 };

// A hash of the sources and the compiler's flags, in hex digits: the same in all programs of one build.
extern const char build_id[BUILD_ID_LENGTH + 1];

// The running program's path, without symbolic links; empty if /proc does not tell. The first call must be alone.
const char *installation_self(void);

// The path of the program `name` that belongs with the running one, as a malloc block; NULL if /proc does not tell.
char *installation_program(const char *name);
