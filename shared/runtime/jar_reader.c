#include "runtime/jar_reader.h"

#include "base/lock.h"
#include "base/options.h"
#include <dlfcn.h>

enum { ENTRY_LIMIT = 256 << 20 };

typedef struct ZipLibrary {
    void *(*open)(const char *path, char **error);
    void (*close)(void *zip);
    void *(*find_entry)(void *zip, const char *name, int32_t *size, int32_t *name_length);
    uint8_t (*read_entry)(void *zip, void *entry, uint8_t *contents, char *name);
} ZipLibrary;

static const ZipLibrary *zip_library(Arena *arena) {
    static ZipLibrary zip;
    static Lock lock = LOCK_INITIALIZER;
    LOCK_SCOPE(&lock);
    if (zip.open) return &zip;
    void *library = dlopen(arena_format(arena, "%s/lib/libzip.so", options.jdk_home), RTLD_LAZY);
    if (!library) fatal("%s", dlerror());
    zip = (ZipLibrary){dlsym(library, "ZIP_Open"), dlsym(library, "ZIP_Close"), dlsym(library, "ZIP_FindEntry"),
                       dlsym(library, "ZIP_ReadEntry")};
    CHECK(zip.open && zip.close && zip.find_entry && zip.read_entry);
    return &zip;
}

static Bytes read_entry(Arena *arena, const ZipLibrary *zip, void *jar, const char *name) {
    int32_t size = 0, name_length = 0;
    void *entry = jar ? zip->find_entry(jar, name, &size, &name_length) : NULL;
    if (!entry || size < 0 || size > ENTRY_LIMIT) return (Bytes){0};
    uint8_t *contents = arena_allocate(arena, (size_t)size + 1);
    if (!zip->read_entry(jar, entry, contents, arena_allocate(arena, (size_t)name_length + 1))) return (Bytes){0};
    return (Bytes){contents, (size_t)size};
}

Bytes jar_read_entry(Arena *arena, const char *path, const char *name) {
    const ZipLibrary *zip = zip_library(arena);
    return read_entry(arena, zip, zip->open(path, &(char *){NULL}), name);
}

Bytes jar_read_entry_and_close(Arena *arena, const char *path, const char *name) {
    const ZipLibrary *zip = zip_library(arena);
    void *jar = zip->open(path, &(char *){NULL});
    Bytes bytes = read_entry(arena, zip, jar, name);
    if (jar) zip->close(jar);
    return bytes;
}
