// The -XX: flags: Carafe's own, and HotSpot's, which scripts pass and which mostly mean nothing here.
#include "client/launcher/command_line.h"
#include "client/launcher/vm_options.h"
#include "heap/sizes.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/launcher/hotspot_flags.def"

typedef enum FlagType {
    FLAG_SWITCH,          // bool
    FLAG_INVERSE_SWITCH,  // bool
    FLAG_COUNT,           // uint32_t
    FLAG_SIZE,            // size_t
    FLAG_KILOBYTES,       // size_t
    FLAG_PERCENTAGE,      // double
    FLAG_PROCESSORS,      // uint32_t; a negative number is the default.
    FLAG_TEXT,            // const char *
    FLAG_DIRECT_MEMORY,   // size_t, and a property.
    FLAG_TUNABLE,         // Tunable
    FLAG_OBSOLETE_SIZE,   // size_t
} FlagType;

typedef struct Flag {
    char name[36];
    FlagType type;
    uint32_t offset;       // In Options.
    uint32_t least, most;  // Of a Tunable.
} Flag;

#define OPTION(member) .offset = offsetof(Options, member)

static const Flag flags[] = {
    {"StressGC", FLAG_COUNT, OPTION(stress_gc)},
    {"VerifyHeap", FLAG_SWITCH, OPTION(verify_heap)},
    {"StressDeopt", FLAG_COUNT, OPTION(stress_deopt)},
    {"CompileThreshold", FLAG_COUNT, OPTION(compile_threshold)},
    {"VerifyIR", FLAG_SWITCH, OPTION(verify_ir)},
    {"PrintCompilation", FLAG_SWITCH, OPTION(print_compilation)},
    {"PrintIR", FLAG_TEXT, OPTION(print_ir)},
    {"CompileOnly", FLAG_TEXT, OPTION(compile_only)},
    {"PerfMap", FLAG_SWITCH, OPTION(perf_map)},
    {"MaxMetaspaceSize", FLAG_SIZE, OPTION(metaspace_max)},
    {"MaxHeapSize", FLAG_SIZE, OPTION(heap_max)},
    {"InitialHeapSize", FLAG_SIZE, OPTION(heap_initial)},
    {"ThreadStackSize", FLAG_KILOBYTES, OPTION(stack_size)},
    {"MaxRAM", FLAG_SIZE, OPTION(memory_bytes)},
    {"MaxRAMPercentage", FLAG_PERCENTAGE, OPTION(heap_percentage)},
    {"MinRAMPercentage", FLAG_PERCENTAGE, OPTION(small_heap_percentage)},
    {"ActiveProcessorCount", FLAG_PROCESSORS, OPTION(processor_count)},
    {"UseContainerSupport", FLAG_INVERSE_SWITCH, OPTION(ignore_containers)},
    {"DisableExplicitGC", FLAG_SWITCH, OPTION(ignore_system_gc)},
    {"ExitOnOutOfMemoryError", FLAG_SWITCH, OPTION(exit_on_out_of_memory)},
    {"HeapDumpOnOutOfMemoryError", FLAG_SWITCH, OPTION(dump_on_out_of_memory)},
    {"HeapDumpPath", FLAG_TEXT, OPTION(heap_dump_path)},
    {"UsePerfData", FLAG_INVERSE_SWITCH, OPTION(hide_counters)},
    {"PerfDisableSharedMem", FLAG_SWITCH, OPTION(unshare_counters)},
    {"DisableAttachMechanism", FLAG_SWITCH, OPTION(refuse_attach)},
    {"ReduceSignalUsage", FLAG_SWITCH, OPTION(reduce_signals)},
    {"ShowCodeDetailsInExceptionMessages", FLAG_INVERSE_SWITCH, OPTION(terse_null_pointers)},
    {"MaxDirectMemorySize", FLAG_DIRECT_MEMORY, OPTION(direct_memory_max)},
    {"NewSize", FLAG_SIZE, OPTION(young_initial)},
    {"MaxNewSize", FLAG_SIZE, OPTION(young_max)},
    {"NewRatio", FLAG_TUNABLE, OPTION(new_ratio), .least = 0, .most = UINT32_MAX},
    {"SurvivorRatio", FLAG_TUNABLE, OPTION(survivor_ratio), .least = 1, .most = UINT32_MAX},
    {"TargetSurvivorRatio", FLAG_TUNABLE, OPTION(target_survivor_percent), .least = 0, .most = 100},
    {"MaxTenuringThreshold", FLAG_TUNABLE, OPTION(tenuring_threshold), .least = 0, .most = 16},
    {"PretenureSizeThreshold", FLAG_SIZE, OPTION(pretenure_bytes)},
    {"TLABWasteTargetPercent", FLAG_TUNABLE, OPTION(tlab_waste_percent), .least = 1, .most = 100},
    {"MetaspaceSize", FLAG_SIZE, OPTION(metaspace_initial)},
    {"PermSize", FLAG_OBSOLETE_SIZE, OPTION(permanent_size)},
    {"MaxPermSize", FLAG_OBSOLETE_SIZE, OPTION(permanent_size)},
    {"MaxGCPauseMillis", FLAG_TUNABLE, OPTION(pause_millis), .least = 1, .most = UINT32_MAX},
    {"InitiatingHeapOccupancyPercent", FLAG_TUNABLE, OPTION(initiating_percent), .least = 0, .most = 100},
    {"ParallelGCThreads", FLAG_COUNT, OPTION(gc_threads)},
    {"UseSerialGC", FLAG_SWITCH, OPTION(use_serial)},
    {"UseParallelGC", FLAG_SWITCH, OPTION(use_parallel)},
    {"UseG1GC", FLAG_SWITCH, OPTION(use_g1)},
    {"UseConcMarkSweepGC", FLAG_SWITCH, OPTION(use_cms)},
    {"ExplicitGCInvokesConcurrent", FLAG_SWITCH, OPTION(concurrent_system_gc)},
    {"AlwaysPreTouch", FLAG_SWITCH, OPTION(pretouch)},
    {"UseTransparentHugePages", FLAG_INVERSE_SWITCH, OPTION(small_pages)},
    {"PrintGC", FLAG_SWITCH, OPTION(print_gc)},
    {"PrintGCDetails", FLAG_SWITCH, OPTION(print_gc_details)},
    {"PrintGCTimeStamps", FLAG_INVERSE_SWITCH, OPTION(omit_time_stamps)},
    {"PrintGCDateStamps", FLAG_SWITCH, OPTION(print_date_stamps)},
    {"PrintGCApplicationStoppedTime", FLAG_SWITCH, OPTION(print_stopped_time)},
    {"PrintTLAB", FLAG_SWITCH, OPTION(print_tlab)},
    {"PrintTenuringDistribution", FLAG_SWITCH, OPTION(print_tenuring)},
    {"PrintFlagsFinal", FLAG_SWITCH, OPTION(print_flags)},
};

