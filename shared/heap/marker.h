// Marking what lives: of the whole heap in one pause, or of the old generation while the program runs.
//
// The second is incremental update. Objects come into the old generation unmarked, and the program may store anything
// anywhere; but each store dirties a card, and young collections pass such cards on as modified. The marked objects in
// them are scanned again. Marking is complete when, in one pause, the roots, the young generation and the modified
// cards have been scanned and no work is left.
//
// A program can dirty cards faster than one thread scans them again, and then that pause never comes. So once the first
// trace is done, young collections sift the cards that they scan anyway: they pass on only those in which a marked
// object refers to an unmarked one, and hand over what they have promoted from the others.
#pragma once

#include "heap/card_roots.h"

typedef enum MarkScope { MARK_ALL, MARK_OLD } MarkScope;

// A bit for each card.
static inline uint64_t *modified_cards(void) { return heap.card_sets; }

// The rest is for one thread at a time, and in a pause unless it says otherwise.

// The marks are clear. With MARK_OLD, Heap.region_live is counted too.
void marker_begin(MarkScope scope, bool clear_soft);

// Takes on the roots; with MARK_OLD, where eden must be empty, also the survivors and all modified cards.
void marker_add_roots(void);

// For a young collection that sifts, once it has updated these places.
void marker_add_card_roots(CardRoots roots);

// Does some tens of microseconds' work, in a pause or in the running state. Returns false if there was none.
bool marker_step(void);

size_t marker_marked_bytes(void);

// When no work is left: settles references, weak roots and class loaders. The marks stay.
void marker_finish(void);

// Gives up marking the old generation. The marks stay.
void marker_abandon(void);
