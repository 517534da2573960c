#include "base/log.h"

#include "base/futex.h"
#include "base/lock.h"
#include "base/vector.h"
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// In the order in which they are printed.
typedef enum Decoration {
    DECORATION_TIME,
    DECORATION_UTC_TIME,
    DECORATION_UPTIME,
    DECORATION_TIME_MILLIS,
    DECORATION_UPTIME_MILLIS,
    DECORATION_TIME_NANOS,
    DECORATION_UPTIME_NANOS,
    DECORATION_HOST,
    DECORATION_PID,
    DECORATION_TID,
    DECORATION_LEVEL,
    DECORATION_TAGS,
    DECORATION_COUNT
} Decoration;

enum { NAME_BYTES = 16, DECORATION_BYTES = 80, LINE_BYTES = 2048 };
enum { DEFAULT_DECORATIONS = 1 << DECORATION_UPTIME | 1 << DECORATION_LEVEL | 1 << DECORATION_TAGS };
enum { DEFAULT_FILE_COUNT = 5, DEFAULT_FILE_BYTES = 20 << 20 };

static const char level_names[][NAME_BYTES] = {"off", "error", "warning", "info", "debug", "trace"};
static const char decoration_names[DECORATION_COUNT][NAME_BYTES] = {
    "time",        "utctime",  "uptime", "timemillis", "uptimemillis", "timenanos",
    "uptimenanos", "hostname", "pid",    "tid",        "level",        "tags"};
static const char decoration_letters[DECORATION_COUNT][NAME_BYTES] = {"t",  "utc", "u", "tm", "um", "tn",
                                                                      "un", "hn",  "p", "ti", "l",  "tg"};

typedef struct Selection {
    const char *tags;  // Joined by '+'. Empty for all.
    bool allows_more;  // Whether a line may have other tags besides.
    LogLevel level;
} Selection;

typedef struct Output {
    const char *name;  // "stdout", "stderr" or a path.
    int file;
    VECTOR(Selection) selections;  // The last that matches counts.
    uint32_t decorations;
    int widths[DECORATION_COUNT];   // The widest so far, to which later ones are padded.
    size_t file_count, file_bytes;  // A file that grows to this size is set aside, and so many of those are kept.
    size_t written, rotations;
} Output;

static Arena arena;
static VECTOR(Output) outputs;
static int64_t start_nanos;
static Lock lock = LOCK_INITIALIZER;

bool log_is_configured(void) { return outputs.count; }

void log_reset(void) {
    VECTOR_EACH (output, &outputs) {
        if (output->file > STDERR_FILENO) close(output->file);
    }
    memset(&outputs, 0, sizeof outputs);
    arena_free(&arena);
}

static bool has_tag(const char *tags, const char *tag, size_t length) {
    for (const char *at = tags; *at; at += *at == ',') {
        size_t own_length = strcspn(at, ",");
        if (own_length == length && memcmp(at, tag, length) == 0) return true;
        at += own_length;
    }
    return false;
}

static bool selects(const Selection *selection, const char *tags) {
    for (const char *at = selection->tags; *at; at += *at == '+') {
        size_t length = strcspn(at, "+");
        if (!has_tag(tags, at, length)) return false;
        at += length;
    }
    return selection->allows_more || strlen(tags) == strlen(selection->tags);
}

static bool accepts(const Output *output, const char *tags, LogLevel level) {
    for (uint32_t i = output->selections.count; i-- > 0;) {
        if (selects(&output->selections.items[i], tags)) return level <= output->selections.items[i].level;
    }
    return false;
}

bool log_is_enabled(const char *tags, LogLevel level) {
    if (!log_is_configured()) return level <= LOG_WARNING;
    LOCK_SCOPE(&lock);
    VECTOR_EACH (output, &outputs) {
        if (accepts(output, tags, level)) return true;
    }
    return false;
}

static Output *add_output(const char *name, int file) {
    VECTOR_PUSH(&arena, &outputs, (Output){.name = name, .file = file, .decorations = DEFAULT_DECORATIONS});
    return &outputs.items[outputs.count - 1];
}

static void start(void) {
    if (outputs.count) return;
    start_nanos = monotonic_nanos();
    VECTOR_PUSH(&arena, &add_output("stdout", STDOUT_FILENO)->selections, (Selection){"", true, LOG_WARNING});
    add_output("stderr", STDERR_FILENO);
}

