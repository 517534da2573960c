#include "layer/class_path_check.h"

#include "layer/contents.h"
#include "layer/manifest.h"
#include "method_area/loader.h"
#include "runtime/jar_reader.h"
#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Looking at a layer costs a first run some ten microseconds.
enum { MOST_LAYERS_CONSIDERED = 200 };

// A borrowed layer's hints become the application's own, so it has to be worth that.
enum { LEAST_SHARED_BYTES = 16 << 10 };

typedef struct Place {
    const char *path;
    uint64_t jar_size;  // 0 unless it is a file.
    bool is_known;      // It is one of the layer's entries, unchanged.
    bool is_odd;        // A jar whose names do not tell all that it serves.
} Place;

// The job's class path, with all that manifests add to it; NULL stands where they are not understood.
static VECTOR(Place) places;
static Arena arena;

static void add_place(const char *path) {
    VECTOR_EACH (place, &places) {
        if (path && place->path && strcmp(place->path, path) == 0) return;
    }
    struct stat file;
    bool is_jar = path && stat(path, &file) == 0 && S_ISREG(file.st_mode);
    SCRATCH_ARENA(scratch);
    Jar *jar = is_jar ? jar_open(path) : NULL;
    Bytes manifest = jar_read_entry(&scratch, jar, MANIFEST_NAME);
    bool is_odd =
        !path || jar_has_entry(jar, "META-INF/INDEX.LIST") || manifest_attribute(&scratch, manifest, "Multi-Release");
    jar_close(jar);
    VECTOR_PUSH(&arena, &places, (Place){path, is_jar ? (uint64_t)file.st_size : 0, .is_odd = is_odd});
    TextList more = manifest_class_path(&arena, path, manifest);
    VECTOR_EACH (other, &more) add_place(*other);
}

static void find_places(const Wire__App *application) {
    if (places.count) return;
    for (size_t i = 0; i < application->n_class_path; i++) add_place(application->class_path[i]);
}

static bool is_unchanged(const Input *input) {
    InputState state = input_check(input);
    layer_status.touched_input |= state == INPUT_TOUCHED;
    if (state == INPUT_CHANGED && !layer_status.changed_input) layer_status.changed_input = input->path;
    return state != INPUT_CHANGED;
}

static bool files_are_unchanged(const PathEntry *entry) {
    VECTOR_EACH (file, &entry->files) {
        if (!is_unchanged(*file)) return false;
    }
    return true;
}

// A jar may be a copy.
static bool is_at(const PathEntry *entry, const Place *place) {
    if (!place->path) return false;
    if (entry->input.kind != INPUT_FILE && strcmp(entry->input.path, place->path) != 0) return false;
    return place->jar_size == entry->input.stamp.size && input_compare(&entry->input, place->path) != INPUT_CHANGED &&
           files_are_unchanged(entry);
}

// Entries that have changed their order may hide each other's classes in a new way.
static void match_entries(void) {
    const Place *previous = places.items;
    VECTOR_EACH (entry, &layer_contents.class_path) {
        Place *place = places.items, *end = places.items + places.count;
        while (place < end && !is_at(*entry, place)) place++;
        (*entry)->is_stale = place == end;
        if (place == end) continue;
        place->is_known = true;
        layer_status.may_shadow |= place < previous;
        previous = place;
    }
}

// `packages` remembers for each whether `directory` has a folder of that name.
static bool directory_has(const char *directory, Table *packages, const Class *klass, const char *file) {
    const Package *package = klass->package;
    if (!table_get(packages, package)) {
        bool exists = access(arena_format(&arena, "%s%s", directory, package->name->text), F_OK) == 0;
        table_put(packages, &arena, package, exists ? (const void *)package : klass);
    }
    return table_get(packages, package) == package && access(arena_format(&arena, "%s%s", directory, file), F_OK) == 0;
}

