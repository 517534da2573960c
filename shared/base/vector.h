// Growable arrays in an arena. A zeroed vector is empty; growing moves the items and leaves the old copy intact.
#pragma once

#include "base/arena.h"

#define VECTOR(Type)                                                                                                   \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

#define VECTOR_PUSH(arena, vector, ...)                                                                                \
    do {                                                                                                               \
        __auto_type pushed_to = (vector);                                                                              \
        __typeof__(*pushed_to->items) pushed = (__VA_ARGS__);                                                          \
        if (pushed_to->count == pushed_to->capacity)                                                                   \
            pushed_to->items = vector_grow(arena, pushed_to->items, &pushed_to->capacity, sizeof(pushed));             \
        pushed_to->items[pushed_to->count++] = pushed;                                                                 \
    } while (0)

// Runs the following statement with `item` pointing to each item. The vector must not grow meanwhile.
#define VECTOR_EACH(item, vector)                                                                                      \
    for (__typeof__(&*(vector)->items) item = (vector)->items; (item) && (item) < (vector)->items + (vector)->count;   \
         (item)++)

void *vector_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size);
