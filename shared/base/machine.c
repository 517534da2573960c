#include "base/machine.h"

#include "base/options.h"
#include "base/symbol.h"
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#define NO_LIMIT UINT64_MAX

// Reads the start of a small file as a string, which is empty if there is no such file.
static void read_text(const char *path, char *text, size_t size) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
    text[MAX(length, 0)] = '\0';
    if (file >= 0) close(file);
}

// The first two numbers in a group's file. NO_LIMIT stands for "max", -1 and what is missing.
typedef struct Setting {
    uint64_t first, second;
} Setting;

static Setting read_setting(const char *group, const char *name) {
    char path[PATH_MAX + NAME_MAX];
    char text[64];
    snprintf(path, sizeof(path), "%s/%s", group, name);
    read_text(path, text, sizeof(text));
    char *rest = NULL;
    uint64_t first = strtoull(text, &rest, 10);
    uint64_t second = strtoull(rest, NULL, 10);
    return (Setting){first ? first : NO_LIMIT, second ? second : NO_LIMIT};
}

static uint64_t memory_limit(const char *group, bool unified) {
    return read_setting(group, unified ? "memory.max" : "memory.limit_in_bytes").first;
}

static uint64_t processor_limit(const char *group, bool unified) {
    Setting quota = read_setting(group, unified ? "cpu.max" : "cpu.cfs_quota_us");
    if (quota.first == NO_LIMIT) return NO_LIMIT;
    uint64_t period = unified ? quota.second : read_setting(group, "cpu.cfs_period_us").first;
    return period == NO_LIMIT ? NO_LIMIT : (quota.first + period - 1) / period;
}

// The lines of /proc/self/cgroup, each of which is "number:controller,controller:path".
static const char *read_memberships(void) {
    static char text[2048];
    read_text("/proc/self/cgroup", text, sizeof(text));
    return text;
}

// The path of this process's group for a version 1 controller, up to the end of the line; or NULL.
static const char *controller_path(const char *memberships, const char *controller) {
    size_t length = strlen(controller);
    for (const char *at = memberships; (at = strstr(at, controller)); at += length) {
        if (at == memberships || !strchr(":,", at[-1]) || !strchr(":,", at[length])) continue;
        const char *colon = strchr(at, ':');
        return colon ? colon + 1 : NULL;
    }
    return NULL;
}

// The lowest limit of this process's group and those above it. In a container only the root's folder may exist.
static uint64_t group_limit(const char *controller, uint64_t (*limit_of)(const char *group, bool unified)) {
    if (options.ignore_containers) return NO_LIMIT;
    const char *memberships = ONCE(read_memberships());
    const char *path = controller_path(memberships, controller);
    bool unified = !path;
    if (unified) {
        path = strstr(memberships, "0::/");
        if (!path) return NO_LIMIT;
        path += strlen("0::");
    }
    char group[PATH_MAX];
    int root = snprintf(group, sizeof(group), "/sys/fs/cgroup/%s", unified ? "." : controller);
    int length = (int)strcspn(path, "\n");
    snprintf(group + root, sizeof(group) - root, "%.*s", length > 1 ? length : 0, path);
    for (uint64_t lowest = NO_LIMIT;;) {
        uint64_t limit = limit_of(group, unified);
        lowest = MIN(lowest, limit);
        char *last = strrchr(group + root, '/');
        if (!last) return lowest;
        *last = '\0';
    }
}

size_t machine_physical_bytes(void) {
    struct sysinfo info;
    CHECK(sysinfo(&info) == 0);
    return info.totalram * info.mem_unit;
}

size_t machine_memory_bytes(void) {
    size_t limit = ONCE(group_limit("memory", memory_limit));
    size_t physical = machine_physical_bytes();
    return MIN(limit, physical);
}

size_t machine_address_bytes(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

uint32_t machine_processor_count(void) {
    if (options.processor_count) return options.processor_count;
    uint64_t limit = ONCE(group_limit("cpu", processor_limit));
    cpu_set_t allowed;
    uint64_t count = sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : get_nprocs();
    return (uint32_t)MIN(limit, count);
}

void *machine_reserve(size_t size) {
    void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return checked_allocation(block == MAP_FAILED ? NULL : block);
}