static void mark_what_is_hidden_by(const Place *place) {
    Jar *jar = place->jar_size ? jar_open(place->path) : NULL;
    const char *directory = arena_format(&arena, "%s/", place->path);
    if (!place->jar_size) VECTOR_PUSH(&arena, &layer_status.new_directories, directory);
    Table packages = {0};
    char file[PATH_MAX + sizeof(".class")];
    for (const Class *klass = loader_builtin(LOADER_APP)->defined; klass; klass = klass->next_in_loader) {
        PathEntry *entry = klass->claim_group ? klass->claim_group->entry : NULL;
        if (!entry || entry->is_stale) continue;
        stpcpy(stpcpy(file, klass->name->text), ".class");
        entry->is_stale = place->jar_size ? jar_has_entry(jar, file) : directory_has(directory, &packages, klass, file);
    }
    jar_close(jar);
}

static bool has_predicted_class_path(const Wire__App *application) {
    if (*layer_status.lender.text) {
        find_places(application);
        if (places.count != layer_contents.class_path.count) return false;
        for (uint32_t i = 0; i < places.count; i++) {
            const char *path = places.items[i].path;
            if (!path || strcmp(path, layer_contents.class_path.items[i]->input.path) != 0) return false;
        }
    }
    VECTOR_EACH (entry, &layer_contents.class_path) {
        if (!is_unchanged(&(*entry)->input) || !files_are_unchanged(*entry)) return false;
    }
    return true;
}

void class_path_check(const Wire__App *application) {
    if (has_predicted_class_path(application)) return;
    layer_status.distrusted = true;
    find_places(application);
    match_entries();
    VECTOR_EACH (place, &places) layer_status.may_shadow |= !place->is_known && place->is_odd;
    VECTOR_EACH (place, &places) {
        if (!place->is_known && !layer_status.may_shadow) mark_what_is_hidden_by(place);
    }
}

static Key module_options_key(const Wire__App *application) {
    const char *text = "";
    for (size_t i = 0; i < application->n_module_options; i++)
        text = arena_format(&arena, "%s%zu:%s", text, strlen(application->module_options[i]),
                            application->module_options[i]);
    return key_of(text, strlen(text));
}

LayerSummary layer_summarize(const Wire__App *application) {
    LayerSummary summary = {.module_options = module_options_key(application)};
    VECTOR_EACH (entry, &layer_contents.class_path) {
        const Input *input = &(*entry)->input;
        if (input->kind == INPUT_FILE && summary.jar_count < SUMMARY_JARS)
            summary.jar_sizes[summary.jar_count++] = (uint32_t)input->stamp.size;
    }
    return summary;
}

// Jars of equal size are most likely equal. class_path_check finds out. If all are shared, any size is enough.
static uint64_t worth_of(const LayerSummary *summary) {
    uint64_t bytes = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < MIN(summary->jar_count, SUMMARY_JARS); i++) {
        bool is_shared = false;
        VECTOR_EACH (place, &places) is_shared |= place->jar_size == summary->jar_sizes[i];
        bytes += is_shared ? summary->jar_sizes[i] : 0;
        count += is_shared;
    }
    return bytes >= LEAST_SHARED_BYTES || count == summary->jar_count ? bytes : 0;
}

static int names_layer(const struct dirent *entry) {
    return strlen(entry->d_name) == KEY_LENGTH + strlen(".layer") && fnmatch("*.layer", entry->d_name, 0) == 0;
}

LayerFile lender_find(const LayerFile *jdk, const Wire__App *application) {
    LayerFile best = {.fd = -1};
    DIR *folder = application->n_class_path ? opendir(cache_folder()) : NULL;
    Key wanted = module_options_key(application);
    uint64_t best_worth = 0;
    int considered = 0;
    for (const struct dirent *entry; folder && considered < MOST_LAYERS_CONSIDERED && (entry = readdir(folder));) {
        if (!names_layer(entry)) continue;
        considered++;
        Key key = {""};
        memcpy(key.text, entry->d_name, KEY_LENGTH);
        Wire__LayerUse use;
        LayerFile layer = layer_file_open(key.text, jdk, &use);
        const LayerSummary *summary = &layer.header.summary;
        if (layer.fd >= 0 && summary->jar_count && memcmp(&summary->module_options, &wanted, sizeof(Key)) == 0) {
            find_places(application);
            if (worth_of(summary) > best_worth) {
                best_worth = worth_of(summary);
                layer_status.lender = key;
                layer_file_close(&best);
                best = layer;
                continue;
            }
        }
        layer_file_close(&layer);
    }
    if (folder) closedir(folder);
    return best;
}
