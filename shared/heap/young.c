// The young collection: copies what lives in eden and the survivor space to the spare one, or to the old generation,
// and with it what lives in the regions that are being emptied.
// Copies wait on a stack to be scanned, which keeps an object near those that it refers to.
#include "base/machine.h"
#include "heap/card_roots.h"
#include "heap/defragment.h"
#include "heap/marker.h"
#include "heap/roots.h"
#include "heap/workers.h"

#define SURVIVOR_BUFFER_BYTES (16 * KIB)

// Less work than this is done before a helper has woken up.
#define PARALLEL_BYTES MIB

enum {
    AGE_STEP = 1 << STATUS_AGE_SHIFT,
    INLINE_COPY_BYTES = 128,
    CLAIMED_ROOTS = 256,
    ROOTS_AHEAD = 8,
    LEAST_SHARED = 4,
    PREFETCHED_REFERENTS = 16,
};

typedef struct __attribute__((aligned(2 * CACHE_LINE))) Copier {
    WorkStack stack;
    Ref holder;  // The promoted object that is being scanned.
    bool is_spare_full;
    Buffer survivors;
    OldBuffer old;
    YoungOutcome outcome;
} Copier;

typedef union Header {
    Object fields;
    uint64_t bits;
} Header;

static Copier copiers[MAX_WORKERS];
static Discovery discovery;
static bool is_parallel;
static uint32_t tenure_age;
static CardRoots card_roots;
static size_t next_card_root __attribute__((aligned(2 * CACHE_LINE)));

SCAN_INLINE void copy_object(uint8_t *to, const uint8_t *from, size_t size) {
    enum { STEP = 16 };
    if (size > INLINE_COPY_BYTES) {
        memcpy(to, from, size);
    } else if (size >= STEP) {
        for (size_t at = 0; at < size - STEP; at += STEP) {
            memcpy(to + at, from + at, STEP);
            __asm__("");  // Or the compiler turns the loop back into a call.
        }
        memcpy(to + size - STEP, from + size - STEP, STEP);
    }
}

static size_t room_in(const Buffer *buffer) { return (size_t)(buffer->end - buffer->top); }

