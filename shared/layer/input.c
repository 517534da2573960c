#include "layer/input.h"

#include "wire/message.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { NANOS_PER_SECOND = 1000000000, CLOCK_TICK_NANOS = 20000000, READ_CHUNK = 256 << 10 };

static int64_t nanos(struct timespec time) { return time.tv_sec * NANOS_PER_SECOND + time.tv_nsec; }

static Input look_at(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0) return (Input){path, .kind = INPUT_ABSENT};
    if (!S_ISREG(file.st_mode)) return (Input){path, .kind = S_ISDIR(file.st_mode) ? INPUT_DIRECTORY : INPUT_OTHER};
    FileStamp stamp = {file.st_dev, file.st_ino, (uint64_t)file.st_size, nanos(file.st_mtim), nanos(file.st_ctim)};
    return (Input){path, INPUT_FILE, .stamp = stamp};
}

// Reads instead of mapping, because the file may shrink meanwhile. A file that cannot be read gets the empty key.
static Key content_of(const char *path) {
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    AUTO_FREE uint8_t *chunk = checked_allocation(calloc(1, sizeof(Key) + READ_CHUNK));
    Key key = {""};
    for (ssize_t count; (count = read(fd, chunk + sizeof(Key), READ_CHUNK)) != 0;) {
        if (count < 0) return (Key){""};
        memcpy(chunk, &key, sizeof(key));
        key = key_of(chunk, sizeof(Key) + (size_t)count);
    }
    return key;
}

// Two writes within one tick of the file system's clock get the same times. Some count in whole seconds, or in two.
static void wait_until_settled(const FileStamp *stamp) {
    int64_t tick = stamp->changed % NANOS_PER_SECOND ? CLOCK_TICK_NANOS : 2 * (int64_t)NANOS_PER_SECOND;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t wait = MIN(stamp->changed + tick - nanos(now), tick);
    if (wait > 0) nanosleep(&(struct timespec){wait / NANOS_PER_SECOND, wait % NANOS_PER_SECOND}, NULL);
}

void input_wait_until_settled(const char *path) {
    Input input = look_at(path);
    if (input.kind == INPUT_FILE) wait_until_settled(&input.stamp);
}

Input input_record(const char *path) {
    Input input = look_at(path);
    if (input.kind == INPUT_FILE) {
        wait_until_settled(&input.stamp);
        input.content = content_of(path);
    }
    return input;
}

InputState input_check(const Input *input) { return input_compare(input, input->path); }

InputState input_compare(const Input *input, const char *path) {
    Input now = look_at(path);
    if (now.kind != input->kind || now.stamp.size != input->stamp.size) return INPUT_CHANGED;
    if (memcmp(&now.stamp, &input->stamp, sizeof(FileStamp)) == 0) return INPUT_SAME;
    return strcmp(content_of(path).text, input->content.text) == 0 ? INPUT_TOUCHED : INPUT_CHANGED;
}
