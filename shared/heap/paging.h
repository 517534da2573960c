// The size of the pages in which a young job gets its heap.
//
// Fresh huge pages cost 30 µs for each MiB, and small ones ten times that. But where a virtual machine hands free
// memory back to its host, or the kernel must first compact some, a huge page costs 2 ms for each MiB. So eden's first
// huge pages are timed, and after a slow one the job goes on in small pages, until it has proved to be a large one.
#pragma once

#include "heap/spaces.h"

// Eden and the old generation always start with this much in small pages, which keeps small jobs small.
#define SMALL_PAGED_BYTES MIB

// Asks for huge pages for the rest.
void paging_start(void);

void paging_prepare_eden_slow(uint8_t *address);

// Call before eden's memory at `address` is used. Any thread.
static inline void paging_prepare_eden(uint8_t *address) {
    if (UNLIKELY(address >= __atomic_load_n(&heap.eden_unprepared, __ATOMIC_RELAXED)))
        paging_prepare_eden_slow(address);
}
