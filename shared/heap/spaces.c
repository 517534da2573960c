// Laying the heap out, and allocating in it.
#include "heap/spaces.h"

#include "base/lock.h"
#include "base/machine.h"
#include "base/options.h"
#include "heap/marks.h"
#include "heap/scan.h"
#include <sys/mman.h>

// Eden and the old generation start with this much in small pages, which keeps small jobs small. Beyond it they are in
// huge pages, which cost a tenth as much for each byte.
#define SMALL_PAGED_BYTES MIB

#define TLAB_BYTES (32 * KIB)  // Zeroed just before use, so it should fit the first-level cache.
#define MIN_LIMIT (2 * MIB)
#define MAX_LIMIT (29 * GIB)  // With the other spaces, what a Ref can reach.
#define SMALL_HEAP_BYTES (126 * MIB)
#define MAX_EDEN_BYTES (512 * MIB)
#define FIRST_EDEN_BYTES (64 * MIB)
#define MIRROR_SLACK (16 * MIB)  // How far heap_allocate_tenured may pass the limit.

enum { POISON = 0xdb };

Heap heap;
LAYERED PinnedSpace pinned_space;
static Lock lock = LOCK_INITIALIZER;  // Over settling, and allocation in the old generation.

static size_t share_of(size_t bytes, double percentage, double by_default) {
    return (size_t)((double)MIN(bytes, SIZE_MAX / 2) * (percentage > 0 ? percentage : by_default) / 100);
}

// The default is HotSpot's: a quarter of memory, or up to half where there is little.
static size_t heap_limit_for(size_t memory_bytes) {
    if (options.memory_bytes) memory_bytes = options.memory_bytes;
    size_t small_share = share_of(memory_bytes, options.small_heap_percentage, 50);
    size_t share = small_share < SMALL_HEAP_BYTES
                       ? small_share
                       : MAX(share_of(memory_bytes, options.heap_percentage, 25), SMALL_HEAP_BYTES);
    size_t limit = options.heap_max ? options.heap_max : MAX(share, options.heap_initial);
    return align_up(MIN(MAX(limit, MIN_LIMIT), MAX_LIMIT), HUGE_PAGE_BYTES);
}

static size_t largest_eden(size_t limit) {
    size_t bytes = options.young_size ? MAX(options.young_size, MIN_LIMIT / 4) : limit / 4;
    return align_up(MIN(MIN(bytes, limit / 2), MAX_EDEN_BYTES), PAGE_BYTES);
}

// Takes `size` bytes, of which the first `lead` lie before a huge page's boundary.
static uint8_t *carve(uintptr_t *cursor, size_t lead, size_t size) {
    uintptr_t start = align_up(*cursor + lead, HUGE_PAGE_BYTES) - lead;
    *cursor = start + size;
    return (uint8_t *)start;
}

static Space carve_space(uintptr_t *cursor, size_t lead, size_t size) {
    uint8_t *start = carve(cursor, lead, size);
    return (Space){start, start, start + size, start};
}

// Returns where the layout ends.
static uintptr_t lay_out(size_t limit) {
    uintptr_t cursor = HEAP_BASE + PINNED_LIMIT;
    heap.eden_room = largest_eden(limit);
    heap.survivor_room = heap.eden_room / 4;
    heap.survivors = carve_space(&cursor, 0, heap.survivor_room);
    heap.spare = carve_space(&cursor, 0, heap.survivor_room);
    heap.eden = carve_space(&cursor, SMALL_PAGED_BYTES, heap.eden_room);
    heap.eden_base = heap.eden.start;
    heap.eden.end = heap.eden.start + MIN(heap.eden_room, SMALL_PAGED_BYTES);
    heap.old = carve_space(&cursor, SMALL_PAGED_BYTES, limit + MIRROR_SLACK + heap.eden_room + heap.survivor_room);
    heap.old_first = object_ref(heap.old.start);

    size_t cards = card_index(heap.old.end) + 1;
    heap.covering = (Ref *)carve(&cursor, 0, cards * sizeof(Ref));
    heap.marks = (uint64_t *)carve(&cursor, 0, cards * sizeof(uint64_t));
    heap.destinations = (Ref *)carve(&cursor, 0, cards * sizeof(Ref));
    heap.work = (Ref *)carve(&cursor, 0, cards * MARK_BITS * sizeof(Ref));
    return cursor;
}

bool heap_create(size_t pinned_bytes) {
    CHECK(pinned_bytes >= pinned_space.bytes);
    uintptr_t start = HEAP_BASE - CARD_TABLE_BYTES;
    uintptr_t end = lay_out(heap_limit_for(options.heap_max ? 0 : machine_physical_bytes()));
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    return mmap((void *)start, end - start, PROT_READ | PROT_WRITE, flags, -1, 0) == (void *)start &&
           mprotect((void *)HEAP_BASE, PINNED_START, PROT_NONE) == 0;
}

Bytes heap_pinned_space(void) { return (Bytes){pinned_start(), pinned_space.bytes}; }

static size_t current_limit(void) { return heap_limit_for(options.heap_max ? 0 : machine_memory_bytes()); }

// A system without huge pages refuses, which does no harm.
static void ask_for_huge_pages(uint8_t *start, const uint8_t *end) {
    if (start < end) madvise(start, (size_t)(end - start), MADV_HUGEPAGE);
}