// A flag as it was written: "+Name", "-Name" or "Name=value".
typedef struct Setting {
    const char *text;  // Without the sign.
    const char *name;
    const char *value;  // Or NULL.
    char sign;          // Or 0.
} Setting;

static _Noreturn void fail_improper(const Setting *setting) {
    vm_option_fail("Improperly specified VM option '%s'", setting->text);
}

static void check_form(const Setting *setting, bool is_switch) {
    if (is_switch && !setting->sign) vm_option_fail("Missing +/- setting for VM option '%s'", setting->text);
    if (!is_switch && setting->sign) vm_option_fail("Unexpected +/- setting in VM option '%s'", setting->text);
    if (is_switch == (setting->value != NULL)) fail_improper(setting);
}

static size_t number_of(const Setting *setting, size_t most) {
    size_t number;
    if (!size_parse(setting->value, &number) || number > most) fail_improper(setting);
    return number;
}

static double percentage_of(const Setting *setting) {
    char *end;
    double number = strtod(setting->value, &end);
    if (end == setting->value || *end || !(number >= 0 && number <= 100)) fail_improper(setting);
    return number;
}

static Tunable tunable_of(const Flag *flag, const Setting *setting) {
    size_t number = number_of(setting, SIZE_MAX);
    uint32_t value = (uint32_t)MIN(number, UINT32_MAX);
    if (value >= flag->least && value <= flag->most) return (Tunable){value, true};
    fprintf(stderr, "uintx %s=%zu is outside the allowed range [ %u ... %u ]\n", flag->name, number, flag->least,
            flag->most);
    fail_improper(setting);
}

