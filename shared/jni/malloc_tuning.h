// How a job uses the C library's heap.
#pragma once

// Call once, at the start.
void malloc_tune(void);

// dlopen for a library of the JDK. As libnet loads, which it does in every job that opens a jar, it makes a table with
// a lock for each of 4,096 descriptors. That would be a fifth of a small job's private memory; this keeps it untouched.
void *dlopen_sparing_memory(const char *path);
