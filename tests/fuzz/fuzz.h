// What the fuzz targets share. Each defines the two functions that libFuzzer calls, and replay.c stands in for it.
#pragma once

#include "base/common.h"

int LLVMFuzzerInitialize(int *count, char ***arguments);         // NOLINT(readability-identifier-naming)
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length);  // NOLINT(readability-identifier-naming)

// Calls `action`. Returns false if it refused its input by ending the process with status 1, which then goes on.
bool fuzz_try(void (*action)(Bytes input), Bytes input);

// A new descriptor of a file that holds `content`, at its start.
int fuzz_file(Bytes content);

// While `content` has data, every file that is opened holds it, whatever its name, no folder can be listed, and
// nothing is renamed.
void fuzz_replace_files(Bytes content);
