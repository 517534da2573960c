#include "base/futex.h"
#include "client/tool/jobs.h"
#include "client/tool/output.h"
#include "client/tool/watch.h"
#include "wire/counters.h"

#include <stdlib.h>
#include <unistd.h>

enum { PUBLISH_SECONDS = 2, RETRY_MICROS = 10000, LEAST_WIDTH = 9 };

static const Column columns[] = {
    {"UP", "uptime_nanoseconds", FORMAT_NANOSECONDS},
    {"EDEN", "eden_bytes", FORMAT_BYTES, .is_spare = true},
    {"SURVIVORS", "survivor_bytes", FORMAT_BYTES, .is_spare = true},
    {"OLD", "old_bytes", FORMAT_BYTES},
    {"COMMITTED", "committed_bytes", FORMAT_BYTES, .is_spare = true},
    {"METADATA", "metadata_bytes", FORMAT_BYTES},
    {"YOUNG GCS", "young_collections", FORMAT_COUNT},
    {"TOOK", "young_nanoseconds", FORMAT_NANOSECONDS},
    {"FULL GCS", "full_collections", FORMAT_COUNT},
    {"TOOK", "full_nanoseconds", FORMAT_NANOSECONDS},
    {0},
};

// In the order of the columns.
static const char *const counter_names[COUNT_OF(columns) - 1] = {
    "sun.os.hrt.ticks",
    "sun.gc.generation.0.space.0.used",
    "sun.gc.generation.0.space.1.used",
    "sun.gc.generation.1.space.0.used",
    "carafe.heap.capacity",
    "sun.gc.metaspace.used",
    "sun.gc.collector.0.invocations",
    "sun.gc.collector.0.time",
    "sun.gc.collector.1.invocations",
    "sun.gc.collector.1.time",
};

// NULL if the job has no counters, or has ended.
static json_t *take_sample(int pid) {
    Bytes counters = counters_read(pid);
    json_t *sample = counters_text(counters, COUNTER_BUILD) ? json_object() : NULL;
    for (size_t i = 0; sample && i < COUNT_OF(counter_names); i++)
        json_object_set_new(sample, columns[i].member, json_integer(counters_number(counters, counter_names[i])));
    free((void *)counters.data);
    return sample;
}

static json_t *take_first_sample(int pid) {
    for (int64_t deadline = deadline_after(PUBLISH_SECONDS, NANOS_PER_SECOND); monotonic_nanos() < deadline;) {
        json_t *sample = take_sample(pid);
        if (sample) return sample;
        usleep(RETRY_MICROS);
    }
    tool_fail(EXIT_FAILURE, "job %d publishes no counters; was it started with -XX:-UsePerfData?", pid);
}

int command_gcstat(Invocation invocation) {
    int pid = job_named(invocation.operand), widths[COLUMN_LIMIT];
    for (size_t i = 0; i < COLUMN_LIMIT; i++) widths[i] = LEAST_WIDTH;
    json_auto_t *samples = json_array();
    json_array_append_new(samples, take_first_sample(pid));
    if (!invocation.json) output_table(samples, columns, widths);
    for (int64_t left = watch_count(&invocation) - 1; left && watch_pause(watch_interval_nanos(&invocation)); left--) {
        json_auto_t *sample = take_sample(pid);
        if (!sample) break;
        if (invocation.json)
            json_array_append(samples, sample);
        else
            output_row(sample, columns, widths);
    }
    if (invocation.json) output_json(samples);
    return EXIT_SUCCESS;
}