void heap_settle(void) {
    if (LOAD_ACQUIRE(&heap.limit)) return;
    LOCK_SCOPE(&lock);
    if (heap.limit) return;
    size_t limit = current_limit();
    heap.eden_room = largest_eden(limit);
    heap.eden_wanted = options.young_size ? heap.eden_room : MIN(heap.eden_room, FIRST_EDEN_BYTES);
    heap.full_threshold = MIN(limit / 2, MAX(options.heap_initial, 2 * FIRST_EDEN_BYTES));
    heap.tenure_age = 1;
    ask_for_huge_pages((uint8_t *)object_at(FIRST_MOVABLE), heap.eden_base - SMALL_PAGED_BYTES);
    ask_for_huge_pages(heap.eden_base + SMALL_PAGED_BYTES, heap.old.start);
    ask_for_huge_pages(heap.old.start + SMALL_PAGED_BYTES, heap.old.end);
    STORE_RELEASE(&heap.eden.end, heap.eden.start + heap.eden_wanted);
    STORE_RELEASE(&heap.limit, limit);
}

void eden_resize(void) {
    size_t used = space_used(&heap.old) + space_used(&heap.survivors);
    size_t size = MIN(heap.eden_wanted, heap.limit - MIN(used, heap.limit));

    // In stress mode eden creeps through its room, so that no new object soon takes the place of a poisoned one.
    bool creeps = options.stress_gc && heap.eden.top < heap.eden_base + heap.eden_room / 4;
    heap.eden.start = heap.eden.top = creeps ? heap.eden.top : heap.eden_base;
    heap.eden.end = MIN(heap.eden.start + size, heap.eden_base + heap.eden_room);
    heap.spare.end = heap.spare.start + MIN(size / 4, heap.survivor_room);
}

static void *zeroed(const Space *space, uint8_t *memory, size_t size) {
    if (memory < space->fresh) memset(memory, 0, MIN(size, (size_t)(space->fresh - memory)));
    return memory;
}

static uint8_t *eden_allocate(size_t size) {
    uint8_t *top = __atomic_load_n(&heap.eden.top, __ATOMIC_RELAXED);
    do {
        if (top + size > LOAD_ACQUIRE(&heap.eden.end)) return NULL;
    } while (!__atomic_compare_exchange_n(&heap.eden.top, &top, top + size, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    return zeroed(&heap.eden, top, size);
}

// An object that would waste much of a buffer is allocated beside it.
static void *young_allocate(Tlab *tlab, size_t size) {
    uint8_t *buffer = tlab && size <= TLAB_BYTES / 8 ? eden_allocate(TLAB_BYTES) : NULL;
    if (!buffer) return eden_allocate(size);
    *tlab = (Tlab){buffer + size, buffer + TLAB_BYTES};
    return buffer;
}

void *old_allocate(size_t size, size_t limit) {
    uint8_t *memory = NULL;
    {
        LOCK_SCOPE(&lock);
        if (space_used(&heap.old) + size > limit) return NULL;
        memory = heap.old.top;
        heap.old.top += size;
    }
    covering_record(heap.covering, memory, size);
    return zeroed(&heap.old, memory, size);
}

void *heap_allocate(Tlab *tlab, size_t size) {
    if (!LOAD_ACQUIRE(&heap.limit)) {
        void *memory = young_allocate(tlab, size);
        if (memory) return memory;
        heap_settle();
    }
    bool large = size > heap.eden_wanted / 4;
    return large ? old_allocate(size, heap.full_threshold) : young_allocate(tlab, size);
}

void *heap_allocate_tenured(size_t size) {
    size_t room = (size_t)(heap.old.end - heap.old.start);
    return old_allocate(align_up(size, 8), room - heap.eden_room - heap.survivor_room);
}

void space_cut(Space *space, uint8_t *top) {
    if (options.stress_gc && top < space->top) memset(top, POISON, (size_t)(space->top - top));
    space->fresh = MAX(space->fresh, space->top);
    if (space == &heap.eden) {
        space->start = space->top;  // Empty, until eden_resize says where it goes on.
    } else {
        space->top = top;
    }
}

void spaces_reset(uint8_t *old_top) {
    memset(card_of(heap.old.start), CARD_CLEAN, align_up(space_used(&heap.old), CARD_BYTES) >> CARD_SHIFT);
    space_cut(&heap.old, old_top);
    space_cut(&heap.eden, heap.eden.start);
    space_cut(&heap.survivors, heap.survivors.start);
}

void marks_clear(void) {
    const Space *spaces[] = {&heap.old, &heap.survivors, &heap.eden};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        size_t first = card_index(spaces[i]->start);
        memset(&heap.marks[first], 0, (card_index(spaces[i]->top) + 1 - first) * sizeof(uint64_t));
    }
}

HeapUsage heap_usage(void) {
    HeapUsage usage = heap.usage;
    size_t elder = space_used(&heap.old) + space_used(&heap.survivors);
    size_t planned = heap.limit ? MAX(elder, heap.full_threshold) + heap.eden_wanted : 3 * FIRST_EDEN_BYTES;
    usage.limit = heap.limit ? heap.limit : current_limit();
    usage.committed = MIN(MAX(planned, options.heap_initial), usage.limit);
    usage.used = MIN(elder + space_used(&heap.eden), usage.committed);
    return usage;
}
