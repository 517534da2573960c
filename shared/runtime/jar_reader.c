#include "runtime/jar_reader.h"

#include "base/options.h"
#include "base/symbol.h"
#include <dlfcn.h>

enum { ENTRY_LIMIT = 256 << 20 };

static void *library_function(const char *name) {
    AUTO_FREE char *path = text_format("%s/lib/libzip.so", options.jdk_home);
    void *library = dlopen(path, RTLD_LAZY);
    void *function = library ? dlsym(library, name) : NULL;
    if (!function) fatal("%s", dlerror());
    return function;
}

// The library's function `name`, which returns a `Result` and has the parameters that follow.
#define ZIP_FUNCTION(Result, name, ...) ((Result(*)(__VA_ARGS__))ONCE(library_function(#name)))

Jar *jar_open(const char *path) {
    char *error = NULL;
    return ZIP_FUNCTION(Jar *, ZIP_Open, const char *, char **)(path, &error);
}

void jar_close(Jar *jar) {
    if (jar) ZIP_FUNCTION(void, ZIP_Close, Jar *)(jar);
}

typedef struct Entry {
    void *handle;  // Or NULL.
    int32_t size, name_length;
} Entry;

static Entry find_entry(Jar *jar, const char *name) {
    Entry entry = {0};
    if (!jar) return entry;
    entry.handle = ZIP_FUNCTION(void *, ZIP_FindEntry, Jar *, const char *, int32_t *,
                                int32_t *)(jar, name, &entry.size, &entry.name_length);
    return entry;
}

bool jar_has_entry(Jar *jar, const char *name) { return find_entry(jar, name).handle != NULL; }

Bytes jar_read_entry(Arena *arena, Jar *jar, const char *name) {
    Entry entry = find_entry(jar, name);
    if (!entry.handle || entry.size < 0 || entry.size > ENTRY_LIMIT) return (Bytes){0};
    uint8_t *contents = arena_allocate(arena, (size_t)entry.size + 1);
    char *found_name = arena_allocate(arena, (size_t)entry.name_length + 1);
    bool is_read =
        ZIP_FUNCTION(uint8_t, ZIP_ReadEntry, Jar *, void *, uint8_t *, char *)(jar, entry.handle, contents, found_name);
    return is_read ? (Bytes){contents, (size_t)entry.size} : (Bytes){0};
}
