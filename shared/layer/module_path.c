#include "layer/module_path.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_jar_name(const char *name) { return fnmatch("*.jar", name, 0) == 0 && !strchr(name, ':'); }

static const char *join(Arena *arena, const char *list, const char *jar) {
    return arena_format(arena, "%s%s%s", list, *list ? ":" : "", jar);
}

static const char *add_folder(Arena *arena, const char *list, const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        AUTO_FREE struct dirent *entry = entries[i];
        const char *name = entry->d_name;
        if (!list || strcmp(name, ".") == 0 || strcmp(name, "..") == 0) continue;
        const char *path = arena_format(arena, "%s/%s", folder, name);
        if (is_jar_name(name)) {
            list = join(arena, list, path);
        } else if (fnmatch("@(module-info.class|*.jar|*.jmod)", name, FNM_EXTMATCH) == 0 ||
                   access(arena_format(arena, "%s/module-info.class", path), F_OK) == 0) {
            list = NULL;
        }
    }
    free(entries);
    return count < 0 ? NULL : list;
}

// Links are not followed: an automatic module takes its name from the link's.
const char *module_path_jars(Arena *arena, const char *path) {
    AUTO_FREE char *folder = getcwd(NULL, 0);
    const char *list = "";
    char *rest = arena_format(arena, "%s", path);
    for (const char *entry; list && (entry = strsep(&rest, ":"));) {
        if (*entry != '/' && (!folder || strchr(folder, ':'))) return NULL;
        if (*entry != '/') entry = arena_format(arena, "%s/%s", folder, entry);
        struct stat file;
        if (stat(entry, &file) != 0) continue;
        list = S_ISDIR(file.st_mode) ? add_folder(arena, list, entry)
               : is_jar_name(entry)  ? join(arena, list, entry)
                                     : NULL;
    }
    return list;
}

Key module_path_stamps(Arena *arena, const char *jars) {
    const char *stamps = "";
    char *rest = arena_format(arena, "%s", jars);
    for (const char *jar; (jar = strsep(&rest, ":"));) {
        struct stat file;
        char stamp[STAMP_SIZE] = "";
        if (stat(jar, &file) == 0 && S_ISREG(file.st_mode)) stamp_format(stamp, &file);
        stamps = join(arena, key_of(stamps, strlen(stamps)).text, stamp);
    }
    return key_of(stamps, strlen(stamps));
}
