// The heap's own state, shared by the files of this folder.
//
// After the pinned space come two survivor spaces, eden, the old generation, and the collector's side tables. All of
// it is one mapping that costs nothing until touched. The old generation has address space for the heap's limit and a
// full young generation besides, so a promotion never fails: the limit is enforced between collections.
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
    Space old;                        // Its objects lie back to back, dead ones included.
    uint8_t *eden_base;               // Where eden starts, but in stress mode.
    size_t eden_room, survivor_room;  // The address space that they have.
    size_t old_room;                  // What the old generation has, less what a promotion may need.
    Ref old_first;                    // Movable objects below this are young.

    // With an entry for each card from HEAP_BASE on.
    Ref *covering;      // In the old generation: the object that holds the card's first byte.
    uint64_t *marks;    // A bit for each word. All clear between collections.
    Ref *destinations;  // While compacting: where the card's first live word goes.

    Ref *work;  // A stack with room for every object.

    bool is_settled;  // Whether the rest is known.
    Sizes sizes;
    bool is_low_pause;
    bool is_shrunk;                 // The job has gone quiet, and its spare memory has been given back.
    size_t eden_wanted;             // Its size, where the limit leaves room for that.
    size_t old_threshold;           // How far the old generation grows before it is collected.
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

enum { FIRST_MOVABLE = PINNED_LIMIT >> REF_SHIFT, CARD_BYTES = 1 << CARD_SHIFT };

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

// The same for all spaces and side tables.
void spaces_release(void);

// Makes the spaces ready for the sizes that have just been settled.
void spaces_open(void);

static inline size_t old_used(void) { return space_used(&heap.old); }

// Cleans the cards of the old generation and empties the young one, once its objects have moved out.
void spaces_reset(uint8_t *old_top);

// Allocates in the old generation if it then holds at most `limit` bytes.
void *old_allocate(size_t size, size_t limit);

// Works out the heap's limit and first sizes, unless that is done. Put off because small jobs never need it.
void heap_settle(void);

// Sizes eden to what is wanted and what the limit leaves.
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
    size_t survived_again;             // Bytes that had survived before.
    size_t bytes_by_age[MAX_AGE + 1];  // In the survivor space.
} YoungOutcome;

// The collections themselves.
YoungOutcome collect_young(void);
void collect_full(bool clear_soft);
void collect_and_pin(void);

// Stops the process unless every reachable reference leads to an object and has its card marked where it must.
void heap_verify(const char *when);
