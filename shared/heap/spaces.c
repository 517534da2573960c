// Laying the heap out, and taking memory from the system and giving it back.
#include "heap/spaces.h"

#include "base/log.h"
#include "base/machine.h"
#include "base/options.h"
#include "heap/card_roots.h"
#include "heap/old.h"
#include "heap/paging.h"
#include "heap/scan.h"
#include <sys/mman.h>

#define MIRROR_SLACK (16 * MIB)  // How far heap_allocate_tenured may pass the limit.

Heap heap;
static uintptr_t mapping_end;
LAYERED PinnedSpace pinned_space;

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

static void *carve_table(uintptr_t *cursor, size_t count, size_t item_size) {
    return carve(cursor, 0, count * item_size);
}

// Those from the marks on hold nothing while the collectors are idle.
static void lay_out_tables(uintptr_t *cursor) {
    size_t cards = card_index(heap.old.end) + CARD_GROUP, regions = cards * CARD_BYTES / REGION_BYTES + 1;
    size_t words = cards * CARD_WORDS;
    heap.region_states = carve_table(cursor, regions, sizeof(uint8_t));
    heap.region_batches = carve_table(cursor, regions, sizeof(uint8_t));
    heap.covering = carve_table(cursor, cards, sizeof(Ref));
    heap.marks = carve_table(cursor, cards, sizeof(uint64_t));
    heap.destinations = carve_table(cursor, cards, sizeof(Ref));
    heap.region_live = carve_table(cursor, regions, sizeof(uint32_t));
    heap.card_set_length = align_up(cards / CARD_GROUP + 1, PAGE_BYTES / sizeof(uint64_t));
    heap.card_sets = carve_table(cursor, (1 + MAX_BATCHES) * heap.card_set_length, sizeof(uint64_t));
    heap.work = carve_table(cursor, words, sizeof(Ref));
    heap.mark_stack = carve_table(cursor, 2 * words, sizeof(Ref));
    heap.card_roots = carve_table(cursor, words, sizeof(CardRoot));
}

// Returns where the layout ends.
static uintptr_t lay_out(Sizes sizes) {
    uintptr_t cursor = HEAP_BASE + PINNED_LIMIT;
    heap.eden_room = sizes.eden_most;
    heap.survivor_room = align_up(heap.eden_room / sizes.survivor_ratio, PAGE_BYTES);
    heap.old_room = sizes.limit + MIRROR_SLACK;
    heap.survivors = carve_space(&cursor, 0, heap.survivor_room);
    heap.spare = carve_space(&cursor, 0, heap.survivor_room);
    heap.eden = carve_space(&cursor, SMALL_PAGED_BYTES, heap.eden_room);
    heap.eden_base = heap.eden.start;
    heap.eden_unprepared = heap.eden_base + SMALL_PAGED_BYTES;
    heap.eden.end = heap.eden.start + MIN(sizes.eden_first, SMALL_PAGED_BYTES);
    heap.old = carve_space(&cursor, SMALL_PAGED_BYTES,
                           heap.old_room + 2 * (heap.eden_room + heap.survivor_room) +
                               (size_t)(MAX_WORKERS + 1) * REGION_BYTES);
    heap.old_first = object_ref(heap.old.start);
    lay_out_tables(&cursor);
    return cursor;
}

