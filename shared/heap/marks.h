// The mark bitmap: a bit for each word of the heap, so one 64-bit entry for each card. Every word of a
// live object is marked.
#pragma once

#include "heap/spaces.h"

enum { MARK_BITS = 64 };

static inline bool is_marked(Ref ref) { return heap.marks[ref / MARK_BITS] >> ref % MARK_BITS & 1; }

// Marks `count` words, which is not 0.
static inline void marks_set(Ref first, size_t count) {
    uint64_t *entry = &heap.marks[first / MARK_BITS];
    uint64_t mask = UINT64_MAX << first % MARK_BITS;
    size_t end = first % MARK_BITS + count;
    for (; end > MARK_BITS; end -= MARK_BITS, mask = UINT64_MAX) *entry++ |= mask;
    *entry |= mask & UINT64_MAX >> (MARK_BITS - end);
}

// The first marked word in [from, end), or `end`. Nothing is marked just beyond `end`.
static inline Ref marks_next(Ref from, Ref end) {
    for (; from < end; from = (from | (MARK_BITS - 1)) + 1) {
        uint64_t rest = heap.marks[from / MARK_BITS] >> from % MARK_BITS;
        if (rest) return from + (Ref)__builtin_ctzll(rest);
    }
    return end;
}

// The first unmarked word in [from, end), or `end`, which is a multiple of MARK_BITS.
static inline Ref marks_next_clear(Ref from, Ref end) {
    for (; from < end; from = (from | (MARK_BITS - 1)) + 1) {
        uint64_t rest = ~heap.marks[from / MARK_BITS] >> from % MARK_BITS;
        if (rest) return from + (Ref)__builtin_ctzll(rest);
    }
    return end;
}

// Clears the marks of every movable space, as far as it is in use.
void marks_clear(void);
