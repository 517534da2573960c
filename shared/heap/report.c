#include "heap/report.h"

#include "base/futex.h"
#include "base/log.h"
#include "base/machine.h"
#include "heap/old.h"
#include <stdio.h>

static double millis_of(int64_t nanos) { return (double)nanos / NANOS_PER_MILLI; }

static double seconds_between(struct timeval start, struct timeval end) {
    return (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_usec - start.tv_usec) / 1e6;
}

void report_collector(void) {
    if (!log_is_configured()) return;
    log_print("gc", LOG_INFO, "Using %s",
              heap.is_low_pause      ? "Concurrent Mark Sweep"
              : options.use_parallel ? "Parallel"
                                     : "Serial");
    log_print("gc,init", LOG_INFO, "CPUs: %u available", machine_processor_count());
    log_print("gc,init", LOG_INFO, "Memory: %zuM", machine_memory_bytes() / MIB);
    log_print("gc,init", LOG_INFO, "Heap Initial Capacity: %zuM", heap_usage().committed / MIB);
    log_print("gc,init", LOG_INFO, "Heap Max Capacity: %zuM", heap.sizes.limit / MIB);
    log_print("gc,init", LOG_INFO, "Parallel Workers: %u", sizes_worker_count());
}

uint32_t report_new_id(void) {
    static uint32_t next;
    return next++;
}

static Occupancy occupancy(void) {
    return (Occupancy){space_used(&heap.eden), space_used(&heap.survivors), old_used(), sections_private_bytes()};
}

static size_t total_of(const Occupancy *in) { return in->eden + in->survivors + in->old; }

static void report_buffers(uint32_t id) {
    TlabTotals totals = tlab_totals_take();
    size_t allocated = MAX(space_used(&heap.eden), 1);
    log_print("gc,tlab", LOG_DEBUG,
              "GC(%u) TLAB totals: thrds: %u  refills: %u max: %u slow allocs: %u max %u waste: %4.1f%% gc: %zuB "
              "max: %zuB slow: %zuB max: %zuB",
              id, totals.threads, totals.sum.refills, totals.most.refills, totals.sum.bypasses, totals.most.bypasses,
              100.0 * (double)(totals.unused + totals.sum.wasted) / (double)allocated, totals.unused,
              totals.most_unused, totals.sum.wasted, totals.most.wasted);
}

Event report_pause_start(uint32_t id, const char *kind, const char *cause) {
    Event pause = {.id = id, .start = monotonic_nanos()};
    if (!log_is_configured()) return pause;
    snprintf(pause.name, sizeof(pause.name), "Pause %s%s%s%s", kind, cause ? " (" : "", cause ?: "", cause ? ")" : "");
    pause.before = occupancy();
    getrusage(RUSAGE_SELF, &pause.times);
    log_print("gc,start", LOG_INFO, "GC(%u) %s", id, pause.name);
    report_buffers(id);
    return pause;
}

static void report_generations(uint32_t id, const Occupancy *before, const Occupancy *after) {
    size_t eden = (size_t)(heap.eden.end - heap.eden.start) / KIB;
    size_t survivors = MAX((size_t)(heap.spare.end - heap.spare.start), after->survivors) / KIB;
    size_t committed = heap_usage().committed / KIB;
    size_t old = MAX(committed - MIN(committed, eden + survivors), after->old / KIB);
    log_print("gc,heap", LOG_INFO, "GC(%u) %s: %zuK->%zuK(%zuK) Eden: %zuK->%zuK(%zuK) From: %zuK->%zuK(%zuK)", id,
              heap.is_low_pause ? "ParNew" : "DefNew", (before->eden + before->survivors) / KIB,
              (after->eden + after->survivors) / KIB, eden + survivors, before->eden / KIB, after->eden / KIB, eden,
              before->survivors / KIB, after->survivors / KIB, survivors);
    log_print("gc,heap", LOG_INFO, "GC(%u) %s: %zuK->%zuK(%zuK)", id, heap.is_low_pause ? "CMS" : "Tenured",
              before->old / KIB, after->old / KIB, old);
    log_print("gc,metaspace", LOG_INFO, "GC(%u) Metaspace: %zuK->%zuK(%zuK)", id, before->metadata / KIB,
              after->metadata / KIB, MAX(before->metadata, after->metadata) / KIB);
}

int64_t report_pause_end(const Event *pause) {
    int64_t nanos = monotonic_nanos() - pause->start;
    if (!log_is_configured()) return nanos;
    Occupancy after = occupancy();
    struct rusage times;
    getrusage(RUSAGE_SELF, &times);
    report_generations(pause->id, &pause->before, &after);
    log_print("gc", LOG_INFO, "GC(%u) %s %zuM->%zuM(%zuM) %.3fms", pause->id, pause->name,
              total_of(&pause->before) / MIB, total_of(&after) / MIB, heap_usage().committed / MIB, millis_of(nanos));
    log_print("gc,cpu", LOG_INFO, "GC(%u) User=%.2fs Sys=%.2fs Real=%.2fs", pause->id,
              seconds_between(pause->times.ru_utime, times.ru_utime),
              seconds_between(pause->times.ru_stime, times.ru_stime), (double)nanos / NANOS_PER_SECOND);
    return nanos;
}

Event report_phase_start(uint32_t id, const char *name) {
    Event phase = {.id = id, .start = monotonic_nanos()};
    snprintf(phase.name, sizeof(phase.name), "%s", name);
    log_print("gc", LOG_INFO, "GC(%u) Concurrent %s", id, name);
    return phase;
}

void report_phase_end(const Event *phase) {
    log_print("gc", LOG_INFO, "GC(%u) Concurrent %s %.3fms", phase->id, phase->name,
              millis_of(monotonic_nanos() - phase->start));
}

void report_ages(uint32_t id, size_t desired_bytes, uint32_t most_age, const size_t *bytes_by_age) {
    log_print("gc,age", LOG_DEBUG, "GC(%u) Desired survivor size %zu bytes, new threshold %u (max threshold %u)", id,
              desired_bytes, heap.tenure_age, most_age);
    size_t total = 0;
    for (uint32_t age = 1; age <= MAX_AGE; age++) {
        total += bytes_by_age[age];
        if (bytes_by_age[age])
            log_print("gc,age", LOG_TRACE, "GC(%u) - age %3u: %10zu bytes, %10zu total", id, age, bytes_by_age[age],
                      total);
    }
}

void report_copying(uint32_t id, const YoungOutcome *outcome) {
    log_print("gc,phases", LOG_DEBUG, "GC(%u) Scan %zu cards %.3fms, copy %zuK %.3fms", id, outcome->cards,
              millis_of(outcome->card_nanos), outcome->copied_bytes / KIB, millis_of(outcome->copy_nanos));
}
