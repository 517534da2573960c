#include "daemon/state/folder.h"

#include "wire/endpoint.h"
#include "wire/installation.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void closedir_pointee(DIR **folder) {
    if (*folder) closedir(*folder);
}

bool folder_file_key(const char *name, Key *key) {
    if (strcspn(name, ".") != KEY_LENGTH) return false;
    *key = (Key){0};
    memcpy(key->text, name, KEY_LENGTH);
    return key_is_valid(key->text);
}

uint64_t folder_bytes(const char *path) {
    uint64_t bytes = 0;
    AUTO_CLOSEDIR DIR *folder = opendir(path);
    FOLDER_EACH (entry, folder) {
        Key key;
        struct stat file;
        if (entry->d_type != DT_LNK && folder_file_key(entry->d_name, &key) &&
            fstatat(dirfd(folder), entry->d_name, &file, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(file.st_mode))
            bytes += (uint64_t)file.st_size;
    }
    return bytes;
}

// CARAFE_DIR may hold other things too, and these folders get deleted: so the name alone is not enough.
static bool is_other_build(const char *name, const char *path, struct stat *folder) {
    if (strspn(name, "0123456789abcdef") != BUILD_ID_LENGTH || name[BUILD_ID_LENGTH] || strcmp(name, build_id) == 0)
        return false;
    AUTO_FREE char *starts = text_format("%s/" STARTS_FILE, path);
    return lstat(path, folder) == 0 && S_ISDIR(folder->st_mode) && folder->st_uid == geteuid() &&
           access(starts, F_OK) == 0;
}

static int by_last_use(const void *a, const void *b) {
    time_t first = ((const OtherBuild *)a)->last_used, second = ((const OtherBuild *)b)->last_used;
    return (first > second) - (first < second);
}

OtherBuilds folder_other_builds(Arena *arena, const char *path) {
    OtherBuilds builds = {0};
    AUTO_CLOSEDIR DIR *root = opendir(arena_format(arena, "%s/..", path));
    FOLDER_EACH (entry, root) {
        char *other = arena_format(arena, "%s/../%s", path, entry->d_name);
        struct stat folder;  // Each daemon's start and end changes the folder, by way of its socket.
        if (is_other_build(entry->d_name, other, &folder))
            VECTOR_PUSH(arena, &builds, (OtherBuild){other, folder_bytes(other), folder.st_mtime});
    }
    if (builds.count) qsort(builds.items, builds.count, sizeof(OtherBuild), by_last_use);
    return builds;
}

uint64_t folder_cache_bytes(const char *path) {
    SCRATCH_ARENA(arena);
    uint64_t bytes = folder_bytes(path);
    OtherBuilds others = folder_other_builds(&arena, path);
    VECTOR_EACH (other, &others) bytes += other->bytes;
    return bytes;
}
