// The heap's own state, shared by the files of this folder.
//
// After the pinned space come two survivor spaces, eden, the old generation, and the collector's side tables. All of
// it is one mapping that costs nothing until touched. The old generation has address space for the heap's limit and
// twice the young generation besides, so a promotion never fails: the limit is enforced between collections.
#pragma once

#include "heap/collector.h"
#include "heap/sizes.h"

typedef struct Space {
    uint8_t *start, *top, *end;
    uint8_t *fresh;  // Memory above both this and `top` has not been used since the system zeroed it.
} Space;

typedef struct Heap {
    Space eden;
    Space survivors, spare;           // They swap at each young collection; `spare` is empty in between.
    Space old;                        // See heap/old.h.
    uint8_t *eden_base;               // Where eden starts, but in stress mode.
    uint8_t *eden_unprepared;         // See heap/paging.h.
    size_t eden_room, survivor_room;  // The address space that they have.
    size_t old_room;                  // What the old generation has, less what a promotion may need.
    Ref old_first;                    // Movable objects below this are young.

    // With an entry for each card from HEAP_BASE on.
    Ref *covering;      // In the old generation: the object that holds the card's first byte.
    uint64_t *marks;    // A bit for each word. All clear but during a full collection or a cycle.
    Ref *destinations;  // While compacting: where the card's first live word goes.

    // With an entry for each region from HEAP_BASE on.
    uint8_t *region_states;   // See heap/old.h.
    uint8_t *region_batches;  // See heap/defragment.h.
    uint32_t *region_live;    // Marked bytes.

    uint64_t *card_sets;  // With a bit for each card: the modified cards, and then a set for each batch.
    size_t card_set_length;
    Ref *work;         // A stack with room for every object.
    Ref *mark_stack;   // With room for every reference.
    void *card_roots;  // Likewise; see heap/card_roots.h.

    bool is_settled;  // Whether the rest is known.
    Sizes sizes;
    uint32_t worker_count;
    bool is_low_pause;
    bool is_marking;                // The old generation, while the program runs.
    bool is_sifting;                // Marking is near its end; see heap/marker.h.
    bool is_shrunk;                 // The job has gone quiet, and its spare memory has been given back.
    size_t eden_wanted;             // Its size, where the limit leaves room for that.
    size_t old_threshold;           // How far the old generation grows before it is collected.
    size_t large_limit;             // How far large objects may fill it before the next young collection.
    size_t live_bytes;              // After the last collection of the old generation.
    uint32_t tenure_age;            // A survivor that has reached this age is promoted.
    HeapUsage usage;                // Only its counts and times are kept up.
    uint64_t demanded_collections;  // Those that the program has caused.
} Heap;

extern Heap heap;

typedef struct PinnedSpace {
    size_t bytes;
    const Ref *covering;  // As Heap has it.
} PinnedSpace;

extern PinnedSpace pinned_space;

enum { FIRST_MOVABLE = PINNED_LIMIT >> REF_SHIFT, CACHE_LINE = 64 };
enum { CARD_BYTES = 1 << CARD_SHIFT, CARD_WORDS = CARD_BYTES >> REF_SHIFT, CARD_GROUP = 64 };
enum { REGION_BYTES = 256 << 10, REGION_WORDS = REGION_BYTES >> REF_SHIFT, MAX_BATCHES = 120 };
enum { POISON = 0xdb };  // Of dead objects, in stress mode.

static inline uint8_t *pinned_start(void) { return (uint8_t *)HEAP_BASE + PINNED_START; }
static inline uint8_t *pinned_top(void) { return pinned_start() + pinned_space.bytes; }
static inline bool is_young(Ref ref) { return ref - FIRST_MOVABLE < heap.old_first - FIRST_MOVABLE; }
static inline size_t space_used(const Space *space) { return (size_t)(space->top - space->start); }
static inline size_t card_index(const void *address) { return ((uintptr_t)address - HEAP_BASE) >> CARD_SHIFT; }

// Notes an object in a table of the objects that cover each card's first byte.
static inline void covering_record(Ref *covering, const uint8_t *object, size_t size) {
    for (size_t card = card_index(object - 1) + 1; card <= card_index(object + size - 1); card++)
        covering[card] = object_ref(object);
}

// Gives up all that lies above `top`. In stress mode that is poisoned, so that a stale Ref fails at once.
void space_cut(Space *space, uint8_t *top);

// Zeroes what has just been allocated in `space`, as far as it needs that, and returns it.
void *space_zero(const Space *space, uint8_t *memory, size_t size);

// Gives the system back the memory of `space` that lies above both `from` and its top.
void space_release(Space *space, const uint8_t *from);

// The same for all spaces, and for the side tables unless a cycle is using them.
void spaces_release(bool with_tables);

// Makes the spaces ready for the sizes that have just been settled.
void spaces_open(void);

// Whole pages, which read as zeroes afterwards.
void memory_release(void *start, const void *end);

// Cleans the cards of the old generation and empties the young one, once its objects have moved out.
void spaces_reset(uint8_t *old_top);

// A collection of the old generation has found `live_bytes`.
void old_note_collected(size_t live_bytes);

// By how much the old generation should grow from there before the next, the limit aside.
size_t old_wanted_growth(void);

// Works out the heap's limit and first sizes, unless that is done. Put off because small jobs never need it.
void heap_settle(void);

// Sizes eden to what is wanted and what the limit leaves. It must be empty.
void eden_resize(void);

// Sizes threads' buffers to eden.
void tlabs_resize(void);

// Of the buffers that have been retired since the last call.
typedef struct TlabTotals {
    uint32_t threads;
    TlabCounts sum, most;
    size_t unused, most_unused;
} TlabTotals;
TlabTotals tlab_totals_take(void);

typedef struct YoungOutcome {
    size_t cards, copied_bytes;
    int64_t card_nanos, copy_nanos;
    size_t survived_again;             // Bytes that had survived before.
    size_t bytes_by_age[MAX_AGE + 1];  // In the survivor space.
} YoungOutcome;

// The collections themselves.
YoungOutcome collect_young(uint32_t promotion_age);
void collect_full(bool clear_soft);
void collect_and_pin(void);

// Stops the process unless every reachable reference leads to an object and has its card marked where it must.
void heap_verify(const char *when);