// Lays the heap out as `options` size it, with `spare_bytes` of address space to be left over.
static bool reserve(size_t spare_bytes) {
    uintptr_t start = HEAP_BASE - CARD_TABLE_BYTES;
    mapping_end = align_up(lay_out(sizes_for(options.heap_max ? 0 : machine_physical_bytes())), PAGE_BYTES);
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    void *mapping = mmap((void *)start, mapping_end - start + spare_bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
    return mapping == (void *)start && (!spare_bytes || munmap((void *)mapping_end, spare_bytes) == 0);
}

// Under a limit on address space, as batch schedulers set, the default heap is the largest that leaves room for what
// is reserved later: monitors, handles, threads, and a stack for each of the collector's helpers.
static COLD bool reserve_what_fits(void) {
    for (size_t limit = sizes_in_force().limit; limit >= MAX(options.heap_initial, 16 * MIB); limit = limit / 4 * 3) {
        options.heap_max = limit;
        if (reserve(4 * GIB + (sizes_worker_count() - 1) * (PINNED_LIMIT + limit))) return true;
    }
    return false;
}

bool heap_create(size_t pinned_bytes) {
    CHECK(pinned_bytes >= pinned_space.bytes);
    if (!(options.heap_max || machine_address_bytes() == SIZE_MAX ? reserve(0) : reserve_what_fits())) return false;
    if (log_is_configured() || options.pretouch || options.pretenure_bytes) heap_settle();
    return mprotect((void *)HEAP_BASE, PINNED_START, PROT_NONE) == 0;
}

Bytes heap_pinned_space(void) { return (Bytes){pinned_start(), pinned_space.bytes}; }

static void touch(uint8_t *start, size_t size) {
    for (volatile uint8_t *page = start; page < start + size; page += PAGE_BYTES) *page = 0;
}

void spaces_open(void) {
    paging_start();
    if (options.pretouch) {
        size_t initial = heap_usage().committed;
        touch(heap.eden.start, heap.eden_wanted);
        touch(heap.old.start, initial - MIN(initial, heap.eden_wanted));
    }
    heap.spare.end = heap.spare.start + MIN(heap.eden_wanted / heap.sizes.survivor_ratio, heap.survivor_room);
    STORE_RELEASE(&heap.eden.end, heap.eden.start + heap.eden_wanted);
}

void eden_resize(void) {
    size_t used = old_used() + space_used(&heap.survivors);
    size_t room = heap.sizes.limit - MIN(used, heap.sizes.limit), size = MIN(heap.eden_wanted, room);

    // Eden and the copy that a collection makes of it are resident at once, and a control group kills for that.
    bool is_cramped = size > room / 2 && sizes_strain_memory(&heap.sizes);
    if (is_cramped) size = align_up(room / 2, PAGE_BYTES);

    // In stress mode eden creeps through its room, so that no new object soon takes the place of a poisoned one.
    bool creeps = options.stress_gc && heap.eden.top < heap.eden_base + heap.eden_room / 4;
    heap.eden.start = heap.eden.top = creeps ? heap.eden.top : heap.eden_base;
    heap.eden.end = MIN(heap.eden.start + size, heap.eden_base + heap.eden_room);
    heap.spare.end = heap.spare.start + MIN(size / heap.sizes.survivor_ratio, heap.survivor_room);
    if (!is_cramped) return;
    space_release(&heap.eden, heap.eden.end);
    space_release(&heap.spare, heap.spare.end);
}

void *space_zero(const Space *space, uint8_t *memory, size_t size) {
    if (memory < space->fresh) memset(memory, 0, MIN(size, (size_t)(space->fresh - memory)));
    return memory;
}

void memory_release(void *start, const void *end) {
    if (start < end) madvise(start, (size_t)((const uint8_t *)end - (uint8_t *)start), MADV_DONTNEED);
}

void space_release(Space *space, const uint8_t *from) {
    uint8_t *kept = (uint8_t *)align_up((uintptr_t)MAX(from, space->top), PAGE_BYTES);
    if (kept >= space->fresh) return;
    // Whole huge pages, but the next space may begin inside the last of them.
    uint8_t *end = (uint8_t *)align_up((uintptr_t)space->fresh, HUGE_PAGE_BYTES);
    uint8_t *next = kept < heap.eden_base ? heap.eden_base : kept < heap.old.start ? heap.old.start : end;
    memory_release(kept, MIN(end, next));
    space->fresh = kept;
}

void spaces_release(bool with_tables) {
    Space *spaces[] = {&heap.eden, &heap.survivors, &heap.spare, &heap.old};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) space_release(spaces[i], NULL);
    old_release_free_regions();
    if (with_tables) memory_release(heap.marks, (void *)mapping_end);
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
    old_reset(old_top);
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
