#include "compiler/intrinsics/helper_library.h"

#include <dlfcn.h>

enum { NANOS_TO_LOAD = 300 * 1000 };

bool helper_library_consider(HelperLibrary *library, uint64_t nanos) {
    if (__atomic_add_fetch(&library->nanos_forgone, nanos, __ATOMIC_RELAXED) < NANOS_TO_LOAD) return false;
    if (__atomic_test_and_set(&library->is_tried, __ATOMIC_RELAXED)) return false;
    void *handle = dlopen(library->file, RTLD_LAZY | RTLD_LOCAL);
    if (!handle) return false;
    for (size_t i = 0; i < MOST_HELPER_FUNCTIONS && library->names[i]; i++) {
        library->functions[i] = dlsym(handle, library->names[i]);
        if (!library->functions[i]) return false;
    }
    STORE_RELEASE(&library->is_loaded, true);
    return true;
}
