#include "daemon/log.h"

#include "daemon/state/folder.h"
#include "wire/message.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { LOG_LIMIT = 256 * 1024, LINE_LIMIT = 8 * 1024 };

void log_open(void) {
    AUTO_CLOSE int file = open(LOG_FILE, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file >= 0) dup2(file, STDERR_FILENO);
}

static void rotate_if_full(void) {
    struct stat file;
    if (fstat(STDERR_FILENO, &file) != 0 || (file.st_size < LOG_LIMIT && file.st_nlink > 0)) return;
    rename(LOG_FILE, LOG_FILE ".old");
    log_open();
}

static PRINTF_LIKE(1, 0) void write_line(const char *format, va_list arguments) {
    rotate_if_full();
    char stamp[32], text[LINE_LIMIT];
    time_t now = time(NULL);
    struct tm utc;
    strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&now, &utc));
    vsnprintf(text, sizeof text, format, arguments);
    fprintf(stderr, "%s %s\n", stamp, text);
}

void log_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(format, arguments);
    va_end(arguments);
}

void log_and_exit(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}
