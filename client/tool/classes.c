#include "client/tool/listings.h"

const ListingKind class_listing = {
    "classes",
    CLASS_CELLS,
    {
        {"NAME", "name", FORMAT_TEXT},
        {"LOADER", "loader", FORMAT_TEXT, .is_spare = true},
        {"VERIFIED", "verified", FORMAT_YES_NO, .is_spare = true},
        {"METHODS", "methods", FORMAT_COUNT, .is_spare = true},
        {"COMPILED", "compiled_methods", FORMAT_COUNT, .is_spare = true},
        {"LAYER", "layer", FORMAT_TEXT},
        {"SOURCE", "source", FORMAT_TEXT},
    },
    {CELL_NAME, CELL_LOADER, CELL_VERIFIED, CELL_METHODS, CELL_COMPILED, CELL_LAYER_NAME, CELL_SOURCE},
    "No class is cached.",
    "No cached class matches.",
};

int command_classes(Invocation invocation) { return listings_command(&class_listing, &invocation); }
