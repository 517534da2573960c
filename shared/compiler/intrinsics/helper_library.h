// Libraries that make some kernels fast. None is needed: without it the kernel declines. And none is loaded before the
// job has spent as long without it as loading takes, so a short job never pays for one.
#pragma once

#include "base/common.h"

enum { MOST_HELPER_FUNCTIONS = 4 };

typedef struct HelperLibrary {
    const char *file;  // With its ABI version, which is what vouches for the functions' types.
    const char *names[MOST_HELPER_FUNCTIONS];
    void *functions[MOST_HELPER_FUNCTIONS];
    uint64_t nanos_forgone;
    bool is_tried, is_loaded;
} HelperLibrary;

bool helper_library_consider(HelperLibrary *library, uint64_t nanos);

// Whether `functions` can be called. `nanos` is roughly what this call would save. Any thread; never collects.
static inline bool helper_library_is_ready(HelperLibrary *library, uint64_t nanos) {
    return LIKELY(LOAD_ACQUIRE(&library->is_loaded)) || helper_library_consider(library, nanos);
}
