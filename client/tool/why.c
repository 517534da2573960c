#include "base/address_space.h"
#include "base/machine.h"
#include "client/tool/output.h"
#include "client/tool/query.h"
#include "client/tool/rows.h"
#include "wire/message.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_EXAMPLES = 3 };

// What a user can do about a cause, by words in it. The first that fits counts.
static const struct {
    const char *words, *advice;
} remedies[] = {
    {"no layer yet", "This run has asked for one: `carafe wait` waits for it, and `carafe warm` builds it ahead."},
    {"no earlier run", "This run has asked for them, and they are cached once `carafe wait` returns."},
    {"has changed",
     "The layer is being rebuilt. A file that changes for every run is best put last on the class path."},
    {"generated at run time", "They cannot be cached. Generate them when the program is built, if its framework can."},
    {"tell apart",
     "A loader is known by its class and the first class that it defines: make both the same in each run."},
    {"supertypes", "Look for two versions of a library: `carafe classes NAME` shows where each class came from."},
};

static json_t *advice_for(const char *reason) {
    for (size_t i = 0; i < COUNT_OF(remedies); i++)
        if (strstr(reason, remedies[i].words)) return json_string(remedies[i].advice);
    return json_null();
}

static json_t *describe_use(Wire__LayerUse use) {
    switch (use) {
    case WIRE__LAYER_USE__USED: return json_string("used");
    case WIRE__LAYER_USE__ABSENT: return json_string("not built yet");
    case WIRE__LAYER_USE__CHANGED: return json_string("not used: its file had changed since it was checked");
    case WIRE__LAYER_USE__STALE: return json_string("not used: it was built for something else");
    case WIRE__LAYER_USE__UNUSABLE: return json_string("not used: the job could not map it");
    default: return json_string("not tried");
    }
}

static json_t *misses_of(const Wire__Report *report) {
    json_t *misses = json_array();
    for (size_t i = 0; i < report->n_misses; i++)
        json_array_append_new(misses, json_pack("{so so}", "name", output_string(report->misses[i]->class_name),
                                                "reason", output_string(report->misses[i]->reason)));
    return misses;
}

static json_t *causes_of(const Wire__Report *report, const json_t *misses) {
    json_t *causes = json_array();
    json_auto_t *by_reason = json_object();
    EACH_ROW (miss, misses) {
        const char *reason = member_text(miss, "reason");
        if (!json_object_get(by_reason, reason)) {
            json_object_set_new(by_reason, reason,
                                json_pack("{ss so s[]}", "reason", reason, "advice", advice_for(reason), "classes"));
            json_array_append(causes, json_object_get(by_reason, reason));
        }
        json_t *cause = json_object_get(by_reason, reason);
        json_array_append(json_object_get(cause, "classes"), json_object_get(miss, "name"));
        json_object_set_new(cause, "count",
                            json_integer(member_integer(cause, "count") + 1 + report->misses[miss_index]->unnamed));
    }
    rows_sort(causes, "count");
    return causes;
}

// The kernel does not say what a process's faults took, so this times a few of its own.
static double nanos_per_page_fault(void) {
    enum { PAGES = 128 };
    volatile uint8_t *memory = machine_reserve((size_t)PAGES * PAGE_BYTES);
    int64_t start = thread_cpu_nanos();
    for (size_t page = 0; page < PAGES; page++) memory[page * PAGE_BYTES] = 1;
    return (double)(thread_cpu_nanos() - start) / PAGES;
}

static void add_time(json_t *run, const Wire__Report *report) {
    uint64_t total = 0;
    for (size_t i = 0; i < report->n_phases; i++) total += report->phases[i]->nanoseconds;
    json_t *phases = json_array();
    for (size_t i = 0; i < report->n_phases; i++) {
        const Wire__Phase *phase = report->phases[i];
        json_array_append_new(phases, json_pack("{so sI sf}", "name", output_string(phase->name), "nanoseconds",
                                                (json_int_t)phase->nanoseconds, "share",
                                                (double)phase->nanoseconds / (double)MAX(total, 1)));
    }
    json_object_update_new(run, json_pack("{sI so sI sI sI sI sI}", "nanoseconds", (json_int_t)total, "phases", phases,
                                          "page_faults", (json_int_t)report->page_faults, "disk_faults",
                                          (json_int_t)report->disk_faults, "user_nanoseconds",
                                          (json_int_t)report->user_nanoseconds, "kernel_nanoseconds",
                                          (json_int_t)report->kernel_nanoseconds, "compiler_nanoseconds",
                                          (json_int_t)report->compiler_nanoseconds));
    json_object_set_new(run, "page_fault_nanoseconds",
                        json_integer((json_int_t)((double)report->page_faults * nanos_per_page_fault())));
}

