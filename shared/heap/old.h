// The old generation's free space.
//
// It lies above the top, in whole regions, and in holes between objects. Whenever a collection starts or ends, fillers
// cover the holes, so every region that is in use and swept can be walked object by object. Regions are only units of
// accounting: an object may lie across their boundaries. A full collection leaves nothing but the space above the top.
#pragma once

#include "heap/spaces.h"

typedef enum RegionState { REGION_IN_USE, REGION_FREE, REGION_UNSWEPT } RegionState;

// Regions are numbered from HEAP_BASE on.
static inline size_t region_of(Ref ref) { return ref / REGION_WORDS; }
static inline Ref region_start(size_t region) { return (Ref)(region * REGION_WORDS); }
static inline size_t regions_first(void) { return region_of(heap.old_first); }
static inline size_t regions_end(void) { return region_of(object_ref(heap.old.top + REGION_BYTES - 1)); }

// Makes dead space look like one object without references. `size` may be 0.
void filler_write(uint8_t *start, size_t size);
bool is_filler(const Class *klass);

// The same in the old generation, whose cards must know of it.
void old_fill(uint8_t *start, size_t size);

// Holes that one thread has to itself, listed by size: each class starts at twice the size of the last.
enum { MIN_HOLE_BYTES = 128, HOLE_CLASSES = 11 };
typedef struct Holes {
    Ref first[HOLE_CLASSES];
    uint32_t bytes[HOLE_CLASSES];
    size_t crumb_bytes;  // In gaps too small to be listed.
} Holes;

// Fills dead space, and lists it if it is large enough.
void holes_add(Holes *holes, uint8_t *start, size_t size);

// Lets any thread allocate in them, and leaves `holes` empty.
void holes_publish(Holes *holes);

typedef struct Buffer {
    uint8_t *top, *end;
} Buffer;

// Where one thread puts objects. It records them in Heap.covering itself.
typedef struct OldBuffer {
    Buffer free;
    Holes holes;
} OldBuffer;

// For a collection: makes room for `size` bytes in the buffer, which never fails; and gives back all that is unused.
void old_buffer_refill(OldBuffer *buffer, size_t size);
void old_buffer_retire(OldBuffer *buffer);

// For the program: zeroed memory, if the old generation then holds at most `limit` bytes. Any running thread.
void *old_allocate(size_t size, size_t limit);

// Before a collection: gives back what old_allocate has set aside.
void old_make_walkable(void);

// What holds objects, or is too small to hold any. What the sweeper has yet to free does not count.
size_t old_used(void);

// What is ready to be allocated in, below the top.
size_t old_swept_free_bytes(void);

// Free regions, and the room above the top.
size_t old_contiguous_free_bytes(void);

// Whether the top is so high that the next promotion might run out of address space.
static inline bool old_is_overgrown(void) { return space_used(&heap.old) > heap.old_room; }

// Since sweeping last began: the bytes of holes that the objects of this program do not fit, and of crumbs.
size_t old_useless_hole_bytes(void);
size_t old_crumb_bytes(void);

// Marking is done and Heap.region_live is filled in: forgets all holes, and makes each region in use REGION_UNSWEPT.
void old_begin_sweeping(void);

// An unswept region is swept, or one in use has been evacuated. Any running thread.
void old_set_region(size_t region, RegionState state);

// All objects lie back to back below `top`.
void old_reset(uint8_t *top);

// Gives the system the memory of the free regions.
void old_release_free_regions(void);
