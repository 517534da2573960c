// A layer's lists of classes and strings, which the builder makes, the daemon keeps in the catalog and the tool prints.
// A listing is the cells of its rows, each a text with a NUL after it. The rows are in the order of their first cells.
// One block for a layer, because reading 100,000 rows through SQL takes longer than a command may.
#pragma once

#include "base/vector.h"

// Counts are in decimal, and truths are "yes" or "no". Names and strings are in modified UTF-8.
enum { CELL_NAME, CELL_LOADER, CELL_SOURCE, CELL_VERIFIED, CELL_METHODS, CELL_COMPILED, CLASS_CELLS };
enum { CELL_TEXT, CELL_LENGTH, STRING_CELLS };

typedef VECTOR(const char *) Cells;

// Sorts `cells`, of which `width` make a row, and returns their listing.
Bytes listing_pack(Arena *arena, Cells cells, size_t width);