// A worker that is alone gets one piece after the other, and so wastes nothing.
__attribute__((noinline)) static bool refill_survivors(Copier *copier, size_t size) {
    uint8_t *top = __atomic_load_n(&heap.spare.top, __ATOMIC_RELAXED), *end = NULL;
    do {
        end = MIN(top + MAX(size, SURVIVOR_BUFFER_BYTES), heap.spare.end);
        if (top + size > end) {
            copier->is_spare_full = size <= SURVIVOR_BUFFER_BYTES;
            return false;
        }
    } while (!__atomic_compare_exchange_n(&heap.spare.top, &top, end, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    if (top != copier->survivors.end) {
        filler_write(copier->survivors.top, room_in(&copier->survivors));
        copier->survivors.top = top;
    }
    copier->survivors.end = end;
    return true;
}

// Workers race to copy an object. Returns the winner's copy; a loser's is written over by its next.
SCAN_INLINE Ref forward(Header *original, Header seen, Ref copy) {
    Header forwarding;
    forward_to(&forwarding.fields, copy);
    if (!is_parallel) {
        original->bits = forwarding.bits;
    } else if (!__atomic_compare_exchange_n(&original->bits, &seen.bits, forwarding.bits, false, __ATOMIC_ACQ_REL,
                                            __ATOMIC_ACQUIRE)) {
        return forwardee(&seen.fields);
    }
    return copy;
}

// Most of a collection's time would go in waiting for the objects that it is about to copy.
SCAN_INLINE void prefetch_referents(Ref object, const Class *klass) {
    bool is_array = class_is_array(klass);
    const Ref *places = is_array ? ARRAY_DATA(Ref, object) : &FIELD(Ref, object, klass->ref_runs->offset);
    uint32_t count = is_array ? (uint32_t)array_length(object) : klass->ref_runs->count;
    for (uint32_t i = 0; i < MIN(count, PREFETCHED_REFERENTS); i++) {
        if (is_young(places[i])) __builtin_prefetch(object_at(places[i]), 1);
    }
}

static Ref evacuate(Copier *copier, Ref ref) {
    Header *original = (Header *)object_at(ref), header = {.bits = LOAD_ACQUIRE(&original->bits)};
    if (is_forwarded(&header.fields)) return forwardee(&header.fields);
    const Class *klass = widen(header.fields.klass);
    size_t size = object_size_in_class(ref, klass);
    uint32_t age = (header.fields.status & STATUS_AGE_MASK) >> STATUS_AGE_SHIFT;

    bool stays_young =
        age < tenure_age && is_young(ref) &&
        (size <= room_in(&copier->survivors) || (!copier->is_spare_full && refill_survivors(copier, size)));
    Buffer *buffer = stays_young ? &copier->survivors : &copier->old.free;
    if (UNLIKELY(size > room_in(buffer))) old_buffer_refill(&copier->old, size);
    uint8_t *memory = buffer->top;
    __builtin_prefetch(memory + 4 * (size_t)CACHE_LINE, 1);
    copy_object(memory, (const uint8_t *)original, size);
    *(Object *)memory = (Object){header.fields.klass, header.fields.status + (stays_young ? AGE_STEP : 0)};
    Ref copy = forward(original, header, object_ref(memory));
    if (UNLIKELY(copy != object_ref(memory))) return copy;

    buffer->top = memory + size;
    copier->outcome.copied_bytes += size;
    if (age && is_young(ref)) copier->outcome.survived_again += size;
    if (stays_young) {
        copier->outcome.bytes_by_age[age + 1] += size;
    } else {
        covering_record(heap.covering, memory, size);
    }
    if (!class_has_refs(klass)) return copy;
    prefetch_referents(ref, klass);
    *copier->stack.top++ = copy;
    return copy;
}

SCAN_INLINE void visit_field(Ref *place, void *copier) {
    if (is_condemned(*place)) *place = evacuate(copier, *place);
}

static void visit_root(Ref *place, void *context UNUSED) { visit_field(place, copiers); }

SCAN_INLINE void visit_promoted_field(Ref *place, void *context) {
    Copier *copier = context;
    if (is_condemned(*place)) {
        *place = evacuate(copier, *place);
        if (is_young(*place)) *card_for(copier->holder, place) = CARD_DIRTY;
    } else if (UNLIKELY(defragmentation.is_active)) {
        defragment_remember(copier->holder, card_number(card_for(copier->holder, place)), *place);
    }
}

static void visit_pinned_card(Ref *place, void *card) {
    if (heap_is_pinned(*place)) return;
    visit_root(place, NULL);
    pinned_card_mark(card, *place);
}

SCAN_INLINE void scan_copy(Copier *copier, Ref object) {
    if (is_young(object)) {
        scan_object(object, &discovery, visit_field, copier);
    } else {
        copier->holder = object;
        scan_object(object, &discovery, visit_promoted_field, copier);
    }
}

// Strictly depth first. Prefetching through a queue would interleave unrelated objects, whose deaths then leave crumbs.
static void drain(Copier *copier) {
    WorkStack *stack = &copier->stack;
    while (stack->top > stack->base) {
        if (UNLIKELY(__atomic_load_n(&workers_are_hungry, __ATOMIC_RELAXED)) &&
            stack->top - stack->base >= LEAST_SHARED)
            workers_share(stack);
        scan_copy(copier, *--stack->top);
    }
}

static void drain_alone(void) { drain(copiers); }

static void copy_from_card_roots(Copier *copier, const CardRoot *root, const CardRoot *end) {
    for (; root < end; root++) {
        if (end - root > 2 * (ptrdiff_t)ROOTS_AHEAD) __builtin_prefetch(root[2 * (ptrdiff_t)ROOTS_AHEAD].first, 1);
        if (end - root > ROOTS_AHEAD) {
            const uint8_t *ahead = (const uint8_t *)object_at(*root[ROOTS_AHEAD].first);
            __builtin_prefetch(ahead, 1);
            __builtin_prefetch(ahead + CACHE_LINE, 1);
        }
        for (Ref *place = root->first; place < root->first + root->count; place++) {
            *place = evacuate(copier, *place);
            if (is_young(*place)) *card_at(root->card) = CARD_DIRTY;
        }
        drain(copier);
    }
}

static void copy_from_roots(void) {
    scan_pinned_cards(defragmentation.last_batch ? CARD_REFERS_TO_MOVABLE : CARD_DIRTY, visit_pinned_card);
    roots_visit_strong(visit_root, NULL);
    roots_visit_custom_loaders(visit_root, NULL);
    visit_root(heap_pending_references(), NULL);
}

static Ref *stack_of(uint32_t worker) {
    static Ref *helper_stacks[MAX_WORKERS];
    if (worker && !helper_stacks[worker])
        helper_stacks[worker] = machine_reserve(object_ref(heap.old.end) * sizeof(Ref));
    return worker ? helper_stacks[worker] : heap.work;
}

static void copy(uint32_t worker) {
    Copier *copier = &copiers[worker];
    Ref *stack = stack_of(worker);
    copier->stack = (WorkStack){stack, stack};
    workers_join(worker);
    if (!worker) copy_from_roots();
    drain(copier);
    for (size_t at; (at = __atomic_fetch_add(&next_card_root, CLAIMED_ROOTS, __ATOMIC_RELAXED)) < card_roots.count;)
        copy_from_card_roots(copier, card_roots.items + at,
                             card_roots.items + MIN(at + CLAIMED_ROOTS, card_roots.count));
    while (workers_take(&copier->stack)) drain(copier);
}

static bool is_reached(Ref object) { return !is_condemned(object) || is_forwarded(object_at(object)); }

static void visit_weak_root(Ref *place, void *context UNUSED) {
    if (is_condemned(*place)) *place = is_reached(*place) ? forwardee(object_at(*place)) : 0;
}

static void retire(Copier *copier, YoungOutcome *total) {
    if (copier->survivors.end == heap.spare.top) {
        heap.spare.fresh = MAX(heap.spare.fresh, heap.spare.top);
        heap.spare.top = copier->survivors.top;
    } else {
        filler_write(copier->survivors.top, room_in(&copier->survivors));
    }
    old_buffer_retire(&copier->old);
    total->copied_bytes += copier->outcome.copied_bytes;
    total->survived_again += copier->outcome.survived_again;
    for (uint32_t age = 1; age <= MAX_AGE; age++) total->bytes_by_age[age] += copier->outcome.bytes_by_age[age];
    *copier = (Copier){0};
}

static void swap_survivor_spaces(void) {
    space_cut(&heap.eden, heap.eden.start);
    space_cut(&heap.survivors, heap.survivors.start);
    Space emptied = heap.survivors;
    heap.survivors = heap.spare;
    heap.spare = emptied;
}

YoungOutcome collect_young(uint32_t promotion_age) {
    static size_t expected_work = SIZE_MAX;
    is_parallel = heap.worker_count > 1 && (options.gc_threads || defragmentation.last_batch ||
                                            MIN(expected_work, space_used(&heap.eden) + old_used()) >= PARALLEL_BYTES);
    tenure_age = promotion_age;
    references_begin(&discovery, (Tracer){is_reached, visit_root, drain_alone, false});

    int64_t start = monotonic_nanos();
    card_roots = card_roots_find(is_parallel);
    YoungOutcome outcome = {.cards = card_roots.cards, .card_nanos = monotonic_nanos() - start};
    next_card_root = 0;
    workers_run(copy, is_parallel);
    outcome.copy_nanos = monotonic_nanos() - start - outcome.card_nanos;
    workers_are_hungry = false;
    references_process(&discovery);
    if (heap.is_sifting) marker_add_card_roots(card_roots);
    roots_visit_weak(visit_weak_root, NULL);

    for (uint32_t worker = 0; worker < heap.worker_count; worker++) retire(&copiers[worker], &outcome);
    if (defragmentation.last_batch) defragment_free_regions();
    swap_survivor_spaces();
    expected_work = outcome.copied_bytes + outcome.cards * CARD_BYTES / 4;
    return outcome;
}
