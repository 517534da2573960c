#include "client/launcher/files.h"

#include "client/launcher/command_line.h"
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef VECTOR(char) Text;

static void text_reserve(Arena *arena, Text *text, size_t more) {
    while (text->capacity - text->count <= more) text->items = vector_grow(arena, text->items, &text->capacity, 1);
}

static void text_append(Arena *arena, Text *text, const char *piece, size_t length) {
    text_reserve(arena, text, length);
    memcpy(text->items + text->count, piece, length);
    text->count += (uint32_t)length;
    text->items[text->count] = '\0';
}

Bytes file_read(Arena *arena, const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return (Bytes){0};
    Text text = {0};
    char piece[PAGE_BYTES];
    ssize_t length;
    do {
        length = read(file, piece, sizeof piece);
        if (length >= 0) text_append(arena, &text, piece, (size_t)length);
    } while (length > 0 && text.count < GIB);
    close(file);
    return length == 0 ? (Bytes){(const uint8_t *)text.items, text.count} : (Bytes){0};
}

static bool is_wildcard(const char *entry) {
    const char *slash = strrchr(entry, '/');
    return strcmp(slash ? slash + 1 : entry, "*") == 0 && access(entry, F_OK) != 0;
}

static bool is_jar_name(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && text_is_one_of(dot, ".jar .JAR") && !strchr(name, ':');
}

// Appends the jars in the order of the directory, each followed by a colon. Returns false if there is none.
static bool append_jars(Arena *arena, Text *path, const char *wildcard) {
    const char *prefix = arena_format(arena, "%.*s", (int)strlen(wildcard) - 1, wildcard);
    DIR *folder = opendir(*prefix ? prefix : ".");
    if (!folder) return false;
    uint32_t before = path->count;
    for (const struct dirent *file; (file = readdir(folder));) {
        if (!is_jar_name(file->d_name)) continue;
        const char *entry = arena_format(arena, "%s%s:", prefix, file->d_name);
        text_append(arena, path, entry, strlen(entry));
    }
    closedir(folder);
    return path->count > before;
}

const char *class_path_expand(Arena *arena, const char *class_path) {
    if (!strchr(class_path, '*')) return class_path;
    Text path = {0};
    char *rest = arena_format(arena, "%s", class_path);
    for (const char *entry; (entry = strsep(&rest, ":"));) {
        if (is_wildcard(entry) && append_jars(arena, &path, entry)) continue;
        text_append(arena, &path, entry, strlen(entry));
        text_append(arena, &path, ":", 1);
    }
    return arena_format(arena, "%.*s", (int)path.count - 1, path.items);
}

enum { ZIP_END_BYTES = 22, ZIP_COMMENT_LENGTH_OFFSET = 20 };

// Whether the last `window` bytes of `file` hold an end record whose comment reaches exactly to the end.
static bool has_end_record(int file, size_t size, size_t window) {
    window = MIN(window, size);
    if (window < ZIP_END_BYTES) return false;
    AUTO_FREE uint8_t *tail = checked_allocation(malloc(window));
    if (pread(file, tail, window, (off_t)(size - window)) != (ssize_t)window) return false;
    for (size_t comment = 0; comment + ZIP_END_BYTES <= window; comment++) {
        const uint8_t *record = tail + window - ZIP_END_BYTES - comment;
        size_t declared = record[ZIP_COMMENT_LENGTH_OFFSET] | (size_t)record[ZIP_COMMENT_LENGTH_OFFSET + 1] << 8;
        if (declared == comment && memcmp(record, "PK\5\6", 4) == 0) return true;
    }
    return false;
}

JarState jar_check(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return JAR_UNREADABLE;
    struct stat status;
    bool plausible =
        fstat(file, &status) == 0 && (has_end_record(file, (size_t)status.st_size, ZIP_END_BYTES) ||
                                      has_end_record(file, (size_t)status.st_size, ZIP_END_BYTES + UINT16_MAX));
    close(file);
    return plausible ? JAR_PLAUSIBLE : JAR_CORRUPT;
}
