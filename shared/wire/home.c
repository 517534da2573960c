#include "wire/home.h"

#include "wire/cache.h"
#include "wire/installation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A warm job on the default JDK does without printf here, whose pages it would otherwise have to touch.
static char *join(Arena *arena, const char *first, size_t first_length, const char *second) {
    char *text = arena_allocate(arena, first_length + strlen(second) + 1);
    stpcpy(mempcpy(text, first, first_length), second);
    return text;
}

static char *below(Arena *arena, const char *folder, const char *rest) {
    return join(arena, folder, strlen(folder), rest);
}

// What comes before `suffix` in the running program's path, or NULL if that ends otherwise.
static const char *self_without(Arena *arena, const char *suffix) {
    const char *self = installation_self();
    return text_ends_with(self, suffix) ? join(arena, self, strlen(self) - strlen(suffix), "") : NULL;
}

// The home that the build made, if this program is its `java`, or lies in the `bin` beside it.
static const char *built_home(Arena *arena) {
    if (text_ends_with(installation_self(), "/jdk/bin/java")) return self_without(arena, "/bin/java");
    const char *root = self_without(arena, below(arena, "/bin/", basename(installation_self())));
    return root ? below(arena, root, "/jdk") : NULL;
}

static bool is_release_17(Arena *arena, const char *jdk) {
    FILE *release = fopen(below(arena, jdk, "/release"), "re");
    if (!release) return false;
    bool found = false;
    for (char line[64]; !found && fgets(line, sizeof line, release);)
        found = text_starts_with(line, "JAVA_VERSION=\"17.") || text_starts_with(line, "JAVA_VERSION=\"17\"");
    fclose(release);
    return found;
}

// The JDK that `folder` is or stands in for, without symbolic links; NULL if that is not a JDK 17.
static const char *jdk_behind(Arena *arena, const char *folder) {
    const char *built = built_home(arena);
    if (strcmp(folder, CARAFE_DEFAULT_JDK) == 0 || (built && strcmp(folder, built) == 0)) return CARAFE_DEFAULT_JDK;
    char jdk[PATH_MAX];
    if (!realpath(below(arena, folder, "/" HOME_JDK_LINK), jdk) && !realpath(folder, jdk)) return NULL;
    return is_release_17(arena, jdk) ? below(arena, jdk, "") : NULL;
}

const char *jdk_choose(Arena *arena) {
    const char *named = getenv("CARAFE_JDK");
    if (named && *named) return jdk_behind(arena, named);
    const char *folder = self_without(arena, "/bin/java");
    if (!folder) folder = getenv("JAVA_HOME");
    const char *jdk = folder && *folder ? jdk_behind(arena, folder) : NULL;
    return jdk ? jdk : CARAFE_DEFAULT_JDK;
}

static const char *cached_home(Arena *arena, const char *jdk) {
    AUTO_FREE char *programs_link = installation_program("");
    char programs[PATH_MAX], cache[PATH_MAX];
    if (!programs_link || !realpath(programs_link, programs)) return NULL;
    if (!cache_folder_create() || !realpath(cache_folder(), cache)) return NULL;
    const char *facts = arena_format(arena, "%s\n%s", jdk, programs);
    const char *home = arena_format(arena, "%s/" CACHED_HOME_PREFIX "%.8s", cache, key_of(facts, strlen(facts)).text);
    const char *java = below(arena, home, "/bin/java");
    return access(java, X_OK) == 0 || (home_make(home, jdk, programs) && access(java, X_OK) == 0) ? home : NULL;
}

const char *home_find(Arena *arena, const char *jdk, bool may_use_cache) {
    const char *own = self_without(arena, "/bin/java");
    const char *own_jdk = own ? jdk_behind(arena, own) : NULL;
    if (own_jdk && strcmp(own_jdk, jdk) == 0) return own;
    const char *built = strcmp(jdk, CARAFE_DEFAULT_JDK) == 0 ? built_home(arena) : NULL;
    if (built && access(below(arena, built, "/lib/carafe"), F_OK) == 0) return built;
    return may_use_cache ? cached_home(arena, jdk) : NULL;
}
