#include "daemon/intake.h"

#include "daemon/builds.h"
#include "daemon/crashes.h"
#include "daemon/hints.h"
#include "daemon/log.h"
#include "wire/notify.h"

#include <string.h>

#define DESCRIPTION_LIMIT (4 * MIB)  // For a report without its hints, which is stored as it is.

static bool jdk_makes_sense(const Wire__Jdk *jdk) {
    return jdk && key_is_valid(jdk->key) && jdk->home[0] == '/' && strlen(jdk->home) < PATH_MAX;
}

// A key names a JDK or one JDK's application, for good: so the layers that stand on each other form no chain or ring.
static bool key_fits(const char *key, const char *jdk_key) {
    return !SQL_RUN("SELECT 1 FROM layers WHERE key = ? AND jdk_key IS NOT ?", SQL_TEXT(key), SQL_TEXT(jdk_key));
}

static bool app_makes_sense(const Wire__App *app, const Wire__Jdk *jdk) {
    return key_is_valid(app->key) && strcmp(app->key, jdk->key) != 0 && strlen(app->title) < PATH_MAX &&
           key_fits(app->key, jdk->key);
}

// Notes that a job uses these layers, unless they make no sense.
static bool admit(Wire__Jdk *jdk, Wire__App *app) {
    if (!jdk_makes_sense(jdk) || !key_fits(jdk->key, NULL) || (app && !app_makes_sense(app, jdk))) {
        log_line("ignored a message that names no proper JDK or application");
        return false;
    }
    catalog_touch(jdk, app);
    return true;
}

void intake_hello(const Wire__Hello *hello) {
    if (admit(hello->jdk, NULL) && hello->needs_jdk_layer) builds_ensure_jdk(hello->jdk->key);
}

static void note_use(const char *key, Wire__LayerUse use, const char *problem) {
    if (use == WIRE__LAYER_USE__USED)
        SQL_RUN("UPDATE layers SET rejections = 0, error = iif(failures, error, NULL) WHERE key = ? AND rejections",
                SQL_TEXT(key));
    else if (use == WIRE__LAYER_USE__STALE)
        builds_reject(key, problem);
    else if (use == WIRE__LAYER_USE__ABSENT || use == WIRE__LAYER_USE__CHANGED)
        catalog_check(key, false);
}

// Once a jar has changed, the same hints may build something else, and a build that failed may succeed.
static void note_class_path(const Wire__App *app) {
    SCRATCH_ARENA(arena);
    char(*stamps)[STAMP_SIZE] = arena_allocate(&arena, (app->n_class_path + 1) * STAMP_SIZE);
    for (size_t i = 0; i < app->n_class_path; i++) {
        struct stat file;
        if (stat(app->class_path[i], &file) == 0 && S_ISREG(file.st_mode)) stamp_format(stamps[i], &file);
    }
    Key inputs = key_of(stamps, app->n_class_path * STAMP_SIZE);
    if (SQL_RUN("UPDATE layers SET inputs = ?1, failures = 0 WHERE key = ?2 AND inputs IS NOT ?1 RETURNING 1",
                SQL_TEXT(inputs.text), SQL_TEXT(app->key)))
        hints_unsettle(app->key);
}

static void take_hints(const Wire__App *app, Bytes hints) {
    note_class_path(app);
    if (builds_are_allowed(app->key)) {
        hints_add(app->key, hints);
        if (hints_are_pending(app->key)) builds_queue(app->key);
    }
}

// Some class paths are made for one run, as by a test runner that names a temporary jar.
static bool may_be_one_off(const Wire__Report *report) {
    return report->lender_sufficed &&
           SQL_RUN("SELECT 1 FROM layers WHERE key = ? AND runs = 1", SQL_TEXT(report->app->key));
}

void intake_report(const Wire__Report *report) {
    Wire__Report description = *report;
    description.hints.len = 0;
    description.n_misses = MIN(description.n_misses, REPORT_MISS_LIMIT);
    if (wire__report__get_packed_size(&description) > DESCRIPTION_LIMIT) {
        log_line("ignored a report of over %zu MiB", DESCRIPTION_LIMIT / MIB);
        return;
    }
    Wire__App *app = report->app;
    if (!admit(report->jdk, app)) return;
    const char *jdk_key = report->jdk->key;
    crashes_note(report);
    if (report->crashed) return;
    catalog_record_run(app ? app->key : jdk_key, &description);

    note_use(jdk_key, report->jdk_layer, report->layer_problem);
    if (app) note_use(app->key, report->app_layer, report->layer_problem);
    bool has_news = app && report->hints.len && !may_be_one_off(report);
    if (report->needs_jdk_layer || has_news) builds_ensure_jdk(jdk_key);
    // Hints that no build could take would only pile up.
    if (has_news && (catalog_check(jdk_key, false) || builds_are_allowed(jdk_key)))
        take_hints(app, (Bytes){report->hints.data, report->hints.len});
}
