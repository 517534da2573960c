// What a job that has lived a moment tells jps, jstat and `carafe ps`, under the names that HotSpot gives them.
#include "base/futex.h"
#include "base/options.h"
#include "compiler/compiler.h"
#include "diagnostics/attach_listener.h"
#include "diagnostics/left_files.h"
#include "heap/generations.h"
#include "jdk/boot.h"
#include "jdk/properties.h"
#include "jdk/upcalls.h"
#include "runtime/class_table.h"
#include "runtime/java_thread.h"
#include "runtime/unloading.h"
#include "wire/counters.h"
#include "wire/installation.h"
#include <unistd.h>

enum { UPDATE_NANOS = 250 * NANOS_PER_MILLI, MOST_NUMBERS = 80 };

// Reading the folder in every job would make a crowd's start quadratic.
enum { JOBS_PER_SWEEP = 31 };

static CountersHeader *file;
static int64_t *numbers[MOST_NUMBERS];
static size_t next_number;
static uint32_t preloaded_classes;

// Every pass makes the same calls in the same order; the first adds the counters to the file.
static void put(const char *name, CounterUnit unit, uint64_t value) {
    CHECK(next_number < MOST_NUMBERS);
    int64_t **number = &numbers[next_number++];
    if (!*number) *number = counters_add_number(file, name, unit);
    __atomic_store_n(*number, (int64_t)value, __ATOMIC_RELAXED);
}

#define PUT_SPACE(prefix, usage, limit)                                                                                \
    (put(prefix ".used", UNIT_BYTES, (usage).used), put(prefix ".capacity", UNIT_BYTES, (usage).capacity),             \
     put(prefix ".maxCapacity", UNIT_BYTES, limit))

// The survivor space in use is always shown as the first, and the other, which is empty, takes no memory.
static void put_heap(void) {
    Generations heap = heap_generations();
    size_t limit = heap.all.limit;
    PUT_SPACE("carafe.heap", ((SpaceUsage){heap.all.used, heap.all.committed}), limit);
    PUT_SPACE("sun.gc.generation.0.space.0", heap.eden, limit);
    PUT_SPACE("sun.gc.generation.0.space.1", heap.survivors, limit);
    PUT_SPACE("sun.gc.generation.0.space.2", (SpaceUsage){0}, 0);
    PUT_SPACE("sun.gc.generation.1.space.0", heap.old, limit);
    put("sun.gc.generation.0.capacity", UNIT_BYTES, heap.eden.capacity + heap.survivors.capacity);
    put("sun.gc.generation.0.maxCapacity", UNIT_BYTES, limit);
    put("sun.gc.generation.1.capacity", UNIT_BYTES, heap.old.capacity);
    put("sun.gc.generation.1.maxCapacity", UNIT_BYTES, limit);
    put("sun.gc.collector.0.invocations", UNIT_EVENTS, heap.all.young_collections);
    put("sun.gc.collector.0.time", UNIT_TICKS, (uint64_t)heap.all.young_nanos);
    put("sun.gc.collector.1.invocations", UNIT_EVENTS, heap.all.full_collections);
    put("sun.gc.collector.1.time", UNIT_TICKS, (uint64_t)heap.all.full_nanos);
}

static size_t metadata_span(void) {
    size_t bytes = 0;
    for (Section section = 0; section < SECTION_CODE; section++)
        bytes += (size_t)(section_top(section) - section_start(section));
    return bytes;
}

static void put_classes(void) {
    ClassCounts counts = class_table_counts();
    size_t own_bytes = sections_private_bytes();
    PUT_SPACE("sun.gc.metaspace", ((SpaceUsage){own_bytes, align_up(own_bytes, PAGE_BYTES)}), options.metaspace_max);
    put("java.cls.loadedClasses", UNIT_EVENTS, counts.defined);
    put("java.cls.sharedLoadedClasses", UNIT_EVENTS, counts.claimed + preloaded_classes);
    put("java.cls.unloadedClasses", UNIT_EVENTS, unloaded_class_count());
    put("java.cls.sharedUnloadedClasses", UNIT_EVENTS, 0);  // They are among the others.
    put("sun.cls.loadedBytes", UNIT_BYTES, own_bytes);
    put("sun.cls.sharedLoadedBytes", UNIT_BYTES, MAX(metadata_span(), own_bytes) - own_bytes);
}

static void put_numbers(void) {
    next_number = 0;
    int64_t uptime = monotonic_nanos() - vm_start_nanos;
    put("sun.os.hrt.frequency", UNIT_HERTZ, NANOS_PER_SECOND);
    put("sun.os.hrt.ticks", UNIT_TICKS, (uint64_t)uptime);
    put("sun.rt.createVmBeginTime", UNIT_NONE, (uint64_t)(wall_clock_nanos() - uptime) / NANOS_PER_MILLI);
    put("java.ci.totalTime", UNIT_TICKS, (uint64_t)compiler_nanos_spent());
    ThreadCounts threads = java_threads_count();
    put("java.threads.started", UNIT_EVENTS, threads.started);
    put("java.threads.live", UNIT_NONE, threads.alive);
    put("java.threads.livePeak", UNIT_NONE, threads.peak);
    put("java.threads.daemon", UNIT_NONE, threads.daemons);
    put_heap();
    put_classes();
}

static void add_texts(void) {
    SCRATCH_ARENA(arena);
    counters_add_text(file, COUNTER_BUILD, build_id);
    counters_add_text(file, "sun.rt.javaCommand", options_property("sun.java.command") ?: "");
    counters_add_text(file, "java.rt.vmArgs", vm_arguments_text(&arena));
    counters_add_text(file, "java.rt.vmFlags", "");
    counters_add_text(file, "sun.rt.jvmCapabilities", options.refuse_attach ? "0" : "1");
    counters_add_text(file, "java.property.java.vm.name", VM_NAME);
    counters_add_text(file, "java.property.java.vm.vendor", VM_VENDOR);
    counters_add_text(file, "java.property.java.vm.info", vm_mode());
    counters_add_text(file, "java.property.java.vm.version", jdk_version());
    counters_add_text(file, "java.property.java.version", jdk_version());
    counters_add_text(file, "java.property.java.home", options.java_home);
    counters_add_text(file, "java.property.java.class.path", options.class_path ?: "");
    counters_add_text(file, "sun.gc.collector.0.name", "Young");
    counters_add_text(file, "sun.gc.collector.1.name", "Full");
}

static bool create_file(void) { return (file = counters_create()) != NULL; }

// Under -Xrs no SIGQUIT can ask for that.
static void listen_unasked(void) {
    if (current_thread) thread_leave_safe(current_thread);
    attach_listener_start();
    if (current_thread) thread_enter_safe(current_thread);
}

static bool publish(void) {
    if (options.reduce_signals) listen_unasked();
    if (options.hide_counters || options.unshare_counters) return false;
    if (!left_file_make(LEFT_COUNTERS, create_file, counters_remove_own)) return false;
    add_texts();
    preloaded_classes = class_table_count_preloaded();
    attach_forget_stale_socket();
    if (getpid() % JOBS_PER_SWEEP == 0) counters_sweep();
    return true;
}

int64_t diagnostics_update_counters(void) {
    if (!file && !publish()) return 0;
    put_numbers();
    STORE_RELEASE(&file->is_ready, true);
    return UPDATE_NANOS;
}
