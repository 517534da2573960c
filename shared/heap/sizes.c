#include "heap/sizes.h"

#include "base/machine.h"

#define MIN_LIMIT (2 * MIB)
#define MAX_LIMIT (29 * GIB)
#define SMALL_HEAP_BYTES (126 * MIB)
#define BESIDE_HEAP_BYTES (64 * MIB)  // Layers, stacks and the like.

// What a Ref can reach, less the pinned space and rounding. The young generation takes its own room from this and, so
// that promotion cannot fail, twice as much again in the old one.
#define ADDRESSABLE_BYTES (32 * GIB - 512 * MIB)

#define MIN_EDEN_BYTES (256 * KIB)
#define MAX_EDEN_BYTES (512 * MIB)

// At 512 MiB, four long jobs spent more on fresh pages than they saved in collections, and took twice the memory.
#define AMPLE_EDEN_BYTES (128 * MIB)

enum { HEAP_PERCENTAGE = 25, SMALL_HEAP_PERCENTAGE = 50, OWN_SURVIVOR_RATIO = 4, HOTSPOT_SURVIVOR_RATIO = 8 };

static size_t share_of(size_t bytes, double percentage, double by_default) {
    return (size_t)((double)MIN(bytes, SIZE_MAX / 2) * (percentage > 0 ? percentage : by_default) / 100);
}

// The default is HotSpot's: a quarter of memory, or up to half where there is little.
static size_t limit_for(size_t memory_bytes) {
    if (options.memory_bytes) memory_bytes = options.memory_bytes;
    size_t small_share = share_of(memory_bytes, options.small_heap_percentage, SMALL_HEAP_PERCENTAGE);
    size_t share = small_share < SMALL_HEAP_BYTES
                       ? small_share
                       : MAX(share_of(memory_bytes, options.heap_percentage, HEAP_PERCENTAGE), SMALL_HEAP_BYTES);
    size_t limit = options.heap_max ? options.heap_max : MAX(share, options.heap_initial);
    return align_up(MIN(MAX(limit, MIN_LIMIT), MAX_LIMIT), HUGE_PAGE_BYTES);
}

// Eden's part of a young generation that was asked for.
static size_t eden_in(const Sizes *sizes, size_t young_bytes) {
    young_bytes = MIN(young_bytes, MIN(sizes->limit, (ADDRESSABLE_BYTES - sizes->limit) / 3));
    size_t eden_bytes = young_bytes - 2 * (young_bytes / ((size_t)sizes->survivor_ratio + 2));
    return align_up(MAX(eden_bytes, MIN_EDEN_BYTES), PAGE_BYTES);
}

static size_t young_part(size_t heap_bytes) {
    return options.new_ratio.is_given ? heap_bytes / ((size_t)options.new_ratio.value + 1) : 0;
}

Sizes sizes_for(size_t memory_bytes) {
    Sizes sizes = {.limit = limit_for(memory_bytes)};
    size_t most = options.young_max ?: young_part(sizes.limit);
    size_t least = options.young_initial ?: MIN(most, young_part(options.heap_initial));
    sizes.survivor_ratio = tunable(options.survivor_ratio, most || least ? HOTSPOT_SURVIVOR_RATIO : OWN_SURVIVOR_RATIO);

    size_t own_choice = MIN(MIN(sizes.limit / 4, MAX_EDEN_BYTES), eden_in(&sizes, SIZE_MAX));
    sizes.eden_least = eden_in(&sizes, least);
    sizes.eden_most = MAX(most ? eden_in(&sizes, most) : own_choice, sizes.eden_least);
    sizes.eden_first = least ? sizes.eden_least : MIN(FIRST_EDEN_BYTES, sizes.eden_most);
    sizes.eden_ample = most ? sizes.eden_most : AMPLE_EDEN_BYTES;
    return sizes;
}

Sizes sizes_in_force(void) { return sizes_for(options.heap_max ? 0 : machine_memory_bytes()); }

bool sizes_strain_memory(const Sizes *sizes) {
    return sizes->limit + 2 * sizes->eden_most + BESIDE_HEAP_BYTES > (options.memory_bytes ?: machine_memory_bytes());
}

uint32_t sizes_worker_count(void) {
    uint32_t count = options.gc_threads ?: options.use_serial ? 1 : machine_processor_count();
    return MIN(count, MAX_WORKERS);
}

static void fill_in(Tunable *flag, size_t value) { flag->value = tunable(*flag, (uint32_t)value); }

void sizes_describe(Options *all) {
    Sizes sizes = sizes_in_force();
    all->heap_max = sizes.limit;
    all->young_initial = sizes_young_bytes(&sizes, sizes.eden_first);
    all->young_max = sizes_young_bytes(&sizes, sizes.eden_most);
    all->heap_percentage = all->heap_percentage > 0 ? all->heap_percentage : HEAP_PERCENTAGE;
    all->small_heap_percentage = all->small_heap_percentage > 0 ? all->small_heap_percentage : SMALL_HEAP_PERCENTAGE;
    all->metaspace_initial = all->metaspace_initial ?: DEFAULT_METASPACE_THRESHOLD;
    all->use_g1 |= options_want_low_pauses() && !options.use_cms;
    all->gc_threads = sizes_worker_count();
    fill_in(&all->new_ratio, MAX(sizes.limit / all->young_max, 2) - 1);
    fill_in(&all->survivor_ratio, sizes.survivor_ratio);
    fill_in(&all->tenuring_threshold, DEFAULT_TENURING_THRESHOLD);
    fill_in(&all->target_survivor_percent, DEFAULT_TARGET_SURVIVOR_PERCENT);
    fill_in(&all->tlab_waste_percent, DEFAULT_TLAB_WASTE_PERCENT);
    fill_in(&all->pause_millis, DEFAULT_PAUSE_MILLIS);
    fill_in(&all->initiating_percent, DEFAULT_INITIATING_PERCENT);
}
