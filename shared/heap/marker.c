// The stack holds references that have been seen, marked or not. They pass through a queue while their objects and
// marks are fetched, so that many cache misses are under way at once.
#include "heap/marker.h"

#include "heap/old.h"
#include "heap/roots.h"
#include "heap/scan.h"
#include "method_area/loader.h"

enum {
    QUEUE_LENGTH = 16,
    STEP_OBJECTS = 1024,
    STEP_CARDS = 128,
    STEP_GROUPS = 4096,
    SLICE_LENGTH = 512,  // A longer array is scanned in pieces. Its rest is on the stack as: array, index, null.
};

typedef struct Marker {
    Ref *top;
    Ref floor;  // Objects below this count as reached.
    uint32_t queue_start, queue_end;
    Ref queue[QUEUE_LENGTH];
    size_t marked_bytes;
    size_t next_group, end_group;  // Of modified cards.
} Marker;

static Marker marker __attribute__((aligned(2 * CACHE_LINE)));
static Discovery discovery;

static bool is_reached(Ref object) { return object < marker.floor || is_marked(object); }

// The program may be storing in the place.
SCAN_INLINE void push_field(Ref *place, void *context UNUSED) {
    Ref object = __atomic_load_n(place, __ATOMIC_RELAXED);
    *marker.top = object;
    marker.top += object >= marker.floor;
}

static void push_root(Ref *place, void *context UNUSED) {
    Ref object = __atomic_load_n(place, __ATOMIC_RELAXED);
    if (!is_reached(object)) *marker.top++ = object;
}

static void push_from_pinned_card(Ref *place, void *card) {
    if (heap_is_pinned(*place)) return;
    push_root(place, NULL);
    pinned_card_mark(card, *place);
}

static void scan_slice(Ref array, uint32_t index) {
    uint32_t rest = (uint32_t)array_length(array) - index;
    if (rest > SLICE_LENGTH) {
        *marker.top++ = array;
        *marker.top++ = index + SLICE_LENGTH;
        *marker.top++ = 0;
    }
    scan_run(ARRAY_DATA(Ref, array) + index, MIN(rest, SLICE_LENGTH), push_field, NULL);
}

// An object keeps the loader of its class alive, and a loader its roots. A mirror has its loader in a field.
SCAN_INLINE void push_loader(Ref object, const Class *klass) {
    Loader *loader = klass->loader;
    if (UNLIKELY(loader->kind == LOADER_CUSTOM) && !loader->has_marked_instance) {
        loader->has_marked_instance = true;
        push_root(loader->object, NULL);
    }
    if (UNLIKELY(klass->kind == KIND_LOADER)) roots_visit_loader(object, push_root, NULL);
}

SCAN_INLINE void count_live(Ref object, size_t size) {
    for (Ref end = object + (Ref)(size >> REF_SHIFT); object < end;) {
        Ref part_end = MIN(end, region_start(region_of(object) + 1));
        heap.region_live[region_of(object)] += (part_end - object) << REF_SHIFT;
        object = part_end;
    }
}

SCAN_INLINE void mark(Ref object) {
    if (is_marked(object)) return;
    const Class *klass = object_class(object);
    size_t size = object_size_in_class(object, klass);
    marks_set(object, size >> REF_SHIFT);
    marker.marked_bytes += size;
    if (heap.is_marking) count_live(object, size);
    push_loader(object, klass);
    if (!class_is_array(klass)) {
        scan_instance(object, klass, &discovery, push_field, NULL);
    } else if (klass->kind == KIND_REFERENCE_ARRAY) {
        scan_slice(object, 0);
    }
}

SCAN_INLINE void enqueue_next(void) {
    Ref object = *--marker.top;
    if (UNLIKELY(!object)) {
        marker.top -= 2;
        scan_slice(marker.top[0], marker.top[1]);
        return;
    }
    __builtin_prefetch(object_at(object));
    __builtin_prefetch(&heap.marks[object / MARK_BITS], 1);
    marker.queue[marker.queue_end++ % QUEUE_LENGTH] = object;
}

static bool trace_some(void) {
    for (uint32_t done = 0; done < 2 * STEP_OBJECTS; done++) {
        if (marker.top > heap.mark_stack && marker.queue_end - marker.queue_start < QUEUE_LENGTH) {
            enqueue_next();
        } else if (marker.queue_start != marker.queue_end) {
            mark(marker.queue[marker.queue_start++ % QUEUE_LENGTH]);
        } else {
            return done != 0;
        }
    }
    return true;
}

