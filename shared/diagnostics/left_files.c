#include "diagnostics/left_files.h"

#include "base/lock.h"
#include "jdk/boot.h"

static Lock lock = LOCK_INITIALIZER;
static void (*removers[LEFT_FILE_COUNT])(void);
static bool is_halting;

static void remove_all(void) {
    LOCK_SCOPE(&lock);
    is_halting = true;
    for (size_t i = 0; i < LEFT_FILE_COUNT; i++)
        if (removers[i]) removers[i]();
}

bool left_file_make(LeftFile file, bool (*make)(void), void (*remove)(void)) {
    LOCK_SCOPE(&lock);
    STORE_RELEASE(&vm_remove_files, remove_all);
    if (is_halting || !make()) return false;
    removers[file] = remove;
    return true;
}
