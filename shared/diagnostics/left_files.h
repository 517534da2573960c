// The files that a job keeps in /tmp for tools to find, which go when it halts.
#pragma once

#include "base/common.h"

typedef enum LeftFile { LEFT_COUNTERS, LEFT_SOCKET, LEFT_FILE_COUNT } LeftFile;

// Calls `make`, unless the job is halting. If that succeeds, `remove` is called before the process ends.
bool left_file_make(LeftFile file, bool (*make)(void), void (*remove)(void));
