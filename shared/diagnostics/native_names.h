// Names for addresses in native code. Allocates nothing, so it works when malloc is broken.
#pragma once

#include "base/common.h"

typedef struct NativeName {
    const char *file;      // The program or library, without its folder; NULL if the address is in none.
    uintptr_t offset;      // In that file, as addr2line takes it.
    const char *function;  // Or NULL.
} NativeName;

NativeName native_name_of(uintptr_t address);
