// What the options for the heap and its logs mean together. A mistake ends the process with java's message and status.
#pragma once

#include "base/common.h"

// Applies -Xlog, -Xloggc and -verbose:gc. Returns false for any other word.
MUST_CHECK bool heap_options_apply_word(const char *word);

// Once all options are known: checks that they agree, and turns the older logging flags into -Xlog.
void heap_options_finish(void);
