// A library to preload, which makes calls fail: allocations, or changes to files. KIND is "allocation" or "write".
//
//   FAIL="KIND N PATH"          The process's Nth such call fails. PATH is created at that moment.
//   FAIL_COPIES="KIND N PATH"   At each Nth such call the process forks. The call fails in the copy, and the process
//                               waits for that to end. It adds the wait status as a line to PATH, and if it is 0 runs
//                               PATH.hook, with the copy's standard output in PATH.output.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

enum { MOST_DESCRIPTORS = 32, HANG_SECONDS = 120 };

static int open_beside(const char *path, const char *suffix, int flags) {
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s%s", path, suffix);
    return open(name, O_WRONLY | O_CREAT | flags, S_IRUSR | S_IWUSR);
}

static void become_copy(const char *path) {
    int output = open_beside(path, ".output", O_TRUNC), nowhere = open("/dev/null", O_WRONLY);
    dup2(output, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    close(output);
    close(nowhere);
    alarm(HANG_SECONDS);
}

static void record_ending(const char *path, int status) {
    int endings = open_beside(path, "", O_APPEND);
    dprintf(endings, "%d\n", status);
    close(endings);
    char hook[PATH_MAX];
    snprintf(hook, sizeof hook, "%s.hook", path);
    pid_t child = status == 0 ? fork() : -1;
    if (child == 0) _exit(execle(hook, hook, NULL, (char *[]){NULL}));
    if (child > 0) waitpid(child, NULL, 0);
}

// Returns true in the copy. It shares the process's places in files, so those are put back afterwards.
static bool fork_copy(const char *path) {
    int error = errno, status = -1;
    off_t places[MOST_DESCRIPTORS];
    for (int fd = 0; fd < MOST_DESCRIPTORS; fd++) places[fd] = lseek(fd, 0, SEEK_CUR);
    pid_t copy = fork();
    if (copy == 0) {
        become_copy(path);
        return true;
    }
    if (copy > 0) waitpid(copy, &status, 0);
    record_ending(path, status);
    for (int fd = 0; fd < MOST_DESCRIPTORS; fd++) {
        if (places[fd] >= 0) lseek(fd, places[fd], SEEK_SET);
    }
    errno = error;
    return false;
}

static bool fails_now(const char *kind, int error) {
    static long calls;
    static pid_t process;
    static bool is_forking;
    const char *copies = getenv("FAIL_COPIES"), *order = copies ?: getenv("FAIL");
    if (!process) process = getpid();
    if (!order || strncmp(order, kind, strlen(kind)) != 0 || is_forking || process != getpid()) return false;
    char *path = NULL;
    if (++calls != strtol(order + strlen(kind), &path, 10)) return false;
    if (copies) {
        calls = 0;
        is_forking = true;
        is_forking = fork_copy(path + 1);
        if (!is_forking) return false;
    } else {
        close(open_beside(path + 1, "", 0));
    }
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

EXPORTED void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset) {
    if (fails_now("allocation", ENOMEM)) return MAP_FAILED;
    return mmap64(address, size, protection, flags, fd, offset);
}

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