static json_t *describe_run(const Wire__Report *report, json_int_t ended) {
    json_t *run = json_object();
    json_object_set_new(run, "app", report->app ? output_string(report->app->title) : json_null());
    json_object_set_new(run, "ended", json_integer(ended));
    json_object_set_new(run, "classes_loaded", json_integer(report->classes_loaded));
    json_object_set_new(run, "classes_cached", json_integer(report->classes_cached));
    json_object_set_new(run, "hit_rate",
                        report->classes_loaded ? json_real(1.0 * report->classes_cached / report->classes_loaded)
                                               : json_null());
    json_object_set_new(run, "methods_interpreted", json_integer(report->methods_interpreted));
    json_object_set_new(run, "jdk_layer", describe_use(report->jdk_layer));
    json_object_set_new(run, "app_layer", report->app ? describe_use(report->app_layer) : json_null());
    json_object_set_new(run, "layer_problem",
                        *report->layer_problem ? output_string(report->layer_problem) : json_null());
    add_time(run, report);
    json_object_set_new(run, "misses", misses_of(report));
    json_object_set_new(run, "causes", causes_of(report, json_object_get(run, "misses")));
    return run;
}

// The last run of the application `key`, or of any if that is NULL. NULL if there was none.
static json_t *last_run(const char *key) {
    SQL_QUERY(row,
              "SELECT report, ended_at / 1000000 FROM last_runs WHERE key = coalesce(?, key)"
              " ORDER BY ended_at DESC LIMIT 1",
              SQL_TEXT(key));
    AUTO_MESSAGE Wire__Report *report = database_step(row) ? database_message(row, 0, &wire__report__descriptor) : NULL;
    return report ? describe_run(report, sqlite3_column_int64(row, 1)) : NULL;
}

static void print_cause(const json_t *cause, bool with_all) {
    const json_t *classes = json_object_get(cause, "classes");
    size_t count = (size_t)member_integer(cause, "count"), named = json_array_size(classes);
    size_t shown = with_all || named <= USUAL_EXAMPLES + 1 ? named : USUAL_EXAMPLES;
    putchar('\n');
    output_text(STYLE_HEADING, "%zu %s missed: %s", count, count == 1 ? "class" : "classes",
                member_text(cause, "reason"));
    putchar('\n');
    output_paragraph(2, member_text(cause, "advice") ?: "");
    for (size_t i = 0; i < shown; i++) {
        output_text(STYLE_FAINT, "    %s", json_string_value(json_array_get(classes, i)));
        putchar('\n');
    }
    if (shown < count) printf("    and %zu more%s\n", count - shown, shown < named ? "; see --all" : "");
}

static void print_run(const json_t *run, bool with_all) {
    static const Column lines[] = {
        {"Application", "app", FORMAT_TEXT},
        {"Ended", "ended", FORMAT_AGE},
        {"JDK layer", "jdk_layer", FORMAT_TEXT},
        {"Application layer", "app_layer", FORMAT_TEXT},
        {"Problem", "layer_problem", FORMAT_TEXT},
        {"Classes loaded", "classes_loaded", FORMAT_COUNT},
        {"From the cache", "classes_cached", FORMAT_COUNT},
        {"Hit rate", "hit_rate", FORMAT_SHARE},
        {"Methods interpreted", "methods_interpreted", FORMAT_COUNT},
        {"Run time", "nanoseconds", FORMAT_NANOSECONDS},
        {0},
    };
    static const Column phases[] = {{"MAIN THREAD", "name", FORMAT_TEXT},
                                    {"TIME", "nanoseconds", FORMAT_NANOSECONDS},
                                    {"SHARE", "share", FORMAT_SHARE},
                                    {"", "share", FORMAT_BAR},
                                    {0}};
    static const Column process[] = {
        {"Page faults", "page_faults", FORMAT_COUNT},
        {"  that read a disk", "disk_faults", FORMAT_COUNT},
        {"  time, estimated", "page_fault_nanoseconds", FORMAT_NANOSECONDS},
        {"CPU in the kernel", "kernel_nanoseconds", FORMAT_NANOSECONDS},
        {"CPU outside it", "user_nanoseconds", FORMAT_NANOSECONDS},
        {"Compiler's thread", "compiler_nanoseconds", FORMAT_NANOSECONDS},
        {0},
    };
    output_record(run, lines);
    output_section(json_object_get(run, "phases"), phases);
    putchar('\n');
    output_record(run, process);
    json_int_t unexplained = member_integer(run, "classes_loaded") - member_integer(run, "classes_cached");
    EACH_ROW (cause, json_object_get(run, "causes")) {
        print_cause(cause, with_all);
        unexplained -= member_integer(cause, "count");
    }
    if (unexplained > 0) printf("\n%lld more missed, and had been unloaded by the end.\n", unexplained);
}

int command_why(Invocation invocation) {
    query_open();
    AUTO_FREE char *app = query_app_key(invocation.operand);
    json_auto_t *run = last_run(app);
    if (!run) tool_fail(EXIT_FAILURE, "no run has been recorded yet");
    if (invocation.json)
        output_json(run);
    else
        print_run(run, invocation.all);
    return EXIT_SUCCESS;
}
