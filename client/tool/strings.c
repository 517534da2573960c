#include "client/tool/listings.h"

// An application's layer holds the JDK's strings too, but its listing leaves them out.
static const ListingKind string_listing = {
    "strings",
    STRING_CELLS,
    {{"LAYER", "layer", FORMAT_TEXT}, {"LENGTH", "length", FORMAT_COUNT}, {"STRING", "text", FORMAT_TEXT}},
    {CELL_LAYER_NAME, CELL_LENGTH, CELL_TEXT},
    "No string is shared.",
    "No shared string matches.",
};

int command_strings(Invocation invocation) { return listings_command(&string_listing, &invocation); }
