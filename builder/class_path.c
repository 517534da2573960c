#include "builder/class_path.h"

#include "builder/manifest.h"
#include "layer/contents.h"
#include "wire/message.h"
#include <ctype.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

enum { ENTRY_SIZE_LIMIT = 16 << 20, FIRST_VERSIONED_RELEASE = 8, RELEASE = 17 };

typedef struct Entry {
    const char *path;  // A directory's ends in a slash.
    zip_t *jar;        // NULL for a directory.
    const Input *input;
    bool multi_release, by_name;
    Table indexed;  // The packages that its index may send to other jars.
    TextList directories;
} Entry;

static Arena kept = {.source = 1 + SECTION_CONSTANT};
static Arena scratch;
static VECTOR(Entry) entries;
static TextList directories;
static Table inputs_by_path;
static Table indexed_jars;  // By path. The JDK searches these through an index only.
static bool cut_short;

// Returns the input for `path`, and whether it is new.
static const Input *add_input(const char *path, bool *is_new) {
    const Symbol *key = symbol_of(path);
    Input *input = table_get(&inputs_by_path, key);
    *is_new = !input;
    if (input) return input;
    input = ARENA_NEW(&kept, Input);
    *input = input_record(key->text);
    table_put(&inputs_by_path, &scratch, key, input);
    VECTOR_PUSH(&kept, &layer_contents.inputs, input);
    return input;
}

// `data` is NULL if the entry is too large or damaged.
static Bytes read_entry(Arena *arena, zip_t *jar, zip_int64_t index) {
    zip_stat_t entry;
    if (zip_stat_index(jar, (zip_uint64_t)index, 0, &entry) != 0 || entry.size > ENTRY_SIZE_LIMIT) return (Bytes){0};
    zip_file_t *file = zip_fopen_index(jar, (zip_uint64_t)index, 0);
    if (!file) return (Bytes){0};
    uint8_t *data = arena_allocate(arena, entry.size + 1);
    bool whole = zip_fread(file, data, entry.size + 1) == (zip_int64_t)entry.size;
    zip_fclose(file);
    return whole ? (Bytes){data, entry.size} : (Bytes){0};
}

// Signers belong to each entry, and of two entries with one name libzip and the JDK choose differently.
static bool is_plain(zip_t *jar) {
    for (zip_int64_t i = 0; i < zip_get_num_entries(jar, 0); i++) {
        const char *name = zip_get_name(jar, (zip_uint64_t)i, 0);
        if (!name || zip_name_locate(jar, name, 0) != i || fnmatch("META-INF/*.SF", name, FNM_CASEFOLD) == 0)
            return false;
    }
    return true;
}

// Removes "." and ".." by the letter, as URLs do.
static void normalize(char *path) {
    for (char *dot; (dot = strstr(path, "/./"));) memmove(dot, dot + 2, strlen(dot + 2) + 1);
    for (char *dots; (dots = strstr(path, "/../"));) {
        char *parent = dots == path ? path : memrchr(path, '/', (size_t)(dots - path));
        memmove(parent, dots + 3, strlen(dots + 3) + 1);
    }
}

static bool decode_escapes(char *url) {
    char *out = url;
    for (const char *in = url; *in; in++, out++) {
        *out = *in;
        if (*in != '%') continue;
        if (!isxdigit((uint8_t)in[1]) || !isxdigit((uint8_t)in[2])) return false;
        *out = (char)strtol((char[]){in[1], in[2], '\0'}, NULL, 16);
        if (!*out) return false;
        in += 2;
    }
    *out = '\0';
    return true;
}

// The path that `url`, a word of the Class-Path of `jar`, stands for; NULL if it is not plainly a file.
static char *resolve_url(const char *jar, char *url) {
    if (strncmp(url, "file:/", strlen("file:/")) == 0) url += strlen("file:");
    if (strncmp(url, "///", 3) == 0) url += 2;
    if (strpbrk(url, ":?#") || strncmp(url, "//", 2) == 0 || !decode_escapes(url)) return NULL;
    const char *last = strrchr(url, '/') ? strrchr(url, '/') + 1 : url;
    const char *end = strcmp(last, ".") == 0 || strcmp(last, "..") == 0 ? "/" : "";
    int base_length = *url == '/' ? 0 : (int)(strrchr(jar, '/') + 1 - jar);
    char *path = arena_format(&scratch, "%.*s%s%s", base_length, jar, url, end);
    normalize(path);
    return strlen(path) < PATH_MAX ? path : NULL;
}

static void add_entry(const char *path, bool may_be_directory);

static void follow_class_path(const char *jar, const char *attribute) {
    char *rest = arena_format(&scratch, "%s", attribute);
    for (char *url; !cut_short && (url = strsep(&rest, " \t\f"));) {
        if (!*url) continue;
        const char *path = resolve_url(jar, url);
        cut_short = !path;
        if (path) add_entry(path, path[strlen(path) - 1] == '/');
    }
}