bool log_is_verbose(const char *tags) {
    LOCK_SCOPE(&lock);
    return outputs.count && accepts(outputs.items, tags, LOG_INFO);
}

void log_set_verbose(const char *selection, bool allows_more, bool verbose) {
    LOCK_SCOPE(&lock);
    start();
    VECTOR_PUSH(&arena, &outputs.items->selections, (Selection){selection, allows_more, verbose ? LOG_INFO : LOG_OFF});
}

static void format_date(char *text, bool universal) {
    int64_t now = wall_clock_nanos();
    time_t seconds = now / NANOS_PER_SECOND;
    struct tm date;
    char day[32], zone[8];
    (universal ? gmtime_r : localtime_r)(&seconds, &date);
    strftime(day, sizeof(day), "%Y-%m-%dT%H:%M:%S", &date);
    strftime(zone, sizeof(zone), "%z", &date);
    snprintf(text, DECORATION_BYTES, "%s.%03d%s", day, (int)(now / NANOS_PER_MILLI % 1000), zone);
}

static void format_decoration(char *text, Decoration decoration, const char *tags, LogLevel level) {
    long uptime = monotonic_nanos() - start_nanos;
    switch (decoration) {
    case DECORATION_TIME:
    case DECORATION_UTC_TIME: format_date(text, decoration == DECORATION_UTC_TIME); break;
    case DECORATION_UPTIME: snprintf(text, DECORATION_BYTES, "%.3fs", (double)uptime / NANOS_PER_SECOND); break;
    case DECORATION_TIME_MILLIS: snprintf(text, DECORATION_BYTES, "%ldms", wall_clock_nanos() / NANOS_PER_MILLI); break;
    case DECORATION_UPTIME_MILLIS: snprintf(text, DECORATION_BYTES, "%ldms", uptime / NANOS_PER_MILLI); break;
    case DECORATION_TIME_NANOS: snprintf(text, DECORATION_BYTES, "%ldns", start_nanos + uptime); break;
    case DECORATION_UPTIME_NANOS: snprintf(text, DECORATION_BYTES, "%ldns", uptime); break;
    case DECORATION_HOST: gethostname(text, DECORATION_BYTES); break;
    case DECORATION_PID: snprintf(text, DECORATION_BYTES, "%d", getpid()); break;
    case DECORATION_TID: snprintf(text, DECORATION_BYTES, "%d", gettid()); break;
    case DECORATION_LEVEL: snprintf(text, DECORATION_BYTES, "%s", level_names[level]); break;
    default: snprintf(text, DECORATION_BYTES, "%s", tags);
    }
}

static int create_file(const char *path) {
    return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
}

static void rotate(Output *output) {
    AUTO_FREE char *aside = text_format("%s.%zu", output->name, output->rotations++ % output->file_count);
    int file = rename(output->name, aside) == 0 ? create_file(output->name) : -1;
    output->written = 0;
    if (file < 0) return;
    close(output->file);
    output->file = file;
}

static void write_line(Output *output, const char *tags, LogLevel level, const char *message) {
    char line[DECORATION_COUNT * (DECORATION_BYTES + 2) + LINE_BYTES + 2];
    size_t length = 0;
    for (Decoration decoration = 0; decoration < DECORATION_COUNT; decoration++) {
        if (!(output->decorations >> decoration & 1)) continue;
        char text[DECORATION_BYTES] = "";
        format_decoration(text, decoration, tags, level);
        int width = output->widths[decoration] = MAX(output->widths[decoration], (int)strlen(text));
        length += (size_t)snprintf(line + length, sizeof(line) - length, "[%-*s]", width, text);
    }
    length += (size_t)snprintf(line + length, sizeof(line) - length, "%s%s\n", length ? " " : "", message);
    if (write(output->file, line, length) > 0) output->written += length;
    if (output->file_count && output->file_bytes && output->written >= output->file_bytes) rotate(output);
}

void log_print(const char *tags, LogLevel level, const char *format, ...) {
    if (!log_is_enabled(tags, level)) return;
    char message[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof(message), format, arguments);
    va_end(arguments);
    LOCK_SCOPE(&lock);
    start();
    VECTOR_EACH (output, &outputs) {
        if (accepts(output, tags, level)) write_line(output, tags, level, message);
    }
}

