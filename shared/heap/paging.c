#include "heap/paging.h"

#include "base/activity.h"
#include "base/futex.h"
#include "base/lock.h"
#include "base/options.h"
#include "heap/old.h"
#include "heap/scan.h"
#include <sys/mman.h>

// Only so much is ever in small pages: a long job gains more from huge ones than they cost, however slow they are.
#define WATCHED_EDEN_BYTES FIRST_EDEN_BYTES
#define WATCHED_OLD_BYTES (32 * MIB)

// A thread of its own fetches eden's small pages, in batches, and keeps ahead of the program by up to two steps.
#define SMALL_BATCH_BYTES (256 * KIB)
#define PAGER_LEAD_BYTES (2 * HUGE_PAGE_BYTES)

#define SLOW_HUGE_PAGE_NANOS NANOS_PER_MILLI  // What 512 small ones cost.

static Lock lock = LOCK_INITIALIZER;
static bool are_huge_pages_slow;
static uint32_t steps_taken;  // By eden's top, since then. The pager sleeps on it.

// A system without huge pages refuses, which does no harm.
static void advise(uint8_t *start, const uint8_t *end, int advice) {
    if (start < end) madvise(start, (size_t)(end - start), advice);
}

// The part of a table with an entry for each card that only a large old generation reaches.
static void ask_for_huge_table(void *table, size_t item_size) {
    uintptr_t start = (uintptr_t)table + card_index(heap.old.start + LARGE_OLD_BYTES) * item_size;
    uintptr_t end = (uintptr_t)table + card_index(heap.old.end) * item_size;
    advise((uint8_t *)align_up(start, HUGE_PAGE_BYTES), (uint8_t *)align_up(end, PAGE_BYTES), MADV_HUGEPAGE);
}

void paging_start(void) {
    if (options.small_pages) return;
    advise((uint8_t *)object_at(FIRST_MOVABLE), heap.eden_base - SMALL_PAGED_BYTES, MADV_HUGEPAGE);
    advise(heap.eden_base + SMALL_PAGED_BYTES, heap.old.start, MADV_HUGEPAGE);
    advise(heap.old.start + SMALL_PAGED_BYTES, heap.old.end, MADV_HUGEPAGE);
    ask_for_huge_table(card_at(0), sizeof(uint8_t));
    ask_for_huge_table(heap.covering, sizeof(Ref));
    ask_for_huge_table(heap.marks, sizeof(uint64_t));
}

static void start_in_small_pages(uint8_t *start, size_t room, size_t size) {
    advise(start, start + MIN(room, size), MADV_NOHUGEPAGE);
}

static uint8_t *watched_end(void) { return heap.eden_base + MIN(WATCHED_EDEN_BYTES, heap.eden_wanted); }

static void *run_pager(void *first) {
    pthread_setname_np(pthread_self(), "Heap pager");
    for (uint8_t *next = first; next < watched_end(); next += SMALL_BATCH_BYTES) {
        for (uint32_t seen; seen = LOAD_ACQUIRE(&steps_taken), next >= LOAD_ACQUIRE(&heap.eden.top) + PAGER_LEAD_BYTES;)
            futex_wait(&steps_taken, seen, NO_DEADLINE);
        next = MAX(next, (uint8_t *)align_up((uintptr_t)LOAD_ACQUIRE(&heap.eden.top), SMALL_BATCH_BYTES));
        heap_prepare_memory((Bytes){next, SMALL_BATCH_BYTES});
    }
    return NULL;
}

// Without the pager, pages come one by one as they are touched.
static void turn_to_small_pages(uint8_t *next) {
    are_huge_pages_slow = true;
    size_t survivor_bytes = align_up(WATCHED_EDEN_BYTES / heap.sizes.survivor_ratio, PAGE_BYTES);
    start_in_small_pages(heap.eden_base, heap.eden_room, WATCHED_EDEN_BYTES);
    start_in_small_pages(heap.survivors.start, heap.survivor_room, survivor_bytes);
    start_in_small_pages(heap.spare.start, heap.survivor_room, survivor_bytes);
    start_in_small_pages(heap.old.start, heap.old_room, WATCHED_OLD_BYTES);
    pthread_t pager;
    if (sizes_worker_count() > 1 && pthread_create(&pager, NULL, run_pager, next) == 0) pthread_detach(pager);
}

// Not by the wall clock, which would count the turns of other processes too.
static bool is_slow_to_get(uint8_t *huge_page) {
    ACTIVITY_SCOPE(ACTIVITY_PAGING);
    int64_t before = thread_cpu_nanos();
    heap_prepare_memory((Bytes){huge_page, PAGE_BYTES});
    return thread_cpu_nanos() - before > SLOW_HUGE_PAGE_NANOS;
}

void paging_prepare_eden_slow(uint8_t *address) {
    LOCK_SCOPE(&lock);
    if (address < heap.eden_unprepared) return;
    uint8_t *next = (uint8_t *)align_up((uintptr_t)address + 1, HUGE_PAGE_BYTES);
    if (are_huge_pages_slow) {
        STORE_RELEASE(&steps_taken, steps_taken + 1);
        futex_wake_one(&steps_taken);
    } else if (options.small_pages || is_slow_to_get(next - HUGE_PAGE_BYTES)) {
        turn_to_small_pages(next);
    }
    STORE_RELEASE(&heap.eden_unprepared, next < watched_end() ? next : heap.old.start);
}
