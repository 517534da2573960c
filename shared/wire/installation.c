#include "wire/installation.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

char *installation_program(const char *name) {
    char self[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", self, sizeof self);
    const char *slash = length > 0 ? memrchr(self, '/', (size_t)length) : NULL;
    return slash ? text_format("%.*s/%s", (int)(slash - self), self, name) : NULL;
}
