#include "heap/old.h"

#include "base/lock.h"
#include "base/symbol.h"
#include <string.h>

#define BUFFER_BYTES (32 * KIB)

enum {
    MISFITS_TRIED = 4,   // Among holes of an object's own class, which may be too small for it.
    PLENTY_SHARE = 16,   // Holes are plenty at this fraction of the old generation,
    BYPASSED_SHARE = 32  // and useless once this fraction has been allocated elsewhere in spite of that.
};

// A filler that is listed. The holes of one class that a thread has published form a chain, which is taken as a whole.
typedef struct Hole {
    Object header;
    int32_t length;
    Ref next;
    Ref next_chain;  // These two are set in a chain's first hole.
    uint32_t chain_bytes;
} Hole;

typedef struct FreeSpace {
    Ref chains[HOLE_CLASSES];
    size_t hole_bytes, crumb_bytes, bypassed_bytes;
    size_t free_regions, lowest_free_region;
    size_t unswept_dead_bytes;
} FreeSpace;

static FreeSpace space;
static Lock lock = LOCK_INITIALIZER;  // Over that, the top and the regions' states.

static OldBuffer program_buffer;
static Lock program_lock = LOCK_INITIALIZER;

static Class *fillers;  // That of one word, and then that of an array of words.

COLD static Class *fillers_new(void) {
    static Arena arena = {.source = 1 + SECTION_STATE};
    Class *classes = arena_allocate(&arena, 2 * sizeof(Class));
    classes[0].instance_size = sizeof(Object);
    classes[1].kind = KIND_PRIMITIVE_ARRAY;
    classes[1].element_shift = REF_SHIFT;
    return PUBLISH_ONCE(&fillers, classes);
}

bool is_filler(const Class *klass) { return fillers && (klass == fillers || klass == fillers + 1); }

void filler_write(uint8_t *start, size_t size) {
    if (!size) return;
    const Class *classes = LOAD_ACQUIRE(&fillers) ?: fillers_new();
    if (options.stress_gc) memset(start, POISON, size);
    *(Object *)start = (Object){narrow(classes + (size > sizeof(Object))), 0};
    if (size > sizeof(Object)) ((Array *)start)->length = (int32_t)((size - ARRAY_DATA_OFFSET) >> REF_SHIFT);
}

void old_fill(uint8_t *start, size_t size) {
    filler_write(start, size);
    covering_record(heap.covering, start, size);
}

static Hole *hole_at(Ref ref) { return (Hole *)object_at(ref); }
static size_t hole_size(const Hole *hole) { return ARRAY_DATA_OFFSET + ((size_t)hole->length << REF_SHIFT); }

static uint32_t hole_class(size_t size) {
    return (uint32_t)MIN(63 - __builtin_clzll(size / MIN_HOLE_BYTES | 1), HOLE_CLASSES - 1);
}

static void holes_push(Holes *holes, uint32_t class, Hole *hole) {
    hole->next = holes->first[class];
    holes->first[class] = object_ref(hole);
    holes->bytes[class] += (uint32_t)hole_size(hole);
}

void holes_add(Holes *holes, uint8_t *start, size_t size) {
    if (!size) return;
    old_fill(start, size);
    if (size < MIN_HOLE_BYTES) {
        holes->crumb_bytes += size;
    } else {
        holes_push(holes, hole_class(size), (Hole *)start);
    }
}

void holes_publish(Holes *holes) {
    LOCK_SCOPE(&lock);
    for (uint32_t class = 0; class < HOLE_CLASSES; class ++) {
        if (!holes->first[class]) continue;
        Hole *first = hole_at(holes->first[class]);
        first->next_chain = space.chains[class];
        first->chain_bytes = holes->bytes[class];
        space.hole_bytes += holes->bytes[class];
        STORE_RELEASE(&space.chains[class], holes->first[class]);
    }
    space.crumb_bytes += holes->crumb_bytes;
    *holes = (Holes){0};
}

