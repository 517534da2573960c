#include "daemon/catalog.h"

#include "daemon/hints.h"
#include "daemon/log.h"
#include "daemon/state/schema.h"
#include "wire/message.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool is_published(const char *key) {
    return SQL_RUN("SELECT checksum IS NOT NULL FROM layers WHERE key = ?", SQL_TEXT(key));
}

static bool is_accounted_for(const char *name, const char *key) {
    const char *suffix = name + KEY_LENGTH;
    bool is_layer =
        strcmp(suffix, LAYER_SUFFIX) == 0 || strcmp(suffix, STAMP_SUFFIX) == 0 || strcmp(suffix, IMAGE_SUFFIX) == 0;
    return is_layer ? is_published(key) : hints_own_file(key, name);
}

static bool try_open(void) {
    if (!database_open(CATALOG_FILE, true)) return false;
    database_script(CATALOG_SCHEMA);
    database_inspect(true);
    // A new daemon may have been given a new limit, or a mended host.
    SQL_RUN("UPDATE layers SET failures = 0, rejections = 0 WHERE failures OR rejections");
    store_sweep(is_accounted_for);
    database_commit();
    return !database_error();
}

void catalog_open(void) {
    if (!try_open()) catalog_start_afresh();
}

void catalog_start_afresh(void) {
    log_line("emptying the cache, because its catalog failed: %s", database_error());
    store_sweep(is_accounted_for);  // Nothing is, after an error. That makes room on a full disk.
    database_close();
    remove(CATALOG_FILE "-journal");
    remove(CATALOG_FILE);
    if (!try_open()) log_and_exit("cannot create the catalog: %s", database_error());
}

int64_t catalog_now(void) {
    static int64_t last;
    int64_t now = wall_clock_nanos() / 1000;
    last = MAX(last + 1, now);
    return last;
}

Keys catalog_keys(Arena *arena, const char *sql, const SqlArgument *arguments) {
    Keys keys = {0};
    sqlite3_stmt *rows = database_prepare(sql, arguments);
    while (database_step(rows)) {
        Key key;
        snprintf(key.text, sizeof key.text, "%s", database_text(rows, 0));
        VECTOR_PUSH(arena, &keys, key);
    }
    database_finalize(&rows);
    return keys;
}

const char *catalog_title(Arena *arena, const char *key) {
    SQL_QUERY(row, "SELECT title FROM layers WHERE key = ?", SQL_TEXT(key));
    return arena_format(arena, "%s", database_step(row) ? database_text(row, 0) : key);
}

static void touch(const char *key, Wire__Jdk *jdk, Wire__App *app) {
    SqlArgument now = SQL_INTEGER(catalog_now());
    if (SQL_RUN("UPDATE layers SET used_at = ? WHERE key = ? RETURNING 1", now, SQL_TEXT(key))) return;
    AUTO_FREE char *title = app ? text_format("%s", app->title) : text_format("JDK %s", jdk->home);
    SQL_RUN("INSERT INTO layers (key, jdk_key, jdk_home, title, used_at) VALUES (?, ?, ?, ?, ?)", SQL_TEXT(key),
            SQL_TEXT(app ? jdk->key : NULL), SQL_TEXT(app ? NULL : jdk->home), SQL_TEXT(title), now);
    Wire__BuildRequest request = WIRE__BUILD_REQUEST__INIT;
    request.jdk = jdk;
    request.app = app;
    size_t length = 0;
    AUTO_FREE uint8_t *packed = message_pack(&request.base, &length);
    if (packed) SQL_RUN("INSERT INTO subjects VALUES (?, ?)", SQL_TEXT(key), SQL_BLOB(packed, length));
}

void catalog_touch(Wire__Jdk *jdk, Wire__App *app) {
    if (app) touch(app->key, jdk, app);
    touch(jdk->key, jdk, NULL);  // Last, so that it is evicted after all that stands on it.
}

void catalog_record_run(const char *key, const Wire__Report *report) {
    SQL_RUN("UPDATE layers SET runs = runs + 1, classes_loaded = classes_loaded + ?,"
            "  classes_cached = classes_cached + ? WHERE key = ?",
            SQL_INTEGER(report->classes_loaded), SQL_INTEGER(report->classes_cached), SQL_TEXT(key));
    size_t length = 0;
    AUTO_FREE uint8_t *packed = message_pack(&report->base, &length);
    if (packed)
        SQL_RUN("REPLACE INTO last_runs VALUES (?, ?, ?)", SQL_TEXT(key), SQL_INTEGER(catalog_now()),
                SQL_BLOB(packed, length));
}

