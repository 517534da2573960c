// What the command line asks of the VM. Filled in before the VM starts and constant from then on.
#pragma once

#include "base/vector.h"

typedef enum ExecutionMode { EXECUTE_MIXED, EXECUTE_INTERPRETED, EXECUTE_COMPILED } ExecutionMode;
typedef enum ShareMode { SHARE_AUTO, SHARE_OFF, SHARE_ON } ShareMode;
typedef enum VerifyMode { VERIFY_REMOTE, VERIFY_ALL, VERIFY_NONE } VerifyMode;  // Remote: all but the boot loader's.
typedef enum LaunchMode { LAUNCH_NOTHING, LAUNCH_CLASS, LAUNCH_JAR, LAUNCH_MODULE, LAUNCH_SOURCE } LaunchMode;

typedef struct Property {
    const char *name, *value;
} Property;

// One -ea or -da with an argument: a class, or a package and those below it ("" is the unnamed package).
typedef struct AssertionRule {
    const char *name;  // Dotted.
    bool is_package, enabled;
} AssertionRule;

typedef VECTOR(const char *) TextList;

#define DEFAULT_JAVA_STACK MIB

// A number for which 0 means something.
typedef struct Tunable {
    uint32_t value;
    bool is_given;
} Tunable;

static inline uint32_t tunable(Tunable flag, uint32_t by_default) { return flag.is_given ? flag.value : by_default; }

typedef struct Options {
    const char *jdk_home;   // The JDK whose class library is used: absolute, without symbolic links.
    const char *java_home;  // What stands in for it as java.home (wire/home.h), or else the same.
    LaunchMode launch_mode;
    const char *launch_target;    // The main class, jar, module[/class] or source file.
    const char *class_path;       // The value of java.class.path, wildcards expanded.
    const char *boot_class_path;  // -Xbootclasspath/a, or NULL.
    TextList java_agents;         // What follows each -javaagent:.
    VECTOR(Property) properties;  // -D, and the module options as jdk.module.*; a later one wins.
    TextList vm_arguments;        // As RuntimeMXBean.getInputArguments reports them.
    VECTOR(AssertionRule) assertion_rules;
    bool user_assertions, system_assertions;

    // In bytes; 0 leaves the choice to the VM.
    size_t heap_initial, heap_max, young_initial, young_max, stack_size, metaspace_initial, metaspace_max;
    size_t pretenure_bytes, permanent_size, direct_memory_max;

    // The collectors' flags. client/launcher/vm_flags.c has their names, and docs/memory.md their meanings.
    Tunable new_ratio, survivor_ratio, target_survivor_percent, tenuring_threshold, tlab_waste_percent;
    Tunable pause_millis, initiating_percent;
    uint32_t gc_threads;
    bool use_serial, use_parallel, use_g1, use_cms;
    bool concurrent_system_gc, pretouch, small_pages;
    bool print_gc, print_gc_details, print_stopped_time, print_tlab, print_tenuring, print_date_stamps;
    bool omit_time_stamps, print_flags;

    // What the heap's default limit is worked out from, and what the machine is taken to have.
    double heap_percentage, small_heap_percentage;  // -XX:MaxRAMPercentage and MinRAMPercentage; 0 for the default.
    size_t memory_bytes;                            // -XX:MaxRAM, or 0.
    uint32_t processor_count;                       // -XX:ActiveProcessorCount, or 0.
    bool ignore_containers;                         // -XX:-UseContainerSupport

    ExecutionMode execution;
    ShareMode share;
    VerifyMode verify;
    bool enable_preview;
    bool reduce_signals;       // -Xrs: INT, TERM and HUP keep their default effect.
    bool terse_null_pointers;  // -XX:-ShowCodeDetailsInExceptionMessages
    bool ignore_system_gc;     // -XX:+DisableExplicitGC
    bool exit_on_out_of_memory;
    bool building_layer;  // This process is the builder: no background compiler, and application code never runs.

    // For tools.
    bool dump_on_out_of_memory;
    const char *heap_dump_path;            // A file or a folder, or NULL.
    bool hide_counters, unshare_counters;  // -XX:-UsePerfData and -XX:+PerfDisableSharedMem, which do the same.
    bool refuse_attach;

    // Stress modes and dumps: -XX:StressGC=N, -XX:+VerifyHeap, -XX:StressDeopt=N and so on.
    uint32_t stress_gc;          // Collect at every Nth allocation; 0 for never.
    bool verify_heap;            // Check the heap around each collection.
    uint32_t stress_deopt;       // Deoptimize the caller at every Nth call from compiled code to the runtime.
    bool waits_for_code;         // -Xbatch: a thread compiles its hot methods itself, so runs are repeatable.
    uint32_t compile_threshold;  // 0 for the default.
    bool verify_ir;              // Check the IR after each pass.
    bool print_compilation;      // A line for each compilation and deoptimization.
    const char *print_ir;        // A glob over "pkg/Class.method": dump the IR after each pass.
    const char *compile_only;    // The same kind of glob: compile nothing else.
    bool perf_map;               // Write /tmp/perf-<pid>.map.

    const char *gc_log_file;  // -Xloggc, or NULL.
} Options;

extern Options options;

// The value that the command line gave a system property, or NULL.
const char *options_property(const char *name);

// The application loader's class path; NULL if it has none, as when a module is launched.
const char *options_class_path(void);

// Adds jars or directories, separated by colons, to the boot class path. The new path is in `arena`, which this
// uses under a lock. Any thread.
void options_extend_boot_path(Arena *arena, const char *paths);
