// The files that an application's layer was built from, and how a job tells that they are as they were.
#pragma once

#include "base/common.h"
#include "wire/cache.h"

typedef enum InputKind { INPUT_ABSENT, INPUT_FILE, INPUT_DIRECTORY, INPUT_OTHER } InputKind;

typedef struct FileStamp {
    uint64_t device, inode, size;
    int64_t modified, changed;  // In nanoseconds.
} FileStamp;

// A jar, a class file, a directory of the class path, or a path where a class would shadow a cached one.
typedef struct Input {
    const char *path;
    InputKind kind;
    FileStamp stamp;  // These two for a file only.
    Key content;
} Input;

// Looks at `path`, which the result points to. For a file, waits until any further change would show in its stamp.
Input input_record(const char *path);

// Only the waiting.
void input_wait_until_settled(const char *path);

typedef enum InputState { INPUT_SAME, INPUT_TOUCHED, INPUT_CHANGED } InputState;

// INPUT_TOUCHED for a file with another stamp and the same content. One stat unless the stamp differs.
InputState input_check(const Input *input);

// The same for what is at `path` instead.
InputState input_compare(const Input *input, const char *path);
