// How much of the machine this process may use, control groups considered.
#pragma once

#include "base/common.h"

size_t machine_memory_bytes(void);
uint32_t machine_processor_count(void);

// All of the machine's memory, which is much cheaper to learn.
size_t machine_physical_bytes(void);

// The limit on address space, or SIZE_MAX.
size_t machine_address_bytes(void);

// Zeroed address space that takes up memory only where it is touched. Stops the process if there is none.
void *machine_reserve(size_t size) __attribute__((returns_nonnull));

// One turn of a loop that spins.
static inline void machine_relax(void) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

// A clock that is cheaper than monotonic_nanos, in units that only a comparison with that tells.
static inline int64_t machine_ticks(void) {
#ifdef __x86_64__
    return (int64_t)__builtin_ia32_rdtsc();
#else
    return monotonic_nanos();
#endif
}
