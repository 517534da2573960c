#include "builder/archive.h"

#include "builder/failure.h"
#include "wire/message.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NESTED_JAR_SIZE_LIMIT = 256 << 20, EXPANSION_LIMIT = 1 << 30 };

static void count_expansion(size_t size) {
    static size_t total;
    total += size;
    if (total > EXPANSION_LIMIT) build_fail("the entries of its jars expand to over %d MiB", EXPANSION_LIMIT >> 20);
}

static Bytes read_entry(Arena *arena, zip_t *jar, zip_int64_t index, zip_flags_t flags, size_t limit) {
    zip_stat_t entry;
    if (index < 0 || zip_stat_index(jar, (zip_uint64_t)index, 0, &entry) != 0) return (Bytes){0};
    size_t size = flags & ZIP_FL_COMPRESSED ? entry.comp_size : entry.size;
    zip_file_t *file = size <= limit ? zip_fopen_index(jar, (zip_uint64_t)index, flags) : NULL;
    if (!file) return (Bytes){0};
    count_expansion(size);
    uint8_t *data = arena_allocate(arena, size + 1);
    bool whole = zip_fread(file, data, size + 1) == (zip_int64_t)size;
    zip_fclose(file);
    return whole ? (Bytes){data, size} : (Bytes){0};
}

Bytes archive_read_entry(Arena *arena, zip_t *jar, zip_int64_t index, zip_flags_t flags) {
    return read_entry(arena, jar, index, flags, ENTRY_SIZE_LIMIT);
}

Bytes class_file_read(Arena *arena, const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size > ENTRY_SIZE_LIMIT) return (Bytes){0};
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    size_t size = (size_t)file.st_size;
    uint8_t *data = arena_allocate(arena, size);
    return read(fd, data, size) == (ssize_t)size ? (Bytes){data, size} : (Bytes){0};
}

zip_t *archive_open_nested(zip_t *outer, const char *name) {
    static Arena arena;
    Bytes bytes = read_entry(&arena, outer, zip_name_locate(outer, name, 0), 0, NESTED_JAR_SIZE_LIMIT);
    zip_source_t *source = bytes.data ? zip_source_buffer_create(bytes.data, bytes.length, 0, NULL) : NULL;
    zip_t *jar = source ? zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
    if (!jar) zip_source_free(source);
    return jar;
}
