// Text as a terminal shows it. Names come from class files and command lines, and must not steer the terminal.
#pragma once

#include "base/common.h"

// Whether the text is all printable ASCII.
bool glyphs_are_plain(const char *text, size_t length);

// In a terminal's columns.
int glyphs_width(const char *text);

// Prints `?` for each control character, and `...` for the middle of a text that is wider than `room`. Returns the
// width that it has printed.
int glyphs_print(const char *text, int room);
