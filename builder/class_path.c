#include "builder/class_path.h"

#include "builder/archive.h"
#include "builder/streams.h"
#include "layer/contents.h"
#include "layer/manifest.h"
#include "method_area/loader.h"
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Entry {
    const char *path;  // A directory's ends in a slash.
    zip_t *jar;        // NULL for a directory.
    PathEntry *record;
    bool multi_release, by_name;
    Table indexed;  // The packages that its index may send to other jars.
    TextList directories;
} Entry;

static Arena kept = {.source = 1 + SECTION_CONSTANT};
static Arena state = {.source = 1 + SECTION_STATE};
static Arena scratch;
static VECTOR(Entry) entries;
static TextList directories;
static Table inputs_by_path, entries_by_path;
static Table indexed_jars;  // By path. The JDK searches these through an index only.
static bool cut_short;

static Input record_input(const char *path) { return input_record(symbol_of(path)->text); }

// Notes that what `directory` serves depends on the state of `path`, which lies in it.
static const Input *add_input(const Entry *directory, const char *path) {
    Input *input = table_get(&inputs_by_path, symbol_of(path));
    if (!input) {
        input = ARENA_NEW(&kept, Input);
        *input = record_input(path);
        table_put(&inputs_by_path, &scratch, symbol_of(path), input);
        VECTOR_PUSH(&kept, &directory->record->files, input);
    }
    return input;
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

static void add_entry(const char *path, bool may_be_directory);

static void follow_class_path(const char *jar, Bytes manifest) {
    TextList paths = manifest_class_path(&scratch, jar, manifest);
    VECTOR_EACH (path, &paths) {
        cut_short |= !*path;
        if (!cut_short) add_entry(*path, (*path)[strlen(*path) - 1] == '/');
    }
}

// Empty if the jar has no such entry.
static Bytes read_named_entry(zip_t *jar, const char *name, zip_flags_t flags) {
    zip_int64_t index = zip_name_locate(jar, name, flags);
    return index < 0 ? (Bytes){(const uint8_t *)"", 0} : archive_read_entry(&scratch, jar, index, 0);
}

static void read_index(Entry *entry, Bytes index) {
    char *rest = arena_format(&scratch, "%.*s", (int)index.length, (const char *)index.data);
    for (char *line; !cut_short && (line = strsep(&rest, "\r\n"));) {
        bool is_jar = fnmatch("*.jar", line, 0) == 0;
        const char *name = is_jar ? jar_relative_path(&scratch, entry->path, line) : line;
        cut_short = !name || strlen(name) >= PATH_MAX;
        if (!cut_short) table_put(is_jar ? &indexed_jars : &entry->indexed, &scratch, symbol_of(name), entry->record);
    }
}

// Opens the jar and reads its manifest, whose `data` is NULL if either fails.
static Bytes open_jar(Entry *entry) {
    entry->jar = zip_open(entry->path, ZIP_RDONLY, NULL);
    Bytes manifest = entry->jar ? read_named_entry(entry->jar, MANIFEST_NAME, ZIP_FL_NOCASE) : (Bytes){0};
    if (!manifest.data) return manifest;
    streams_add_jar(entry->jar);
    const char *multi_release = manifest_attribute(&scratch, manifest, "Multi-Release");
    entry->multi_release = multi_release && strcasecmp(multi_release, "true") == 0;
    entry->by_name = is_plain(entry->jar);
    return manifest;
}

static void add_jar(PathEntry *record) {
    Entry entry = {record->input.path, .record = record, .directories = directories};
    Bytes manifest = open_jar(&entry);
    Bytes index = manifest.data ? read_named_entry(entry.jar, "META-INF/INDEX.LIST", 0) : manifest;
    cut_short = !index.data || table_get(&indexed_jars, symbol_of(entry.path));
    if (cut_short) return;
    if (index.length) read_index(&entry, index);
    VECTOR_PUSH(&scratch, &entries, entry);
    if (!index.length) follow_class_path(entry.path, manifest);
}

static PathEntry *record_entry(const char *path) {
    PathEntry *record = ARENA_NEW(&state, PathEntry);
    record->input = record_input(path);
    VECTOR_PUSH(&kept, &layer_contents.class_path, record);
    return record;
}

static void add_entry(const char *path, bool may_be_directory) {
    if (table_get(&entries_by_path, symbol_of(path))) return;
    PathEntry *record = record_entry(path);
    table_put(&entries_by_path, &scratch, symbol_of(path), record);
    if (record->input.kind == INPUT_FILE) {
        add_jar(record);
    } else if (record->input.kind == INPUT_DIRECTORY && may_be_directory) {
        const char *directory = arena_format(&kept, "%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/");
        VECTOR_PUSH(&scratch, &entries, (Entry){.path = directory, .record = record, .directories = directories});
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
    if (index >= 0) *bytes = archive_read_entry(arena, entry->jar, index, 0);
    const char *slash = strrchr(file, '/');
    const Symbol *package = symbol_find(file, slash ? (size_t)(slash - file) : strlen(file));
    return index >= 0 || (package && table_get(&entry->indexed, package));
}

static bool find_in_directory(Arena *arena, const Entry *entry, const char *file, Bytes *bytes) {
    char *path = arena_format(arena, "%s%s", entry->path, file);
    if (strlen(path) >= PATH_MAX) return true;
    // One missing folder vouches for all the classes that would be below it.
    for (char *slash = path + strlen(entry->path); (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        if (access(path, F_OK) != 0) return add_input(entry, path)->kind != INPUT_ABSENT;
    }
    const Input *input = add_input(entry, path);
    if (input->kind == INPUT_FILE) *bytes = class_file_read(arena, path);
    return input->kind != INPUT_ABSENT;
}

static bool search_entry(Arena *arena, const Entry *entry, const Symbol *name, FoundClass *found) {
    Bytes bytes = {0};
    const char *file = arena_format(arena, "%s.class", name->text);
    if (!(entry->jar ? find_in_jar : find_in_directory)(arena, entry, file, &bytes)) return false;
    *found = (FoundClass){bytes, symbol_of(arena_format(arena, "file:%s", entry->path)), entry->record, entry->by_name,
                          entry->directories};
    return true;
}

bool class_path_find(Arena *arena, const Symbol *name, FoundClass *found) {
    VECTOR_EACH (entry, &entries) {
        if (search_entry(arena, entry, name, found)) return found->bytes.data;
    }
    return false;
}

bool module_jar_find(Arena *arena, const char *jar, const Symbol *name, FoundClass *found) {
    static VECTOR(Entry) modules;
    VECTOR_EACH (entry, &modules) {
        if (strcmp(entry->path, jar) == 0)
            return entry->jar && search_entry(arena, entry, name, found) && found->bytes.data;
    }
    PathEntry *record = record_entry(jar);
    Entry entry = {record->input.path, .record = record};
    if (!open_jar(&entry).data) entry.jar = NULL;
    VECTOR_PUSH(&scratch, &modules, entry);
    return module_jar_find(arena, jar, name, found);
}

NameList class_path_jar_classes(Arena *arena) {
    NameList names = {0};
    VECTOR_EACH (entry, &entries) {
        for (zip_int64_t i = 0; entry->jar && i < zip_get_num_entries(entry->jar, 0); i++) {
            const char *file = zip_get_name(entry->jar, (zip_uint64_t)i, 0);
            if (file && fnmatch("*.class", file, 0) == 0 && !strchr(file, '-'))
                VECTOR_PUSH(arena, &names, symbol_intern(file, strlen(file) - strlen(".class")));
        }
    }
    return names;
}

static void note_need(PathEntry *entry, const Class *needed) {
    PathEntry *other = needed ? class_path_entry(needed) : NULL;
    if (other && other != entry) table_put(&entry->needs, &kept, other, other);
}

static void note_need_by_name(PathEntry *entry, const char *name, size_t length) {
    const Symbol *symbol = symbol_find(name, length);
    if (symbol) note_need(entry, table_get(&loader_builtin(LOADER_APP)->classes, symbol));
}

// Resolution and verification can load any class that a name or a descriptor mentions.
static void note_needs_of_text(PathEntry *entry, const Symbol *text) {
    note_need_by_name(entry, text->text, text->length);
    for (const char *type = text->text, *end; (type = strchr(type, 'L')) && (end = strchr(type, ';')); type = end)
        note_need_by_name(entry, type + 1, (size_t)(end - type - 1));
}

void class_path_note_needs(void) {
    for (const Class *klass = loader_builtin(LOADER_APP)->defined; klass; klass = klass->next_in_loader) {
        PathEntry *entry = klass->file ? class_path_entry(klass) : NULL;
        if (!entry) continue;
        for (uint32_t i = 1; i < klass->file->constant_count; i++) {
            if (klass->file->tags[i] == CONSTANT_UTF8) note_needs_of_text(entry, constant_symbol(klass->file, i));
        }
    }
}
