#include "wire/home.h"

#include "wire/jdk_tools.h"
#include "wire/message.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READABLE_BY_ALL = 0755, HOME_DEPTH = 3 };

typedef struct Maker {
    Arena *arena;
    const char *home, *jdk;
} Maker;

static const char *in_home(const Maker *m, const char *name) { return arena_format(m->arena, "%s/%s", m->home, name); }

static bool make_folder(const Maker *m, const char *name) {
    return mkdir(in_home(m, name), READABLE_BY_ALL) == 0 || errno == EEXIST;
}

static bool make_link(const Maker *m, const char *name, const char *target) {
    return symlink(target, in_home(m, name)) == 0 || errno == EEXIST;
}

static bool leads_to_hotspot(const char *name, const char *path) {
    if (text_starts_with(name, "lib/jvm.cfg") || strcmp(name, "lib/libjli.so") == 0 || strcmp(name, "lib/jexec") == 0)
        return true;
    AUTO_FREE char *vm = text_format("%s/libjvm.so", path);
    return access(vm, F_OK) == 0;
}

// Gives the home its counterpart of the JDK's file or folder `name`, if it is to have one.
static bool mirror_entry(const Maker *m, const char *name) {
    if (text_starts_with(name, "bin/"))
        return strcmp(name, "bin/java") == 0 || !jdk_tool_named(basename(name)) || make_link(m, name, "java");
    const char *path = arena_format(m->arena, "%s/%s", m->jdk, name);
    bool is_missing = access(path, F_OK) != 0;  // A link to what another package would install.
    return is_missing || leads_to_hotspot(name, path) || make_link(m, name, path);
}

// `prefix` is empty, or the name of a folder and a slash.
static bool mirror_folder(const Maker *m, const char *prefix) {
    DIR *folder = opendir(arena_format(m->arena, "%s/%s", m->jdk, prefix));
    if (!folder) return errno == ENOENT;
    bool made = true;
    for (const struct dirent *entry; made && (entry = readdir(folder));)
        made = entry->d_name[0] == '.' || mirror_entry(m, arena_format(m->arena, "%s%s", prefix, entry->d_name));
    closedir(folder);
    return made;
}

static bool copy_program(const char *from, const char *to) {
    AUTO_CLOSE int source = open(from, O_RDONLY | O_CLOEXEC);
    AUTO_CLOSE int copy = open(to, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, READABLE_BY_ALL);
    if (source < 0 || copy < 0) return false;
    ssize_t sent = 1;
    while (sent > 0) sent = sendfile(copy, source, NULL, GIB);
    return sent == 0 && fsync(copy) == 0;
}

static bool place_java(const Maker *m) {
    const char *program = in_home(m, HOME_PROGRAMS_LINK "/carafe");
    const char *aside = in_home(m, arena_format(m->arena, "lib/carafe/java.%d", getpid()));
    bool placed = (linkat(AT_FDCWD, program, AT_FDCWD, aside, AT_SYMLINK_FOLLOW) == 0 ||
                   (errno != EEXIST && copy_program(program, aside))) &&
                  rename(aside, in_home(m, "bin/java")) == 0;
    int error = errno;
    unlink(aside);  // Renaming a file over another link to itself leaves both.
    errno = error;
    return placed;
}

bool home_make(const char *path, const char *jdk, const char *programs) {
    SCRATCH_ARENA(arena);
    const Maker *m = &(Maker){&arena, path, jdk};
    return make_folder(m, "") && make_folder(m, "bin") && make_folder(m, "lib") && make_folder(m, "lib/carafe") &&
           make_link(m, HOME_JDK_LINK, jdk) && make_link(m, HOME_PROGRAMS_LINK, programs) && mirror_folder(m, "") &&
           mirror_folder(m, "lib/") && mirror_folder(m, "bin/") && place_java(m);
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int type, UNUSED struct FTW *at) {
    return remove(path);
}

bool home_remove(const char *path) { return nftw(path, remove_entry, HOME_DEPTH, FTW_DEPTH | FTW_PHYS) == 0; }
