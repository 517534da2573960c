#include "heap/card_roots.h"

#include "heap/defragment.h"
#include "heap/marker.h"
#include "heap/workers.h"

enum {
    CLAIMED_CARDS = 4096,
    GATHERED_CARDS = 512,  // Are scanned together, so that the memory of each is on its way well ahead.
    CARDS_AHEAD = 4,
    BUFFERED_ROOTS = 256,
    SAMPLES = 1024,
};

typedef struct Finder {
    uint32_t cards[GATHERED_CARDS + CARD_GROUP];
    uint32_t card_count;
    CardRoot roots[BUFFERED_ROOTS];
    uint32_t root_count;
    Ref holder;
    uint32_t card;
    bool has_seen_unmarked;
} Finder;

static size_t next_card, end_card;
static CardRoots found;

static void flush_roots(Finder *finder) {
    size_t at = __atomic_fetch_add(&found.count, finder->root_count, __ATOMIC_RELAXED);
    memcpy((CardRoot *)heap.card_roots + at, finder->roots, finder->root_count * sizeof(CardRoot));
    finder->root_count = 0;
}

static void add_root(Finder *finder, Ref *place) {
    if (finder->root_count) {
        CardRoot *last = &finder->roots[finder->root_count - 1];
        if (last->first + last->count == place && last->card == finder->card) {
            last->count++;
            return;
        }
    }
    if (finder->root_count == BUFFERED_ROOTS) flush_roots(finder);
    finder->roots[finder->root_count++] = (CardRoot){place, 1, finder->card};
}

SCAN_INLINE void visit_plainly(Ref *place, void *finder) {
    if (UNLIKELY(is_young(*place))) add_root(finder, place);
}

SCAN_INLINE void visit_with_batches(Ref *place, void *context) {
    Finder *finder = context;
    if (UNLIKELY(is_condemned(*place))) {
        add_root(finder, place);
    } else {
        defragment_remember(finder->holder, finder->card, *place);
    }
}

// An object that is itself being evacuated is scanned at its new place, if it lives.
SCAN_INLINE void scan_holder(Finder *finder, Ref object, size_t card) {
    if (LIKELY(!defragmentation.is_active)) {
        scan_object_in_card(object, card, NULL, visit_plainly, finder);
    } else if (!is_condemned(object)) {
        finder->holder = object;
        scan_object_in_card(object, card, NULL, visit_with_batches, finder);
    }
}

SCAN_INLINE void visit_for_marker(Ref *place, void *context) {
    Finder *finder = context;
    visit_plainly(place, finder);
    finder->has_seen_unmarked |= (*place >= heap.old_first) & !is_marked(*place);
}

static void sift_card(Finder *finder, size_t card) {
    finder->has_seen_unmarked = false;
    Ref end = MIN(card_start(card + 1), object_ref(heap.old.top));
    for (Ref object = heap.covering[card]; object < end; object = object_after(object)) {
        if (is_marked(object))
            scan_object_in_card(object, card, NULL, visit_for_marker, finder);
        else
            scan_object_in_card(object, card, NULL, visit_plainly, finder);
    }
    if (finder->has_seen_unmarked) modified_cards()[card / CARD_GROUP] |= (uint64_t)1 << card % CARD_GROUP;
}

static void scan_card(Finder *finder, size_t card) {
    RegionState state = heap.region_states[region_of(card_start(card))];
    finder->card = (uint32_t)card;
    if (UNLIKELY(heap.is_sifting) && state == REGION_IN_USE) {
        sift_card(finder, card);
    } else if (LIKELY(state == REGION_IN_USE)) {
        Ref end = MIN(card_start(card + 1), object_ref(heap.old.top));
        for (Ref object = heap.covering[card]; object < end; object = object_after(object))
            scan_holder(finder, object, card);
    } else if (state == REGION_UNSWEPT) {
        // The sweeper will tell the batches of this card, and be the one to wait for the pages of their sets.
        CARD_EACH_MARKED (object, card) scan_object_in_card(object, card, NULL, visit_plainly, finder);
    }
}

static void scan_gathered(Finder *finder) {
    const uint32_t *cards = finder->cards;
    for (uint32_t i = 0; i < finder->card_count + CARDS_AHEAD; i++) {
        if (i < finder->card_count) card_prefetch(cards[i]);
        if (i < finder->card_count && heap.is_sifting) __builtin_prefetch(&heap.marks[cards[i]]);
        if (i >= CARDS_AHEAD) scan_card(finder, cards[i - CARDS_AHEAD]);
    }
    __atomic_fetch_add(&found.cards, finder->card_count, __ATOMIC_RELAXED);
    finder->card_count = 0;
}

// A bit for each dirty card of the group that starts with `first`.
SCAN_INLINE uint64_t dirty_cards(size_t first) {
    const uint64_t *words = (const uint64_t *)card_at(first);
    if (LIKELY(!(words[0] | words[1] | words[2] | words[3] | words[4] | words[5] | words[6] | words[7]))) return 0;
    uint64_t dirty = 0;
    for (size_t i = 0; i < CARD_GROUP / 8; i++) dirty |= words[i] * 0x0102040810204080U >> 56 << i * 8;
    return dirty;
}

SCAN_INLINE uint64_t take_group(size_t first) {
    uint64_t cards = dirty_cards(first);
    if (cards) {
        memset(card_at(first), CARD_CLEAN, CARD_GROUP);
        if (heap.is_marking && !heap.is_sifting) modified_cards()[first / CARD_GROUP] |= cards;
    }
    for (uint8_t batch = defragmentation.first_batch; batch <= defragmentation.last_batch; batch++)
        cards |= batch_cards(batch)[first / CARD_GROUP];
    return cards;
}

static void find(uint32_t worker UNUSED) {
    Finder finder;
    finder.card_count = finder.root_count = 0;
    for (size_t start; (start = __atomic_fetch_add(&next_card, CLAIMED_CARDS, __ATOMIC_RELAXED)) < end_card;) {
        for (size_t first = start, end = MIN(start + CLAIMED_CARDS, end_card); first < end; first += CARD_GROUP) {
            for (uint64_t cards = take_group(first); cards; cards &= cards - 1) {
                size_t card = first + (size_t)__builtin_ctzll(cards);
                __builtin_prefetch(&heap.covering[card]);
                if (card < end) finder.cards[finder.card_count++] = (uint32_t)card;
            }
            if (finder.card_count >= GATHERED_CARDS) scan_gathered(&finder);
        }
    }
    scan_gathered(&finder);
    flush_roots(&finder);
}

CardRoots card_roots_find(bool parallel) {
    next_card = card_index(heap.old.start);
    end_card = card_index(heap.old.top + CARD_BYTES - 1);
    found = (CardRoots){.items = heap.card_roots};
    workers_run(find, parallel);
    return found;
}

size_t card_roots_sample(void) {
    static size_t turn;
    size_t groups = space_used(&heap.old) / CARD_BYTES / CARD_GROUP, stride = groups / SAMPLES + 1, dirty = 0;
    for (size_t group = turn++ % stride; group < groups; group += stride)
        dirty += (size_t)__builtin_popcountll(dirty_cards(card_index(heap.old.start) + group * CARD_GROUP));
    return dirty * stride;
}
