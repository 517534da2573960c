// The catalog's listings of classes and strings (wire/listing.h). They may have hundreds of thousands of rows, so these
// are chosen, sorted and printed as texts, without a JSON object for each.
#pragma once

#include "client/tool/output.h"
#include "wire/listing.h"

// A listing's cells. The two before them tell of its layer.
typedef const char *const *Row;
enum { CELL_LAYER_KEY = -2, CELL_LAYER_NAME };

typedef VECTOR(Row) Rows;

typedef struct ListingKind {
    const char *name;  // Of its column in the catalog.
    int width;
    Column columns[COLUMN_LIMIT];
    int cells[COLUMN_LIMIT];  // What each column shows.
    const char *if_empty, *if_none_matches;
} ListingKind;

extern const ListingKind class_listing;

// The rows of the layer `key`, or of all for NULL, layer after layer. Skips layers in which no cell contains `part`.
// Ends the tool on an error.
Rows listings_read(Arena *arena, const ListingKind *kind, const char *key, const char *part);

// The whole of a command that lists them, with a pattern for the first cell as its operand.
int listings_command(const ListingKind *kind, const Invocation *invocation);