// Empty if the jar has no such entry.
static Bytes read_named_entry(zip_t *jar, const char *name, zip_flags_t flags) {
    zip_int64_t index = zip_name_locate(jar, name, flags);
    return index < 0 ? (Bytes){(const uint8_t *)"", 0} : read_entry(&scratch, jar, index);
}

static void read_index(Entry *entry, Bytes index) {
    char *rest = arena_format(&scratch, "%.*s", (int)index.length, (const char *)index.data);
    for (char *line; !cut_short && (line = strsep(&rest, "\r\n"));) {
        bool is_jar = fnmatch("*.jar", line, 0) == 0;
        const char *name = is_jar ? resolve_url(entry->path, line) : line;
        cut_short = !name || strlen(name) >= PATH_MAX;
        if (!cut_short) table_put(is_jar ? &indexed_jars : &entry->indexed, &scratch, symbol_of(name), entry->input);
    }
}

static void add_jar(const Input *input) {
    Entry entry = {input->path, zip_open(input->path, ZIP_RDONLY, NULL), input, .directories = directories};
    cut_short = !entry.jar || table_get(&indexed_jars, symbol_of(entry.path));
    if (cut_short) return;
    Bytes manifest = read_named_entry(entry.jar, "META-INF/MANIFEST.MF", ZIP_FL_NOCASE);
    Bytes index = read_named_entry(entry.jar, "META-INF/INDEX.LIST", 0);
    cut_short = !manifest.data || !index.data;
    if (cut_short) return;
    const char *multi_release = manifest_attribute(&scratch, manifest, "Multi-Release");
    entry.multi_release = multi_release && strcasecmp(multi_release, "true") == 0;
    entry.by_name = is_plain(entry.jar);
    if (index.length) read_index(&entry, index);
    VECTOR_PUSH(&scratch, &entries, entry);
    const char *more = manifest_attribute(&scratch, manifest, "Class-Path");
    if (more && !index.length) follow_class_path(entry.path, more);
}

static void add_entry(const char *path, bool may_be_directory) {
    bool is_new = false;
    const Input *input = add_input(path, &is_new);
    if (!is_new) return;
    if (input->kind == INPUT_FILE) {
        add_jar(input);
    } else if (input->kind == INPUT_DIRECTORY && may_be_directory) {
        const char *directory = arena_format(&kept, "%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/");
        VECTOR_PUSH(&scratch, &entries, (Entry){.path = directory, .directories = directories});
        VECTOR_PUSH(&kept, &directories, directory);
    }
}

void class_path_open(char *const *paths, size_t count) {
    for (size_t i = 0; i < count && !cut_short; i++) {
        cut_short = paths[i][0] != '/' || strlen(paths[i]) >= PATH_MAX;
        if (!cut_short) add_entry(paths[i], true);
    }
}

// These two return whether the search ends at the entry, and set `bytes` if it can be read.
static bool find_in_jar(Arena *arena, const Entry *entry, const char *file, Bytes *bytes) {
    zip_int64_t index = -1;
    for (int release = RELEASE; entry->multi_release && index < 0 && release >= FIRST_VERSIONED_RELEASE; release--)
        index = zip_name_locate(entry->jar, arena_format(arena, "META-INF/versions/%d/%s", release, file), 0);
    if (index < 0) index = zip_name_locate(entry->jar, file, 0);
    if (index >= 0) *bytes = read_entry(arena, entry->jar, index);
    const char *slash = strrchr(file, '/');
    const Symbol *package = symbol_find(file, slash ? (size_t)(slash - file) : strlen(file));
    return index >= 0 || (package && table_get(&entry->indexed, package));
}

static bool find_in_directory(Arena *arena, const Entry *entry, const char *file, Bytes *bytes) {
    char *path = arena_format(arena, "%s%s", entry->path, file);
    if (strlen(path) >= PATH_MAX) return true;
    bool is_new = false;
    // One missing folder vouches for all the classes that would be below it.
    for (char *slash = path + strlen(entry->path); (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        if (access(path, F_OK) != 0) return add_input(path, &is_new)->kind != INPUT_ABSENT;
    }
    const Input *input = add_input(path, &is_new);
    size_t size = input->stamp.size;
    if (input->kind == INPUT_FILE && size <= ENTRY_SIZE_LIMIT) {
        AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
        uint8_t *data = arena_allocate(arena, size);
        if (read(fd, data, size) == (ssize_t)size) *bytes = (Bytes){data, size};
    }
    return input->kind != INPUT_ABSENT;
}

bool class_path_find(Arena *arena, const Symbol *name, FoundClass *found) {
    const char *file = arena_format(arena, "%s.class", name->text);
    VECTOR_EACH (entry, &entries) {
        Bytes bytes = {0};
        if (!(entry->jar ? find_in_jar : find_in_directory)(arena, entry, file, &bytes)) continue;
        *found = (FoundClass){bytes, symbol_of(arena_format(arena, "file:%s", entry->path)), entry->input,
                              entry->by_name, entry->directories};
        return bytes.data;
    }
    return false;
}
