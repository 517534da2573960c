#include "wire/cache.h"

#include "wire/installation.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// A warm job runs this file's code, so it does without printf, whose pages it would otherwise have to touch.

enum { FILE_NAME_ROOM = 128 };  // What the folder's path leaves for the names in it.

static struct {
    char path[PATH_MAX];
    size_t root_length;
    uid_t user;
    bool trusted;
    const char *problem;
} folder;

static char *append_hex(char *to, uint64_t value) {
    for (int shift = 60; shift >= 0; shift -= 4) *to++ = "0123456789abcdef"[(value >> shift) & 15];
    *to = '\0';
    return to;
}

Key key_from_hash(uint64_t high, uint64_t low) {
    Key key;
    append_hex(append_hex(key.text, high), low);
    return key;
}

Key key_of(const void *data, size_t length) {
    XXH128_hash_t hash = XXH3_128bits(data, length);
    return key_from_hash(hash.high64, hash.low64);
}

bool key_is_valid(const char *text) { return strspn(text, "0123456789abcdef") == KEY_LENGTH && !text[KEY_LENGTH]; }

static bool refuse(const char *problem) {
    folder.problem = problem;
    return false;
}

static bool choose_path(void) {
    static const struct {
        char variable[16], suffix[16];
    } roots[] = {{"CARAFE_DIR", ""}, {"XDG_CACHE_HOME", "/carafe"}, {"HOME", "/.cache/carafe"}};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        const char *base = getenv(roots[i].variable);
        if (!base || !*base) continue;
        if (strlen(base) + FILE_NAME_ROOM > sizeof folder.path) return refuse("the cache folder's path is too long");
        char *end = stpcpy(stpcpy(folder.path, base), roots[i].suffix);
        folder.root_length = (size_t)(end - folder.path);
        stpcpy(stpcpy(end, "/"), build_id);
        return true;
    }
    return refuse("none of CARAFE_DIR, XDG_CACHE_HOME and HOME is set");
}

static bool inspect(struct stat *status) {
    if (stat(folder.path, status) == 0) return true;
    return refuse(errno == ENOENT ? NULL : "the cache folder cannot be read");
}

// The root may also be the superuser's, as a folder that an administrator made for all is.
static bool root_is_trusted(void) {
    struct stat root;
    folder.path[folder.root_length] = '\0';
    bool exists = inspect(&root);
    folder.path[folder.root_length] = '/';
    return exists && (root.st_uid == folder.user || root.st_uid == 0 || refuse("another user owns the cache folder"));
}

static bool folder_is_trusted(void) {
    struct stat own;
    folder.user = geteuid();
    if (!root_is_trusted() || !inspect(&own)) return false;
    if (own.st_uid != folder.user) return refuse("another user owns the cache folder");
    if (own.st_mode & (S_IWGRP | S_IWOTH)) return refuse("other users may write to the cache folder");
    folder.problem = NULL;
    return true;
}

const char *cache_folder(void) {
    if (!folder.trusted) folder.trusted = choose_path() && folder_is_trusted();
    return folder.trusted ? folder.path : NULL;
}

// Makes every missing folder on the way. The mode is set apart because a umask may take the owner's rights too.
static bool make_folders(char *path) {
    for (char *end = path + 1;; end++) {
        char separator = *end;
        if (separator != '/' && separator != '\0') continue;
        *end = '\0';
        bool exists = mkdir(path, S_IRWXU) == 0 ? chmod(path, S_IRWXU) == 0 : errno == EEXIST;
        *end = separator;
        if (!exists || !separator) return exists;
    }
}

const char *cache_folder_create(void) {
    if (cache_folder() || folder.problem) return cache_folder();
    if (make_folders(folder.path)) return cache_folder();
    refuse("the cache folder cannot be created");
    return NULL;
}

const char *cache_problem(void) { return folder.problem; }

void stamp_format(char stamp[STAMP_SIZE], const struct stat *file) {
    // Under 60 characters, a link's text lies in its inode on ext4.
    char *end = append_hex(append_hex(stamp, file->st_ino), (uint64_t)file->st_size);
    append_hex(end, (uint64_t)file->st_ctim.tv_sec * 1000000000 + (uint64_t)file->st_ctim.tv_nsec);
}

bool stamp_matches(const char *stamp_path, const struct stat *file) {
    char recorded[STAMP_SIZE], actual[STAMP_SIZE];
    ssize_t length = readlink(stamp_path, recorded, sizeof recorded);
    stamp_format(actual, file);
    return length == (ssize_t)strlen(actual) && memcmp(recorded, actual, (size_t)length) == 0;
}

struct stat jdk_image_state(const char *home) {
    char path[PATH_MAX + sizeof JDK_IMAGE];
    struct stat image;
    stpcpy(mempcpy(path, home, strnlen(home, PATH_MAX)), JDK_IMAGE);
    return stat(path, &image) == 0 ? image : (struct stat){0};
}

bool jdk_is_as_stamped(const Wire__Jdk *jdk) {
    if (!cache_folder()) return false;
    char path[PATH_MAX];
    stpcpy(stpcpy(stpcpy(stpcpy(path, folder.path), "/"), jdk->key), IMAGE_SUFFIX);
    struct stat image = jdk_image_state(jdk->home);
    return stamp_matches(path, &image);
}

int layer_open(const char *key, Wire__LayerUse *use, size_t *size) {
    ASSERT(key_is_valid(key));
    if (!cache_folder()) {
        *use = folder.problem ? WIRE__LAYER_USE__UNUSABLE : WIRE__LAYER_USE__ABSENT;
        return -1;
    }
    char path[PATH_MAX];
    char *suffix = stpcpy(stpcpy(stpcpy(path, folder.path), "/"), key);
    stpcpy(suffix, LAYER_SUFFIX);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0) {
        *use = errno == ENOENT ? WIRE__LAYER_USE__ABSENT : WIRE__LAYER_USE__CHANGED;
        return -1;
    }
    struct stat file;
    stpcpy(suffix, STAMP_SUFFIX);
    if (fstat(fd, &file) != 0 || file.st_uid != folder.user || !stamp_matches(path, &file)) {
        close(fd);
        *use = WIRE__LAYER_USE__CHANGED;
        return -1;
    }
    *use = WIRE__LAYER_USE__USED;
    if (size) *size = (size_t)file.st_size;
    return fd;
}
