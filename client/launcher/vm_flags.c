// The -XX: flags: Carafe's own, and HotSpot's, which scripts pass and which mostly mean nothing here.
#include "client/launcher/command_line.h"
#include "client/launcher/vm_options.h"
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
    FLAG_DIRECT_MEMORY,   // A property.
} FlagType;

typedef struct Flag {
    char name[36];
    FlagType type;
    size_t offset;  // In Options.
} Flag;

static const Flag flags[] = {
    {"StressGC", FLAG_COUNT, offsetof(Options, stress_gc)},
    {"VerifyHeap", FLAG_SWITCH, offsetof(Options, verify_heap)},
    {"StressDeopt", FLAG_COUNT, offsetof(Options, stress_deopt)},
    {"CompileThreshold", FLAG_COUNT, offsetof(Options, compile_threshold)},
    {"VerifyIR", FLAG_SWITCH, offsetof(Options, verify_ir)},
    {"PrintCompilation", FLAG_SWITCH, offsetof(Options, print_compilation)},
    {"PrintIR", FLAG_TEXT, offsetof(Options, print_ir)},
    {"CompileOnly", FLAG_TEXT, offsetof(Options, compile_only)},
    {"PerfMap", FLAG_SWITCH, offsetof(Options, perf_map)},
    {"MaxMetaspaceSize", FLAG_SIZE, offsetof(Options, metaspace_max)},
    {"MaxHeapSize", FLAG_SIZE, offsetof(Options, heap_max)},
    {"InitialHeapSize", FLAG_SIZE, offsetof(Options, heap_initial)},
    {"ThreadStackSize", FLAG_KILOBYTES, offsetof(Options, stack_size)},
    {"MaxRAM", FLAG_SIZE, offsetof(Options, memory_bytes)},
    {"MaxRAMPercentage", FLAG_PERCENTAGE, offsetof(Options, heap_percentage)},
    {"MinRAMPercentage", FLAG_PERCENTAGE, offsetof(Options, small_heap_percentage)},
    {"ActiveProcessorCount", FLAG_PROCESSORS, offsetof(Options, processor_count)},
    {"UseContainerSupport", FLAG_INVERSE_SWITCH, offsetof(Options, ignore_containers)},
    {"DisableExplicitGC", FLAG_SWITCH, offsetof(Options, ignore_system_gc)},
    {"ExitOnOutOfMemoryError", FLAG_SWITCH, offsetof(Options, exit_on_out_of_memory)},
    {"ReduceSignalUsage", FLAG_SWITCH, offsetof(Options, reduce_signals)},
    {"ShowCodeDetailsInExceptionMessages", FLAG_INVERSE_SWITCH, offsetof(Options, terse_null_pointers)},
    {"MaxDirectMemorySize", FLAG_DIRECT_MEMORY, 0},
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

static void flag_set(const Flag *flag, const Setting *setting) {
    check_form(setting, flag->type == FLAG_SWITCH || flag->type == FLAG_INVERSE_SWITCH);
    void *place = (char *)&options + flag->offset;
    switch (flag->type) {
    case FLAG_SWITCH: *(bool *)place = setting->sign == '+'; break;
    case FLAG_INVERSE_SWITCH: *(bool *)place = setting->sign == '-'; break;
    case FLAG_COUNT: *(uint32_t *)place = (uint32_t)number_of(setting, UINT32_MAX); break;
    case FLAG_SIZE: *(size_t *)place = number_of(setting, SIZE_MAX); break;
    case FLAG_KILOBYTES: *(size_t *)place = number_of(setting, GIB / KIB) * KIB; break;
    case FLAG_PERCENTAGE: *(double *)place = percentage_of(setting); break;
    case FLAG_PROCESSORS:
        *(uint32_t *)place = *setting->value == '-' ? 0 : (uint32_t)number_of(setting, INT32_MAX);
        break;
    case FLAG_TEXT: *(const char **)place = setting->value; break;
    case FLAG_DIRECT_MEMORY:
        vm_property_set("sun.nio.MaxDirectMemorySize",
                        arena_format(&command_line_arena, "%zu", number_of(setting, INT64_MAX)));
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
