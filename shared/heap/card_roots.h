// The first half of a young collection: finding the places in old objects that refer to what it moves.
//
// Nothing moves until all are found, because promotion fills holes in the very cards that are scanned.
#pragma once

#include "heap/spaces.h"

// Places next to each other that one card stands for.
typedef struct CardRoot {
    Ref *first;
    uint32_t count, card;
} CardRoot;

typedef struct CardRoots {
    const CardRoot *items;
    size_t count;
    size_t cards;  // How many were scanned.
} CardRoots;

// Cleans the old generation's cards. While it is being marked, the dirty ones are noted as modified, or
// sifted (see heap/marker.h).
CardRoots card_roots_find(bool parallel);

// An estimate of how many cards are dirty. Any running thread.
size_t card_roots_sample(void);