static void flag_set(const Flag *flag, const Setting *setting) {
    check_form(setting, flag->type == FLAG_SWITCH || flag->type == FLAG_INVERSE_SWITCH);
    void *place = (char *)&options + flag->offset;
    switch (flag->type) {
    case FLAG_SWITCH: *(bool *)place = setting->sign == '+'; break;
    case FLAG_INVERSE_SWITCH: *(bool *)place = setting->sign == '-'; break;
    case FLAG_COUNT: *(uint32_t *)place = (uint32_t)number_of(setting, UINT32_MAX); break;
    case FLAG_TUNABLE: *(Tunable *)place = tunable_of(flag, setting); break;
    case FLAG_OBSOLETE_SIZE:
    case FLAG_SIZE: *(size_t *)place = number_of(setting, SIZE_MAX); break;
    case FLAG_KILOBYTES: *(size_t *)place = number_of(setting, GIB / KIB) * KIB; break;
    case FLAG_PERCENTAGE: *(double *)place = percentage_of(setting); break;
    case FLAG_PROCESSORS:
        *(uint32_t *)place = *setting->value == '-' ? 0 : (uint32_t)number_of(setting, INT32_MAX);
        break;
    case FLAG_TEXT: *(const char **)place = setting->value; break;
    case FLAG_DIRECT_MEMORY:
        *(size_t *)place = number_of(setting, INT64_MAX);
        vm_property_set("sun.nio.MaxDirectMemorySize", arena_format(&command_line_arena, "%zu", *(size_t *)place));
    }
}

static Setting setting_parse(const char *text) {
    Setting setting = {0};
    if (*text == '+' || *text == '-') setting.sign = *text++;
    setting.text = text;
    size_t length = strcspn(text, "=");
    setting.name = arena_format(&command_line_arena, "%.*s", (int)length, text);
    setting.value = text[length] ? text + length + 1 : NULL;
    return setting;
}

bool vm_flag_apply(const char *flag) {
    // HotSpot's diagnostic and experimental flags are not listed, so any name is taken once they are unlocked.
    static bool unlocked;
    Setting setting = setting_parse(flag);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (strcmp(flags[i].name, setting.name) != 0) continue;
        flag_set(&flags[i], &setting);
        return true;
    }
    if (text_is_one_of(flag, "+UnlockDiagnosticVMOptions +UnlockExperimentalVMOptions")) unlocked = true;
    bool is_switch = text_is_one_of(setting.name, hotspot_switches);
    if (!is_switch && !text_is_one_of(setting.name, hotspot_values)) return unlocked;
    check_form(&setting, is_switch);
    return true;
}

typedef struct FlagValue {
    const char *type, *text;
} FlagValue;

static FlagValue flag_value(const Flag *flag, const Options *in) {
    const void *place = (const char *)in + flag->offset;
    Arena *arena = &command_line_arena;
    switch (flag->type) {
    case FLAG_SWITCH: return (FlagValue){"bool", *(const bool *)place ? "true" : "false"};
    case FLAG_INVERSE_SWITCH: return (FlagValue){"bool", *(const bool *)place ? "false" : "true"};
    case FLAG_COUNT:
    case FLAG_PROCESSORS: return (FlagValue){"uint", arena_format(arena, "%u", *(const uint32_t *)place)};
    case FLAG_TUNABLE: return (FlagValue){"uintx", arena_format(arena, "%u", ((const Tunable *)place)->value)};
    case FLAG_KILOBYTES: return (FlagValue){"intx", arena_format(arena, "%zu", *(const size_t *)place / KIB)};
    case FLAG_PERCENTAGE: return (FlagValue){"double", arena_format(arena, "%f", *(const double *)place)};
    case FLAG_TEXT: return (FlagValue){"ccstr", *(const char *const *)place ?: ""};
    default: return (FlagValue){"size_t", arena_format(arena, "%zu", *(const size_t *)place)};
    }
}

static const char *flag_origin(const Flag *flag, const Options *in_force) {
    static const Options unset;
    const char *asked = flag_value(flag, &options).text;
    bool is_given = flag->type == FLAG_TUNABLE ? ((const Tunable *)((const char *)&options + flag->offset))->is_given
                                               : strcmp(asked, flag_value(flag, &unset).text) != 0;
    return is_given ? "command line" : strcmp(asked, flag_value(flag, in_force).text) == 0 ? "default" : "ergonomic";
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Flag *)a)->name, ((const Flag *)b)->name);
}

void vm_flags_print(void) {
    Options in_force = options;
    sizes_describe(&in_force);
    in_force.stack_size = options.stack_size ?: DEFAULT_JAVA_STACK;
    Flag *sorted = arena_copy(&command_line_arena, flags, sizeof(flags));
    qsort(sorted, COUNT_OF(flags), sizeof(Flag), compare_names);
    puts("[Global flags]");
    for (const Flag *flag = sorted; flag < sorted + COUNT_OF(flags); flag++) {
        if (flag->type == FLAG_OBSOLETE_SIZE) continue;
        FlagValue value = flag_value(flag, &in_force);
        printf("%9s %-40s = %-30s %20s {%s}\n", value.type, flag->name, value.text, "{product}",
               flag_origin(flag, &in_force));
    }
    fflush(stdout);
}