static bool take_chain(Holes *holes, uint32_t class) {
    if (!LOAD_ACQUIRE(&space.chains[class])) return false;
    LOCK_SCOPE(&lock);
    Ref first = holes->first[class] = space.chains[class];
    if (!first) return false;
    holes->bytes[class] = hole_at(first)->chain_bytes;
    space.hole_bytes -= holes->bytes[class];
    STORE_RELEASE(&space.chains[class], hole_at(first)->next_chain);
    return true;
}

static Hole *holes_pop(Holes *holes, uint32_t class) {
    if (!holes->first[class] && !take_chain(holes, class)) return NULL;
    Hole *hole = hole_at(holes->first[class]);
    holes->first[class] = hole->next;
    holes->bytes[class] -= (uint32_t)hole_size(hole);
    for (size_t line = 0; line < 4; line++) __builtin_prefetch((uint8_t *)hole_at(hole->next) + line * CACHE_LINE, 1);
    return hole;
}

// The smallest holes go first. One that is too small moves down a class, so that it is not in the way again.
static bool take_hole(OldBuffer *buffer, size_t size) {
    for (uint32_t class = hole_class(size); class < HOLE_CLASSES && size < REGION_BYTES; class ++) {
        Hole *hole = NULL;
        for (int tries = 0; tries < MISFITS_TRIED && (hole = holes_pop(&buffer->holes, class)); tries++) {
            if (hole_size(hole) >= size) {
                buffer->free = (Buffer){(uint8_t *)hole, (uint8_t *)hole + hole_size(hole)};
                return true;
            }
            if (class) holes_push(&buffer->holes, class - 1, hole);
        }
    }
    return false;
}

static size_t next_free_region(size_t from, size_t end) {
    const uint8_t *found = from < end ? memchr(heap.region_states + from, REGION_FREE, end - from) : NULL;
    return found ? (size_t)(found - heap.region_states) : end;
}

// The first of `count` free regions in a row, or of fewer that reach the top; `end` if there are none.
static size_t find_free_regions(size_t count, size_t end) {
    size_t first = space.lowest_free_region = next_free_region(MAX(space.lowest_free_region, regions_first()), end);
    for (size_t region = first; region < end && region - first < count;) {
        if (heap.region_states[region] == REGION_FREE) {
            region++;
        } else {
            first = region = next_free_region(region, end);
        }
    }
    return first;
}

// Takes free regions, or else space at the top, which then stays at or below `highest`.
static bool take_contiguous(Buffer *buffer, size_t size, const uint8_t *highest) {
    LOCK_SCOPE(&lock);
    size_t count = align_up(size, REGION_BYTES) / REGION_BYTES, end = regions_end();
    size_t first = space.free_regions ? find_free_regions(count, end) : end;
    uint8_t *start = first < end ? (uint8_t *)object_at(region_start(first)) : heap.old.top;
    size_t taken = first < end ? count * REGION_BYTES : MAX(size, BUFFER_BYTES);
    if (start + taken > MAX(heap.old.top, highest)) return false;
    for (size_t region = first; region < MIN(first + count, end); region++, space.free_regions--)
        heap.region_states[region] = REGION_IN_USE;
    if (space.hole_bytes > space_used(&heap.old) / PLENTY_SHARE) space.bypassed_bytes += taken;
    heap.old.top = MAX(heap.old.top, start + taken);
    *buffer = (Buffer){start, start + taken};
    return true;
}

static bool give_back_to_top(const Buffer *buffer) {
    if (buffer->end != __atomic_load_n(&heap.old.top, __ATOMIC_RELAXED)) return false;
    LOCK_SCOPE(&lock);
    if (buffer->end != heap.old.top) return false;
    heap.old.fresh = MAX(heap.old.fresh, heap.old.top);  // A worker that loses a race leaves its copy above `top`.
    heap.old.top = buffer->top;
    return true;
}