static Keys layers_built_on(Arena *arena, const char *key) {
    return catalog_keys(arena, "SELECT key FROM layers WHERE jdk_key = ?", SQL_ARGUMENTS(SQL_TEXT(key)));
}

static void unrecord_layer(const char *key) {
    SQL_RUN("UPDATE layers SET checksum = NULL, bytes = 0, code_bytes = 0, classes = 0, crashes = 0 WHERE key = ?",
            SQL_TEXT(key));
    SQL_RUN("DELETE FROM listings WHERE key = ?", SQL_TEXT(key));
    hints_unsettle(key);
}

static void drop_one(const char *key, const char *reason) {
    SCRATCH_ARENA(arena);
    if (is_published(key)) log_line("dropped the layer of %s: %s", catalog_title(&arena, key), reason);
    store_remove_layer(key);
    unrecord_layer(key);
}

static void drop_those_built_on(const char *key) {
    SCRATCH_ARENA(arena);
    Keys apps = layers_built_on(&arena, key);
    VECTOR_EACH (app, &apps) drop_one(app->text, "the JDK layer under it is gone");
}

void catalog_drop(const char *key, const char *reason) {
    drop_those_built_on(key);
    drop_one(key, reason);
}

static void forget_one(const char *key, const char *reason) {
    drop_one(key, reason);
    hints_forget(key);
    SQL_RUN("DELETE FROM layers WHERE key = ?", SQL_TEXT(key));
}

void catalog_forget(const char *key, const char *reason) {
    SCRATCH_ARENA(arena);
    Keys apps = layers_built_on(&arena, key);
    VECTOR_EACH (app, &apps) forget_one(app->text, reason);
    forget_one(key, reason);
}

bool catalog_publish(const char *key, const char *draft, const Wire__BuildResult *result, const JdkImage *image) {
    drop_those_built_on(key);
    unrecord_layer(key);
    Key checksum;
    uint64_t bytes = 0;
    if (!store_publish(draft, key, &checksum, &bytes) || (image && !store_stamp_image(key, image))) {
        int error = errno;
        store_remove_layer(key);
        errno = error;
        return false;
    }
    SQL_RUN("UPDATE layers SET checksum = ?, bytes = ?, code_bytes = ?, classes = ? WHERE key = ?",
            SQL_TEXT(checksum.text), SQL_INTEGER(bytes), SQL_INTEGER(result->code_bytes),
            SQL_INTEGER(result->class_count), SQL_TEXT(key));
    if (image)
        SQL_RUN("UPDATE layers SET image_checksum = ? WHERE key = ?", SQL_TEXT(image->checksum.text), SQL_TEXT(key));
    SQL_RUN("INSERT INTO listings VALUES (?, ?, ?)", SQL_TEXT(key), SQL_BLOB(result->classes.data, result->classes.len),
            SQL_BLOB(result->strings.data, result->strings.len));
    return true;
}

static bool image_is_unchanged(const char *key, const char *home, const char *checksum, bool thorough) {
    if (!thorough && store_image_is_stamped(key, home)) return true;
    JdkImage image = store_read_image(home);
    return strcmp(image.checksum.text, checksum) == 0 && store_stamp_image(key, &image);
}

// Why the published layer `key` is of no use, or NULL.
static const char *find_defect(const char *key, bool thorough) {
    SQL_QUERY(row, "SELECT checksum, jdk_home, image_checksum FROM layers WHERE key = ?", SQL_TEXT(key));
    if (!database_step(row)) return "the catalog has failed";
    const char *home = database_text(row, 1);
    if (*home && !image_is_unchanged(key, home, database_text(row, 2), thorough)) return "the JDK has changed";
    bool is_intact = (!thorough && store_is_stamped(key)) || store_recheck(key, database_text(row, 0));
    return is_intact ? NULL : "its file is missing or damaged";
}

bool catalog_check(const char *key, bool thorough) {
    if (!is_published(key)) return false;
    const char *defect = find_defect(key, thorough);
    if (defect) catalog_drop(key, defect);
    return !defect;
}
