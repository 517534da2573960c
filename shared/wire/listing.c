#include "wire/listing.h"

#include <stdlib.h>
#include <string.h>

static int compare_rows(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

Bytes listing_pack(Arena *arena, Cells cells, size_t width) {
    if (cells.count) qsort(cells.items, cells.count / width, width * sizeof(char *), compare_rows);
    size_t length = 0;
    VECTOR_EACH (cell, &cells) length += strlen(*cell) + 1;
    char *start = arena_allocate(arena, length + 1), *out = start;
    VECTOR_EACH (cell, &cells) out = stpcpy(out, *cell) + 1;
    return (Bytes){(const uint8_t *)start, length};
}
