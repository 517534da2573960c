#include "wire/counters.h"

#include "wire/attach.h"
#include "wire/message.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FILE_BYTES = 12 << 10, LARGEST_FILE = 2 << 20, LONGEST_TEXT = 1024 };
enum { CONSTANT = 1, VARIABLE = 3 };

typedef struct FileName {
    char text[16];
} FileName;

static FileName name_for(int pid) {
    FileName name;
    snprintf(name.text, sizeof name.text, "%d", pid);
    return name;
}

// -1 if it is missing and not to be made, or if others could write in it.
static int open_folder(bool create) {
    char room[2048];
    struct passwd entry, *user = NULL;
    getpwuid_r(geteuid(), &entry, room, sizeof room, &user);
    AUTO_FREE char *path =
        user ? text_format("/tmp/hsperfdata_%s", user->pw_name) : text_format("/tmp/hsperfdata_%u", geteuid());
    if (create) mkdir(path, 0755);
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    if (folder < 0 || (fstat(folder, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & 022)))
        return folder;
    close(folder);
    return -1;
}

static int open_file(int folder, int pid, int flags) {
    return openat(folder, name_for(pid).text, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
}

// The lock lasts as long as the mapping. If it is taken, a process of another container has the same number.
CountersHeader *counters_create(void) {
    AUTO_CLOSE int folder = open_folder(true);
    AUTO_CLOSE int fd = open_file(folder, getpid(), O_RDWR | O_CREAT);
    if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) != 0) return NULL;
    CountersHeader *file = ftruncate(fd, 0) == 0 && posix_fallocate(fd, 0, FILE_BYTES) == 0
                               ? mmap(NULL, FILE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
                               : MAP_FAILED;
    if (file == MAP_FAILED) {
        counters_remove_own();
        return NULL;
    }
    *file = (CountersHeader){.magic = {0xca, 0xfe, 0xc0, 0xc0},
                             .is_little_endian = true,
                             .major_version = 2,
                             .used_bytes = sizeof *file,
                             .first_entry = sizeof *file};
    return file;
}

void counters_remove_own(void) {
    AUTO_CLOSE int folder = open_folder(false);
    unlinkat(folder, name_for(getpid()).text, 0);
}

static void *add_entry(CountersHeader *file, const char *name, CounterEntry entry, size_t data_size) {
    entry.name_offset = sizeof entry;
    entry.data_offset = (uint32_t)align_up(sizeof entry + strlen(name) + 1, 8);
    entry.size = (uint32_t)align_up(entry.data_offset + data_size, 8);
    entry.is_supported = text_starts_with(name, "java.");
    CHECK(file->used_bytes + entry.size <= FILE_BYTES);
    char *start = (char *)file + file->used_bytes;
    memcpy(start, &entry, sizeof entry);
    memcpy(start + entry.name_offset, name, strlen(name) + 1);
    file->used_bytes += entry.size;
    file->entry_count++;
    return start + entry.data_offset;
}

int64_t *counters_add_number(CountersHeader *file, const char *name, CounterUnit unit) {
    return add_entry(file, name, (CounterEntry){.type = 'J', .unit = unit, .variability = VARIABLE}, sizeof(int64_t));
}

void counters_add_text(CountersHeader *file, const char *name, const char *text) {
    uint32_t length = (uint32_t)strnlen(text, LONGEST_TEXT);
    CounterEntry entry = {.vector_length = length + 1, .type = 'B', .unit = UNIT_STRING, .variability = CONSTANT};
    memcpy(add_entry(file, name, entry, length + 1), text, length);
}

static bool is_locked(int fd) { return flock(fd, LOCK_SH | LOCK_NB) != 0; }

static void remove_if_abandoned(int folder, int pid) {
    AUTO_CLOSE int fd = open_file(folder, pid, O_RDONLY);
    if (fd < 0 || is_locked(fd)) return;
    unlinkat(folder, name_for(pid).text, 0);
    AUTO_FREE char *socket = text_format(ATTACH_SOCKET, pid);
    unlink(socket);
}

void counters_sweep(void) {
    int folder = open_folder(false);
    DIR *entries = folder < 0 ? NULL : fdopendir(folder);
    if (!entries) return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        int pid = (int)strtol(entry->d_name, NULL, 10);
        if (pid <= 0 || strcmp(name_for(pid).text, entry->d_name) != 0) continue;
        if (kill(pid, 0) != 0 && errno == ESRCH) remove_if_abandoned(folder, pid);
    }
    closedir(entries);
}

// Sets `size`, or returns -1.
static int open_to_read(int pid, size_t *size) {
    AUTO_CLOSE int folder = open_folder(false);
    int fd = open_file(folder, pid, O_RDONLY);
    struct stat status;
    if (fd < 0) return -1;
    if (fstat(fd, &status) == 0 && status.st_size >= (off_t)sizeof(CountersHeader) && status.st_size <= LARGEST_FILE) {
        *size = (size_t)status.st_size;
        return fd;
    }
    close(fd);
    return -1;
}

Bytes counters_map(int pid) {
    size_t size = 0;
    AUTO_CLOSE int fd = open_to_read(pid, &size);
    void *data = fd < 0 ? MAP_FAILED : mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);
    return data == MAP_FAILED ? (Bytes){0} : (Bytes){data, size};
}

Bytes counters_read(int pid) {
    size_t size = 0;
    AUTO_CLOSE int fd = open_to_read(pid, &size);
    if (fd < 0 || !is_locked(fd)) return (Bytes){0};
    uint8_t *data = checked_allocation(malloc(size));
    ssize_t length = read(fd, data, size);
    return (Bytes){data, (size_t)MAX(length, 0)};
}

static Bytes find_data(Bytes file, const char *name, char type) {
    CountersHeader header;
    if (file.length < sizeof header) return (Bytes){0};
    memcpy(&header, file.data, sizeof header);
    size_t name_size = strlen(name) + 1;
    CounterEntry entry;
    for (size_t at = header.first_entry; header.is_ready && at + sizeof entry <= file.length; at += entry.size) {
        memcpy(&entry, file.data + at, sizeof entry);
        if (entry.size < sizeof entry || at + entry.size > file.length || entry.data_offset > entry.size) break;
        if (entry.type == type && entry.name_offset + name_size <= entry.size &&
            memcmp(file.data + at + entry.name_offset, name, name_size) == 0)
            return (Bytes){file.data + at + entry.data_offset, entry.size - entry.data_offset};
    }
    return (Bytes){0};
}

int64_t counters_number(Bytes file, const char *name) {
    Bytes data = find_data(file, name, 'J');
    int64_t number = 0;
    if (data.length >= sizeof number) memcpy(&number, data.data, sizeof number);
    return number;
}

const char *counters_text(Bytes file, const char *name) {
    Bytes data = find_data(file, name, 'B');
    return data.length && memchr(data.data, 0, data.length) ? (const char *)data.data : NULL;
}
