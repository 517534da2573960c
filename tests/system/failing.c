// A library to preload, which makes one call fail. With FAIL="allocation 7 PATH", that is the process's seventh
// allocation, and with FAIL="write 7 PATH" its seventh change to a file. PATH is created at that moment.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

static bool fails_now(const char *kind, int error) {
    static long calls;
    static pid_t process;
    const char *order = getenv("FAIL");
    if (!process) process = getpid();
    if (!order || strncmp(order, kind, strlen(kind)) != 0 || process != getpid()) return false;
    char *path = NULL;
    if (++calls != strtol(order + strlen(kind), &path, 10)) return false;
    close(creat(path + 1, S_IRUSR | S_IWUSR));
    errno = error;
    return true;
}

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
#define ALLOCATION(name, parameters, arguments)                                                                        \
    void *original_##name parameters __asm__("__libc_" #name);                                                         \
    EXPORTED void *name parameters { return fails_now("allocation", ENOMEM) ? NULL : original_##name arguments; }

ALLOCATION(malloc, (size_t size), (size))
ALLOCATION(calloc, (size_t count, size_t size), (count, size))
ALLOCATION(realloc, (void *block, size_t size), (block, size))

#define WRITE(Result, name, is_to_file, parameters, arguments)                                                         \
    EXPORTED Result name parameters {                                                                                  \
        return is_to_file && fails_now("write", ENOSPC) ? -1                                                           \
                                                        : ((Result(*) parameters)dlsym(RTLD_NEXT, #name))arguments;    \
    }

WRITE(ssize_t, write, lseek(fd, 0, SEEK_CUR) >= 0, (int fd, const void *data, size_t size), (fd, data, size))
WRITE(ssize_t, pwrite64, true, (int fd, const void *data, size_t size, off64_t offset), (fd, data, size, offset))
WRITE(int, ftruncate64, true, (int fd, off64_t size), (fd, size))
WRITE(int, fsync, true, (int fd), (fd))
WRITE(int, symlink, true, (const char *text, const char *path), (text, path))
WRITE(int, rename, true, (const char *from, const char *to), (from, to))
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
