#include "base/common.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void fatal(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("carafe: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

void *checked_allocation(void *block) {
    if (!block) fatal("out of native memory");
    return block;
}

void free_pointee(void *pointer_to_block) { free(*(void **)pointer_to_block); }

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked_allocation(length < 0 ? NULL : text);
}

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

bool text_starts_with(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

bool text_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

int64_t monotonic_nanos(void) { return read_clock(CLOCK_MONOTONIC); }

int64_t wall_clock_nanos(void) { return read_clock(CLOCK_REALTIME); }
int64_t thread_cpu_nanos(void) { return read_clock(CLOCK_THREAD_CPUTIME_ID); }
int64_t process_cpu_nanos(void) { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }

bool size_parse(const char *text, size_t *size) {
    if (!isdigit((uint8_t)*text)) return false;
    char *unit;
    errno = 0;
    size_t number = strtoull(text, &unit, text[0] == '0' && tolower(text[1]) == 'x' ? 16 : 10);
    static const char units[] = "kmgt";
    const char *known = *unit ? strchr(units, tolower(*unit)) : NULL;
    if (errno || (*unit && (!known || unit[1]))) return false;
    return !__builtin_mul_overflow(number, (size_t)1 << (known ? 10 * (known - units + 1) : 0), size);
}
