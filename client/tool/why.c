#include "client/tool/output.h"
#include "client/tool/query.h"
#include "client/tool/tool.h"
#include "wire/message.h"

#include <stdio.h>
#include <stdlib.h>

enum { BAR_WIDTH = 40 };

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

static json_t *phases_of(const Wire__Report *report) {
    json_t *phases = json_array();
    for (size_t i = 0; i < report->n_phases; i++)
        json_array_append_new(phases, json_pack("{so sI}", "name", output_string(report->phases[i]->name),
                                                "nanoseconds", (json_int_t)report->phases[i]->nanoseconds));
    return phases;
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
    json_object_set_new(run, "phases", phases_of(report));
    json_object_set_new(run, "misses", misses_of(report));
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

static double duration_of(const json_t *phases, size_t index) {
    return MAX(0, json_number_value(json_object_get(json_array_get(phases, index), "nanoseconds")));
}

static void add_bars(json_t *phases) {
    static const char full_bar[BAR_WIDTH + 1] = "########################################";
    double longest = 1;
    for (size_t i = 0; i < json_array_size(phases); i++) longest = MAX(longest, duration_of(phases, i));
    for (size_t i = 0; i < json_array_size(phases); i++) {
        size_t length = 1 + (size_t)((BAR_WIDTH - 1) * (duration_of(phases, i) / longest));
        json_object_set_new(json_array_get(phases, i), "bar", json_stringn(full_bar, length));
    }
}

static void print_run(const json_t *run) {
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
        {0},
    };
    static const Column phases[] = {{"PHASE", "name", FORMAT_TEXT},
                                    {"TIME", "nanoseconds", FORMAT_NANOSECONDS},
                                    {"SHARE", "bar", FORMAT_TEXT},
                                    {0}};
    static const Column misses[] = {{"MISSED", "name", FORMAT_TEXT}, {"REASON", "reason", FORMAT_TEXT}, {0}};
    output_record(run, lines);
    add_bars(json_object_get(run, "phases"));
    output_section(json_object_get(run, "phases"), phases);
    output_section(json_object_get(run, "misses"), misses);
    json_int_t unlisted = json_integer_value(json_object_get(run, "classes_loaded")) -
                          json_integer_value(json_object_get(run, "classes_cached")) -
                          (json_int_t)json_array_size(json_object_get(run, "misses"));
    if (unlisted > 0) printf("\n%lld classes that missed are not listed.\n", unlisted);
}

int command_why(Invocation invocation) {
    query_open();
    json_auto_t *apps = invocation.operand ? query_apps_named(invocation.operand) : NULL;
    json_auto_t *run = last_run(json_string_value(json_object_get(json_array_get(apps, 0), "key")));
    if (!run) tool_fail(EXIT_FAILURE, "no run has been recorded yet");
    if (invocation.json)
        output_json(run);
    else
        print_run(run);
    return EXIT_SUCCESS;
}