static void drain(void) {
    while (trace_some()) continue;
}

// Most of what a modified card refers to is marked already.
SCAN_INLINE void push_unmarked(Ref *place, void *context UNUSED) {
    Ref object = __atomic_load_n(place, __ATOMIC_RELAXED);
    *marker.top = object;
    marker.top += (object >= marker.floor) & !is_marked(object);
}

static bool rescan_some(void) {
    if (marker.next_group == marker.end_group) return false;
    uint32_t cards[STEP_CARDS + CARD_GROUP], count = 0;
    for (size_t end = MIN(marker.next_group + STEP_GROUPS, marker.end_group);
         marker.next_group < end && count < STEP_CARDS;) {
        size_t group = marker.next_group++;
        for (uint64_t *bits = &modified_cards()[group]; *bits; *bits &= *bits - 1) {
            size_t card = cards[count++] = (uint32_t)(group * CARD_GROUP) + (uint32_t)__builtin_ctzll(*bits);
            __builtin_prefetch(&heap.marks[card]);
            __builtin_prefetch(&heap.covering[card]);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        size_t card = cards[i];
        if (i + 2 < count && heap.marks[cards[i + 2]]) card_prefetch(cards[i + 2]);
        CARD_EACH_MARKED (object, card) scan_object_in_card(object, card, &discovery, push_unmarked, NULL);
    }
    return true;
}

bool marker_step(void) { return trace_some() || rescan_some(); }

size_t marker_marked_bytes(void) { return marker.marked_bytes; }

void marker_begin(MarkScope scope, bool clear_soft) {
    heap.is_marking = scope == MARK_OLD;
    marker = (Marker){.top = heap.mark_stack, .floor = heap.is_marking ? heap.old_first : FIRST_MOVABLE};
    if (heap.is_marking)
        memset(heap.region_live + regions_first(), 0, (regions_end() - regions_first()) * sizeof(uint32_t));
    for (Loader *loader = loaders_first(); loader; loader = loader->next) {
        if (loader->has_marked_instance) loader->has_marked_instance = false;
    }
    references_begin(&discovery, (Tracer){is_reached, push_root, drain, clear_soft});
}

// No barrier tells of a loader's new roots, or that its object has been promoted.
static void push_reached_loaders(void) {
    for (Loader *loader = loaders_first(); loader; loader = loader->next) {
        if (loader->kind == LOADER_CUSTOM && *loader->object &&
            (loader->has_marked_instance || is_reached(*loader->object)))
            loader_visit_roots(loader, push_root, NULL);
    }
}

static void push_from_survivors(void) {
    Ref end = object_ref(heap.survivors.top);
    for (Ref object = object_ref(heap.survivors.start); object < end; object = object_after(object)) {
        if (is_filler(object_class(object))) continue;
        push_loader(object, object_class(object));
        scan_object(object, NULL, push_unmarked, NULL);
    }
}

void marker_add_roots(void) {
    scan_pinned_cards(CARD_REFERS_TO_MOVABLE, push_from_pinned_card);
    roots_visit_strong(push_root, NULL);
    roots_visit_running_loaders(push_root, NULL);
    push_root(heap_pending_references(), NULL);
    if (!heap.is_marking) return;
    push_reached_loaders();
    push_from_survivors();
    marker.next_group = card_index(heap.old.start) / CARD_GROUP;
    marker.end_group = card_index(heap.old.top) / CARD_GROUP + 1;
}

void marker_add_card_roots(CardRoots roots) {
    for (const CardRoot *root = roots.items; root < roots.items + roots.count; root++)
        scan_run(root->first, root->count, push_unmarked, NULL);
}

static void clear_if_unreached(Ref *place, void *context UNUSED) {
    if (!is_reached(*place)) *place = 0;
}

void marker_finish(void) {
    drain();
    references_process(&discovery);
    roots_visit_weak(clear_if_unreached, NULL);
    roots_unload_loaders(is_reached);
    heap.is_marking = heap.is_sifting = false;
}

void marker_abandon(void) {
    memory_release(modified_cards(), modified_cards() + heap.card_set_length);
    heap.is_marking = heap.is_sifting = false;
}
