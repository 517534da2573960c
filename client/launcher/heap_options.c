#include "client/launcher/heap_options.h"

#include "base/log.h"
#include "client/launcher/command_line.h"
#include "client/launcher/vm_options.h"
#include "client/launcher/words.h"
#include <string.h>

static void configure_log(const char *option) {
    if (!log_configure(option)) vm_option_fail("Invalid -Xlog option '-Xlog:%s', see error log for details.", option);
}

bool heap_options_apply_word(const char *word) {
    if (text_after(word, "-Xloggc:")) {
        options.gc_log_file = text_after(word, "-Xloggc:");
    } else if (text_is_one_of(word, "-verbose:gc -verbosegc")) {
        options.print_gc = true;
    } else if (text_after(word, "-Xlog:") || strcmp(word, "-Xlog") == 0) {
        configure_log(text_after(word, "-Xlog:") ?: "");
    } else {
        return false;
    }
    return true;
}

static void log_if(bool wanted, const char *selection) {
    if (!wanted) return;
    const char *dates = options.print_date_stamps ? "time," : "", *times = options.omit_time_stamps ? "" : "uptime,";
    const char *decorations =
        *dates || !*times ? arena_format(&command_line_arena, "%s%slevel,tags", dates, times) : "";
    configure_log(
        arena_format(&command_line_arena, "%s:%s:%s", selection, options.gc_log_file ?: "stdout", decorations));
}

static void apply_older_log_flags(void) {
    log_if(options.print_gc || options.gc_log_file, "gc");
    log_if(options.print_gc_details, "gc*");
    log_if(options.print_stopped_time, "safepoint");
    log_if(options.print_tlab, "gc+tlab=debug");
    log_if(options.print_tenuring, "gc+age=trace");
}

static void check_young_size(void) {
    if (options.young_max && options.young_initial > options.young_max)
        log_print(
            "gc,ergo", LOG_WARNING,
            "NewSize (%zuk) is greater than the MaxNewSize (%zuk). A new max generation size of %zuk will be used.",
            options.young_initial / KIB, options.young_max / KIB, options.young_initial / KIB);
    if (options.new_ratio.is_given && !options.new_ratio.value)
        vm_initialization_fail("Invalid young gen ratio specified");
}

void heap_options_finish(void) {
    if (options.use_serial + options.use_parallel + options.use_g1 + options.use_cms > 1)
        vm_initialization_fail("Multiple garbage collectors selected");
    if (options.heap_max && options.heap_max < 2 * MIB) vm_initialization_fail("Too small maximum heap");
    if (options.heap_initial && options.heap_initial < MIB) vm_initialization_fail("Too small initial heap");
    if (options.heap_max && options.heap_initial > options.heap_max)
        vm_initialization_fail("Initial heap size set to a larger value than the maximum heap size");
    check_young_size();
    if (options.permanent_size)
        vm_option_warn("ignoring PermSize and MaxPermSize: there is no permanent generation; classes are in the "
                       "metaspace, which -XX:MetaspaceSize and -XX:MaxMetaspaceSize size");
    apply_older_log_flags();
}