// The place of `name` among `names`, or -1.
static int find_name(const char (*names)[NAME_BYTES], size_t count, const char *name) {
    while (count && strcasecmp(names[count - 1], name) != 0) count--;
    return (int)count - 1;
}

static bool add_selection(Output *output, char *text) {
    char *tags = strsep(&text, "=");
    int level = text ? find_name(level_names, COUNT_OF(level_names), text) : LOG_INFO;
    if (level < 0) {
        log_print("logging", LOG_ERROR, "Invalid level '%s' in log selection.", text);
        return false;
    }
    bool allows_more = text_ends_with(tags, "*");
    if (allows_more) tags[strlen(tags) - 1] = '\0';
    bool is_all = strcmp(tags, "all") == 0;
    VECTOR_PUSH(&arena, &output->selections, (Selection){is_all ? "" : tags, allows_more || is_all, level});
    return true;
}

static bool add_decoration(Output *output, char *name) {
    int decoration = find_name(decoration_names, DECORATION_COUNT, name);
    if (decoration < 0) decoration = find_name(decoration_letters, DECORATION_COUNT, name);
    if (decoration < 0) log_print("logging", LOG_ERROR, "Invalid decorator '%s'.", name);
    if (decoration >= 0) output->decorations |= 1U << decoration;
    return decoration >= 0;
}

static bool add_file_option(Output *output, char *text) {
    const char *name = strsep(&text, "=");
    size_t *number = strcmp(name, "filecount") == 0  ? &output->file_count
                     : strcmp(name, "filesize") == 0 ? &output->file_bytes
                                                     : NULL;
    size_t value = 0;
    if (!number || !text || !size_parse(text, &value)) {
        log_print("logging", LOG_ERROR, "Invalid option '%s' for log output (%s).", name, output->name);
        return false;
    }
    if (output->file > STDERR_FILENO) *number = value;
    return true;
}

static bool add_each(Output *output, char *list, bool (*add)(Output *, char *)) {
    while (list && *list) {
        if (!add(output, strsep(&list, ","))) return false;
    }
    return true;
}

static const char *replace_first(const char *text, const char *pattern, const char *with) {
    const char *at = strstr(text, pattern);
    return at ? arena_format(&arena, "%.*s%s%s", (int)(at - text), text, with, at + strlen(pattern)) : text;
}

static const char *path_of(const char *name) {
    if (text_starts_with(name, "file=")) name += strlen("file=");
    name = replace_first(replace_first(name, "\"", ""), "\"", "");
    char date[32] = "";
    struct tm now;
    if (strstr(name, "%t")) strftime(date, sizeof(date), "%Y-%m-%d_%H-%M-%S", localtime_r(&(time_t){time(NULL)}, &now));
    return replace_first(replace_first(name, "%t", date), "%p", arena_format(&arena, "%d", getpid()));
}

static Output *output_named(const char *name) {
    const char *path = name && *name ? path_of(name) : "stdout";
    VECTOR_EACH (output, &outputs) {
        if (strcmp(output->name, path) == 0) return output;
    }
    int file = create_file(path);
    if (file < 0) {
        log_print("logging", LOG_ERROR, "Error opening log file '%s': %s", path, strerror(errno));
        return NULL;
    }
    Output *output = add_output(path, file);
    output->file_count = text_starts_with(path, "/dev/") ? 0 : DEFAULT_FILE_COUNT;
    output->file_bytes = DEFAULT_FILE_BYTES;
    return output;
}

bool log_configure(const char *option) {
    start();
    if (strcmp(option, "async") == 0) return true;
    if (strcmp(option, "disable") == 0) {
        VECTOR_EACH (output, &outputs) output->selections.count = 0;
        return true;
    }
    char *rest = arena_format(&arena, "%s%s", *option && *option != ':' ? "" : "all", option);
    char *selections = strsep(&rest, ":");
    Output *output = output_named(strsep(&rest, ":"));
    if (!output) return false;
    char *decorations = strsep(&rest, ":");
    if (decorations && *decorations) {
        Output asked = {0};
        if (strcmp(decorations, "none") != 0 && !add_each(&asked, decorations, add_decoration)) return false;
        output->decorations = asked.decorations;
    }
    return add_each(output, selections, add_selection) && add_each(output, rest, add_file_option);
}
