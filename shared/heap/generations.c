#include "heap/generations.h"

#include "heap/spaces.h"

// The spaces may be changing, so each figure is held to what the whole leaves for it.
static SpaceUsage take_space(SpaceUsage *rest, size_t used, size_t capacity) {
    used = MIN(used, rest->used);
    capacity = MIN(MAX(capacity, used), rest->capacity - (rest->used - used));
    *rest = (SpaceUsage){rest->used - used, rest->capacity - capacity};
    return (SpaceUsage){used, capacity};
}

Generations heap_generations(void) {
    Generations usage = {.all = heap_usage()};
    Sizes sizes = LOAD_ACQUIRE(&heap.is_settled) ? heap.sizes : sizes_in_force();
    size_t eden_bytes = heap.eden_wanted ?: sizes.eden_first;
    usage.old = (SpaceUsage){usage.all.used, usage.all.committed};
    usage.eden = take_space(&usage.old, space_used(&heap.eden), eden_bytes);
    usage.survivors = take_space(&usage.old, space_used(&heap.survivors), eden_bytes / sizes.survivor_ratio);
    return usage;
}
