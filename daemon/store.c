#include "daemon/store.h"

#include "wire/home.h"
#include "wire/message.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define DRAFT_PREFIX "new."
#define IMAGE_LIMIT (2 * GIB)  // A job names the file, and the daemon serves nobody while it reads.

static FileName name_of(const char *stem, const char *suffix) {
    FileName name;
    snprintf(name.text, sizeof name.text, "%s%s", stem, suffix);
    return name;
}

FileName store_layer_name(const char *key) { return name_of(key, LAYER_SUFFIX); }
FileName store_hints_name(const char *key) { return name_of(key, ".hints"); }

FileName store_pending_name(const char *key, const char *digest) {
    FileName name;
    snprintf(name.text, sizeof name.text, "%s.%s.pending", key, digest);
    return name;
}

FileName store_draft_name(const char *kind) {
    FileName name;
    snprintf(name.text, sizeof name.text, DRAFT_PREFIX "%d.%s", getpid(), kind);
    return name;
}

static int open_for_reading(const char *name) { return open(name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK); }

// By read, not mmap: a file that someone truncates meanwhile must not end the daemon.
static bool checksum_file(int file, Key *checksum) {
    AUTO_FREE uint8_t *buffer = checked_allocation(malloc(MIB));
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    ssize_t count = 0;
    while ((count = read(file, buffer, MIB)) > 0) XXH3_128bits_update(&state, buffer, (size_t)count);
    XXH128_hash_t hash = XXH3_128bits_digest(&state);
    *checksum = key_from_hash(hash.high64, hash.low64);
    return count == 0;
}

static bool write_stamp(const char *key, const char *suffix, const struct stat *file) {
    char stamp[STAMP_SIZE];
    stamp_format(stamp, file);
    FileName draft = store_draft_name("stamp");
    unlink(draft.text);
    return symlink(stamp, draft.text) == 0 && rename(draft.text, name_of(key, suffix).text) == 0;
}

bool store_publish(const char *draft, const char *key, Key *checksum, uint64_t *bytes) {
    AUTO_CLOSE int file = open_for_reading(draft);
    struct stat state;
    // Renaming changes the ctime, so the stamp comes last. A job that looks in between runs without the layer.
    if (file < 0 || fchmod(file, S_IRUSR | S_IWUSR) != 0 || !checksum_file(file, checksum) || fsync(file) != 0 ||
        rename(draft, store_layer_name(key).text) != 0 || fstat(file, &state) != 0)
        return false;
    *bytes = (uint64_t)state.st_size;
    return write_stamp(key, STAMP_SUFFIX, &state);
}

bool store_is_stamped(const char *key) {
    struct stat file;
    return lstat(store_layer_name(key).text, &file) == 0 && stamp_matches(name_of(key, STAMP_SUFFIX).text, &file);
}

bool store_has_checksum(const char *name, const char *checksum) {
    AUTO_CLOSE int file = open_for_reading(name);
    Key actual;
    return file >= 0 && checksum_file(file, &actual) && strcmp(actual.text, checksum) == 0;
}

bool store_recheck(const char *key, const char *checksum) {
    FileName layer = store_layer_name(key);
    struct stat state;  // Taken first, so that any change during the reading spoils the stamp.
    return lstat(layer.text, &state) == 0 && state.st_uid == geteuid() && store_has_checksum(layer.text, checksum) &&
           write_stamp(key, STAMP_SUFFIX, &state);
}

JdkImage store_read_image(const char *home) {
    JdkImage image = {.state = jdk_image_state(home)};
    AUTO_FREE char *path = text_format("%s" JDK_IMAGE, home);
    bool is_plausible = S_ISREG(image.state.st_mode) && (size_t)image.state.st_size <= IMAGE_LIMIT;
    AUTO_CLOSE int file = is_plausible ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file < 0 || !checksum_file(file, &image.checksum)) image.checksum = (Key){""};
    return image;
}

bool store_stamp_image(const char *key, const JdkImage *image) {
    if (*image->checksum.text) return write_stamp(key, IMAGE_SUFFIX, &image->state);
    errno = EIO;
    return false;
}

bool store_image_is_stamped(const char *key, const char *home) {
    struct stat image = jdk_image_state(home);
    return stamp_matches(name_of(key, IMAGE_SUFFIX).text, &image);
}

void store_remove_layer(const char *key) {
    remove(name_of(key, IMAGE_SUFFIX).text);
    remove(store_layer_name(key).text);
    remove(name_of(key, STAMP_SUFFIX).text);
}

bool store_write(const char *name, Bytes content) {
    AUTO_CLOSE int file = open(name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
    if (file >= 0 && write_fully(file, content)) return true;
    int error = errno;
    unlink(name);
    errno = error;
    return false;
}

void store_sweep(bool (*is_wanted)(const char *name, const char *key)) {
    AUTO_CLOSEDIR DIR *folder = opendir(".");
    FOLDER_EACH (entry, folder) {
        Key key;
        const char *name = entry->d_name;
        if (folder_file_key(name, &key) ? !is_wanted(name, key.text)
                                        : strncmp(name, DRAFT_PREFIX, strlen(DRAFT_PREFIX)) == 0)
            unlink(name);
    }
}

bool store_remove_build(const char *path) {
    AUTO_CLOSEDIR DIR *folder = opendir(path);
    if (!folder || flock(dirfd(folder), LOCK_EX | LOCK_NB) != 0) return false;
    FOLDER_EACH (entry, folder) {
        AUTO_FREE char *entry_path = text_format("%s/%s", path, entry->d_name);
        if (unlink(entry_path) != 0 && text_starts_with(entry->d_name, CACHED_HOME_PREFIX)) home_remove(entry_path);
    }
    return rmdir(path) == 0;
}
