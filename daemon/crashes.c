#include "daemon/crashes.h"

#include "daemon/builds.h"
#include "daemon/hints.h"
#include "daemon/log.h"

enum { CRASH_LIMIT = 3 };

static void acquit(const char *key) {
    SQL_RUN("UPDATE layers SET crashes = 0 WHERE key = ? AND crashes", SQL_TEXT(key));
}

static void blame(const char *key) {
    if (SQL_RUN("UPDATE layers SET crashes = crashes + 1 WHERE key = ? RETURNING crashes", SQL_TEXT(key)) < CRASH_LIMIT)
        return;
    builds_reject(key, "jobs keep crashing under it");
    hints_forget(key);  // The same hints would give the same code.
}

void crashes_note(const Wire__Report *report) {
    const char *jdk = report->jdk->key, *program = report->app ? report->app->key : jdk;
    bool used_jdk = report->jdk_layer == WIRE__LAYER_USE__USED;
    bool used_own = used_jdk && report->app_layer == WIRE__LAYER_USE__USED;
    if (!report->crashed) {
        if (used_jdk) acquit(jdk);
        if (used_own) acquit(program);
        return;
    }
    SCRATCH_ARENA(arena);
    log_line("a job of %s crashed", catalog_title(&arena, program));
    // A program that crashes without any layer must not cost all others theirs, again and again.
    if (!used_jdk) SQL_RUN("UPDATE layers SET crashes_anyway = TRUE WHERE key = ?", SQL_TEXT(program));
    if (!SQL_RUN("SELECT crashes_anyway FROM layers WHERE key = ?", SQL_TEXT(program))) blame(used_own ? program : jdk);
}
