#include "wire/installation.h"

#include "wire/home.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

const char *installation_self(void) {
    static char self[PATH_MAX];
    if (!*self && readlink("/proc/self/exe", self, sizeof self - 1) > 0 && text_ends_with(self, " (deleted)"))
        *strrchr(self, ' ') = '\0';  // An upgrade has replaced it since it started.
    return self;
}

char *installation_program(const char *name) {
    const char *self = installation_self(), *slash = strrchr(self, '/');
    if (text_ends_with(self, "/bin/java"))
        return text_format("%.*s" HOME_PROGRAMS_LINK "/%s", (int)(strlen(self) - strlen("bin/java")), self, name);
    return slash ? text_format("%.*s/%s", (int)(slash - self), self, name) : NULL;
}