static void give_back(OldBuffer *buffer) {
    if (!give_back_to_top(&buffer->free))
        holes_add(&buffer->holes, buffer->free.top, (size_t)(buffer->free.end - buffer->free.top));
    buffer->free = (Buffer){0};
}

static bool refill(OldBuffer *buffer, size_t size, const uint8_t *highest) {
    give_back(buffer);
    return take_hole(buffer, size) || take_contiguous(&buffer->free, size, highest);
}

void old_buffer_refill(OldBuffer *buffer, size_t size) { CHECK(refill(buffer, size, heap.old.end)); }

void old_buffer_retire(OldBuffer *buffer) {
    heap.old.fresh = MAX(heap.old.fresh, heap.old.top);
    give_back(buffer);
    holes_publish(&buffer->holes);
}

void *old_allocate(size_t size, size_t limit) {
    uint8_t *memory = NULL;
    {
        LOCK_SCOPE(&program_lock);
        Buffer *free = &program_buffer.free;
        if (old_used() + size > limit) return NULL;
        if (size > (size_t)(free->end - free->top) && !refill(&program_buffer, size, heap.old.start + heap.old_room))
            return NULL;
        memory = free->top;
        free->top += size;
    }
    covering_record(heap.covering, memory, size);
    return space_zero(&heap.old, memory, size);
}

void old_make_walkable(void) { old_buffer_retire(&program_buffer); }

size_t old_swept_free_bytes(void) { return space.hole_bytes + space.free_regions * REGION_BYTES; }

size_t old_used(void) {
    LOCK_SCOPE(&lock);
    return space_used(&heap.old) - MIN(old_swept_free_bytes() + space.unswept_dead_bytes, space_used(&heap.old));
}

size_t old_contiguous_free_bytes(void) {
    return space.free_regions * REGION_BYTES + heap.old_room - MIN(space_used(&heap.old), heap.old_room);
}

size_t old_useless_hole_bytes(void) {
    return space.bypassed_bytes > space_used(&heap.old) / BYPASSED_SHARE ? space.hole_bytes : 0;
}

size_t old_crumb_bytes(void) { return space.crumb_bytes; }

void old_begin_sweeping(void) {
    uint8_t *top = (uint8_t *)object_at(region_start(regions_end()));
    old_fill(heap.old.top, (size_t)(top - heap.old.top));
    heap.old.top = top;
    heap.old.fresh = MAX(heap.old.fresh, top);
    space = (FreeSpace){.free_regions = space.free_regions};
    for (size_t region = regions_first(); region < regions_end(); region++) {
        if (heap.region_states[region] == REGION_FREE) continue;
        heap.region_states[region] = REGION_UNSWEPT;
        space.unswept_dead_bytes += REGION_BYTES - heap.region_live[region];
    }
}

void old_set_region(size_t region, RegionState state) {
    if (state == REGION_FREE && options.stress_gc) memset(object_at(region_start(region)), POISON, REGION_BYTES);
    LOCK_SCOPE(&lock);
    if (heap.region_states[region] == REGION_UNSWEPT)
        space.unswept_dead_bytes -= REGION_BYTES - heap.region_live[region];
    heap.region_states[region] = state;
    if (state != REGION_FREE) return;
    space.free_regions++;
    space.lowest_free_region = MIN(space.lowest_free_region, region);
}

void old_reset(uint8_t *top) {
    if (heap.is_low_pause) memset(heap.region_states + regions_first(), REGION_IN_USE, regions_end() - regions_first());
    space = (FreeSpace){0};
    space_cut(&heap.old, top);
}

void old_release_free_regions(void) {
    size_t end = regions_end();
    for (size_t first = next_free_region(regions_first(), end), last; first < end;
         first = next_free_region(last, end)) {
        for (last = first; last < end && heap.region_states[last] == REGION_FREE;) last++;
        memory_release(object_at(region_start(first)), object_at(region_start(last)));
    }
}
