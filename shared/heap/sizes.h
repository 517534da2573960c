// What the options and the machine make of the heap's sizes.
#pragma once

#include "base/options.h"

#define FIRST_EDEN_BYTES (128 * MIB)  // Unless flags or a small heap say otherwise.

typedef struct Sizes {
    size_t limit;                              // Of all objects together.
    size_t eden_least, eden_first, eden_most;  // Eden sizes itself between the first and the last.
    size_t eden_ample;                         // It passes this only to keep up with the old generation.
    uint32_t survivor_ratio;                   // Of eden to each survivor space.
} Sizes;

enum { HUGE_PAGE_BYTES = 2 << 20 };

// With no collector chosen, a job moves to the low-pause one when its old generation is this large.
#define LARGE_OLD_BYTES (256 * MIB)

// For the flags that were not given.
enum {
    DEFAULT_TENURING_THRESHOLD = 3,
    DEFAULT_TARGET_SURVIVOR_PERCENT = 50,
    DEFAULT_TLAB_WASTE_PERCENT = 1,
    DEFAULT_PAUSE_MILLIS = 200,
    DEFAULT_INITIATING_PERCENT = 45,
    DEFAULT_METASPACE_THRESHOLD = 128 << 20,
};

// On a machine with `memory_bytes`. No size falls as that grows.
Sizes sizes_for(size_t memory_bytes);

// With control groups considered, which takes some system calls.
Sizes sizes_in_force(void);

static inline size_t sizes_young_bytes(const Sizes *sizes, size_t eden_bytes) {
    return eden_bytes + 2 * (eden_bytes / sizes->survivor_ratio);
}

static inline bool options_want_low_pauses(void) {
    return options.use_g1 || options.use_cms ||
           (options.pause_millis.is_given && !options.use_serial && !options.use_parallel);
}

// How many threads share the work of a pause.
uint32_t sizes_worker_count(void);
enum { MAX_WORKERS = 8 };

// Replaces each of the heap's options in `all` by the value that is in force.
void sizes_describe(Options *all);

// Whether a full heap, with all of the young generation resident beside it, could pass the memory that the job may use.
bool sizes_strain_memory(const Sizes *sizes);
