// What the collectors write to the log, in the words that viewers of HotSpot's logs know.
#pragma once

#include "heap/spaces.h"
#include <sys/resource.h>

typedef struct Occupancy {
    size_t eden, survivors, old, metadata;
} Occupancy;

// A pause, or a phase of the work that is done while the program runs.
typedef struct Event {
    uint32_t id;
    char name[64];
    int64_t start;
    Occupancy before;
    struct rusage times;
} Event;

void report_collector(void);

// The number of the next collection.
uint32_t report_new_id(void);

// `cause` may be NULL. The end returns how many nanoseconds the pause took.
Event report_pause_start(uint32_t id, const char *kind, const char *cause);
int64_t report_pause_end(const Event *pause);

Event report_phase_start(uint32_t id, const char *name);
void report_phase_end(const Event *phase);

// `bytes_by_age` has an entry for each age.
void report_ages(uint32_t id, size_t desired_bytes, uint32_t most_age, const size_t *bytes_by_age);

// Where the time of a young collection went.
void report_copying(uint32_t id, const YoungOutcome *outcome);
