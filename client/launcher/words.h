// Splitting argument files and environment variables into words, which are allocated in `arena`.
#pragma once

#include "base/options.h"

// An argument file has comments, and within quotes it has escapes and continued lines.
TextList words_of_argument_file(Arena *arena, Bytes text);

// A variable such as JAVA_TOOL_OPTIONS has only quotes. Returns false if one is not closed.
MUST_CHECK bool words_of_variable(Arena *arena, const char *text, TextList *words);
