#include "base/vector.h"

#include <string.h>

void *vector_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size) {
    uint32_t old_capacity = *capacity;
    *capacity = MAX(old_capacity * 2, 4);
    void *grown = arena_allocate(arena, *capacity * item_size);
    return old_capacity ? memcpy(grown, items, old_capacity * item_size) : grown;
}
