#include "client/tool/jobs.h"

#include "base/futex.h"
#include "client/tool/output.h"
#include "wire/counters.h"
#include "wire/message.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// Of /proc/PID/stat, as proc(5) numbers them.
enum { STAT_STATE = 3, STAT_PARENT, STAT_USER = 14, STAT_SYSTEM, STAT_THREADS = 20, STAT_START = 22, STAT_CAUGHT = 34 };

// Reads the start of a process's file as text, and returns its length.
static size_t read_proc(int pid, const char *file, char *text, size_t size) {
    AUTO_FREE char *path = text_format("/proc/%d/%s", pid, file);
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = fd < 0 ? 0 : read(fd, text, size - 1);
    text[MAX(length, 0)] = '\0';
    return (size_t)MAX(length, 0);
}

// Finer than the ticks of a stat file, so that a short look tells who is busy. 0 if the system does not say.
static int64_t exact_cpu_nanos(int pid, int thread) {
    if (thread) {
        AUTO_FREE char *file = text_format("task/%d/schedstat", thread);
        char text[80];
        read_proc(pid, file, text, sizeof text);
        return strtoll(text, NULL, 10);
    }
    clockid_t clock;
    struct timespec spent = {0};
    if (clock_getcpuclockid(pid, &clock) == 0) clock_gettime(clock, &spent);
    return spent.tv_sec * NANOS_PER_SECOND + spent.tv_nsec;
}

bool task_read(int pid, int thread, Task *task) {
    AUTO_FREE char *file = thread ? text_format("task/%d/stat", thread) : text_format("stat");
    char text[1024];
    read_proc(pid, file, text, sizeof text);
    char *name = strchr(text, '('), *rest = strrchr(text, ')');
    if (!name || !rest || strlen(rest) < strlen(") S ") || rest[2] == 'Z') return false;
    snprintf(task->name, sizeof task->name, "%.*s", (int)(rest - name - 1), name + 1);
    int64_t fields[STAT_CAUGHT + 1], tick = NANOS_PER_SECOND / sysconf(_SC_CLK_TCK);
    rest += strlen(") S");
    for (int i = STAT_STATE + 1; i <= STAT_CAUGHT; i++) fields[i] = (int64_t)strtoull(rest, &rest, 10);
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    task->cpu_nanos = exact_cpu_nanos(pid, thread) ?: (fields[STAT_USER] + fields[STAT_SYSTEM]) * tick;
    task->age_nanos = now.tv_sec * NANOS_PER_SECOND + now.tv_nsec - fields[STAT_START] * tick;
    task->parent = (int)fields[STAT_PARENT];
    task->threads = (int)fields[STAT_THREADS];
    task->catches_quit = fields[STAT_CAUGHT] >> (SIGQUIT - 1) & 1;
    return true;
}

json_t *task_ids(int pid) {
    json_t *ids = json_array();
    AUTO_FREE char *path = pid ? text_format("/proc/%d/task", pid) : text_format("/proc");
    DIR *entries = opendir(path);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        long id = strtol(entry->d_name, NULL, 10);
        if (id > 0) json_array_append_new(ids, json_integer(id));
    }
    if (entries) closedir(entries);
    return ids;
}

// A job has the stubs as its lowest mapping, whatever its program is called. So have the builder and the inspector.
static bool is_job(int pid) {
    char text[32];
    Task task;
    return read_proc(pid, "maps", text, sizeof text) && strtoull(text, NULL, 16) == STUBS_BASE &&
           task_read(pid, 0, &task) && !text_starts_with(task.name, "carafe-");
}

static json_int_t bytes_after(const char *text, const char *label) {
    const char *line = strstr(text, label);
    return line ? strtoll(line + strlen(label), NULL, 10) * (json_int_t)KIB : 0;
}

// Pages of a layer count as shared even while only this job has them mapped, since they are the page cache's.
static void add_memory(json_t *process, int pid) {
    char text[4096];
    read_proc(pid, "status", text, sizeof text);
    json_object_set_new(process, "private_bytes", json_integer(bytes_after(text, "\nRssAnon:")));
    json_object_set_new(process, "shared_bytes",
                        json_integer(bytes_after(text, "\nRssFile:") + bytes_after(text, "\nRssShmem:")));
}

static json_t *command_line_of(int pid) {
    char text[1024];
    size_t length = read_proc(pid, "cmdline", text, sizeof text);
    for (size_t i = 0; i + 1 < length; i++)
        if (!text[i]) text[i] = ' ';
    return output_string(text);
}

static json_t *counter_or_null(Bytes counters, const char *name) {
    return counters_text(counters, COUNTER_BUILD) ? json_integer(counters_number(counters, name)) : json_null();
}

static void add_counters(json_t *process, int pid) {
    Bytes counters = counters_read(pid);
    const char *command = counters_text(counters, "sun.rt.javaCommand");
    json_object_set_new(process, "heap_bytes", counter_or_null(counters, "carafe.heap.used"));
    json_object_set_new(process, "heap_limit", counter_or_null(counters, "carafe.heap.maxCapacity"));
    json_object_set_new(process, "command", command && *command ? output_string(command) : command_line_of(pid));
    free((void *)counters.data);
}

json_t *process_describe(int pid) {
    Task task;
    if (!task_read(pid, 0, &task)) return NULL;
    json_t *process = json_pack("{si sI sI si}", "pid", pid, "uptime_nanoseconds", (json_int_t)task.age_nanos,
                                "cpu_nanoseconds", (json_int_t)task.cpu_nanos, "threads", task.threads);
    add_memory(process, pid);
    add_counters(process, pid);
    return process;
}

json_t *jobs_list(void) {
    counters_sweep();
    json_t *jobs = json_array();
    json_auto_t *ids = task_ids(0);
    EACH_ROW (id, ids) {
        int pid = (int)json_integer_value(id);
        if (is_job(pid)) json_array_append_new(jobs, process_describe(pid));
    }
    return jobs;
}

int job_named(const char *operand) {
    char *end;
    long pid = strtol(operand, &end, 10);
    if (*end || pid <= 0 || pid > INT_MAX) tool_fail(EXIT_USAGE, "`%s` is not a process id; see `carafe ps`", operand);
    if (kill((int)pid, 0) != 0)
        tool_fail(EXIT_FAILURE, errno == EPERM ? "process %ld is another user's" : "there is no process %ld", pid);
    if (!is_job((int)pid)) tool_fail(EXIT_FAILURE, "process %ld is not a job of Carafe; see `carafe ps`", pid);
    return (int)pid;
}
