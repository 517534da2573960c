// A job's counters, in the file that HotSpot calls its performance data: /tmp/hsperfdata_<user>/<pid>.
// jps, jstat and `carafe ps` read it without the job's help. The job holds a lock on it for as long as it lives.
#pragma once

#include "base/common.h"

// Only a job of Carafe has this counter.
#define COUNTER_BUILD "carafe.build"

typedef struct CountersHeader {
    uint8_t magic[4];
    uint8_t is_little_endian, major_version, minor_version, is_ready;
    uint32_t used_bytes, overflow_bytes;
    int64_t changed_at;
    uint32_t first_entry, entry_count;
} CountersHeader;

typedef enum CounterUnit { UNIT_NONE = 1, UNIT_BYTES, UNIT_TICKS, UNIT_EVENTS, UNIT_STRING, UNIT_HERTZ } CounterUnit;

// Offsets are from the entry.
typedef struct CounterEntry {
    uint32_t size, name_offset, vector_length;
    char type;  // 'J', or 'B' for a text.
    uint8_t is_supported, unit, variability;
    uint32_t data_offset;
} CounterEntry;

// Makes this process's file, without counters, and maps it. NULL if that fails.
CountersHeader *counters_create(void);
void counters_remove_own(void);

// Add a counter to a file that is not ready yet. A long text is cut.
int64_t *counters_add_number(CountersHeader *file, const char *name, CounterUnit unit);
void counters_add_text(CountersHeader *file, const char *name, const char *text);

// Removes the files of processes that were killed, and their attach sockets.
void counters_sweep(void);

// Maps the file of `pid`, read-only and for good. Empty if there is none.
Bytes counters_map(int pid);

// A copy of that file, in a malloc block; empty if there is none, or if its process has let go of it.
Bytes counters_read(int pid);

// These take any bytes, and give 0 or NULL for a counter that is not there.
int64_t counters_number(Bytes file, const char *name);
const char *counters_text(Bytes file, const char *name);
