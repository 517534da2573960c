#include "base/options.h"

#include "base/lock.h"
#include <string.h>

Options options;

const char *options_property(const char *name) {
    for (uint32_t i = options.properties.count; i-- > 0;) {
        if (strcmp(options.properties.items[i].name, name) == 0) return options.properties.items[i].value;
    }
    return NULL;
}

const char *options_class_path(void) {
    const char *class_path = options_property("java.class.path") ?: options.class_path;
    if (class_path && *class_path) return class_path;
    return options_property("jdk.module.main") ? NULL : "";
}

void options_extend_boot_path(Arena *arena, const char *paths) {
    static Lock lock = LOCK_INITIALIZER;
    LOCK_SCOPE(&lock);
    const char *before = options.boot_class_path;
    STORE_RELEASE(&options.boot_class_path, arena_format(arena, "%s%s%s", before ?: "", before ? ":" : "", paths));
}
