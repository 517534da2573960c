#include "client/tool/query.h"

#include "client/tool/daemon_link.h"
#include "client/tool/output.h"
#include "client/tool/tool.h"
#include "daemon/state/folder.h"
#include "daemon/state/schema.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void open_empty_catalog(void) {
    database_close();
    CHECK(database_open(":memory:", true));
    database_script(CATALOG_SCHEMA);
}

const char *query_try_open(void) {
    static char *problem;
    AUTO_FREE char *path = cache_folder() ? text_format("%s/" CATALOG_FILE, cache_folder()) : NULL;
    if (path && access(path, F_OK) == 0) {
        if (database_open(path, false)) SQL_RUN("SELECT count(*) FROM layers");
        if (!database_error()) return NULL;
        problem = text_format("the catalog cannot be read (%s); the next job starts a new one", database_error());
    }
    open_empty_catalog();
    return problem;
}

void query_open(void) {
    Wire__Envelope *synced = daemon_sync();
    message_free_pointee(&synced);
    const char *problem = query_try_open();
    if (problem) tool_fail(EXIT_FAILURE, "%s", problem);
}

void query_check(void) {
    if (database_error())
        tool_fail(EXIT_FAILURE, "the catalog cannot be read (%s); `carafe verify` mends it", database_error());
}

static json_t *column_value(sqlite3_stmt *row, int column) {
    switch (sqlite3_column_type(row, column)) {
    case SQLITE_INTEGER: return json_integer(sqlite3_column_int64(row, column));
    case SQLITE_FLOAT: return json_real(sqlite3_column_double(row, column));
    case SQLITE_TEXT: return output_string(database_text(row, column));
    default: return json_null();
    }
}

json_t *query_rows(const char *sql, const SqlArgument *arguments) {
    sqlite3_stmt *rows __attribute__((cleanup(database_finalize))) = database_prepare(sql, arguments);
    json_t *all = json_array();
    while (database_step(rows)) {
        json_t *object = json_object();
        for (int column = 0; column < sqlite3_column_count(rows); column++)
            json_object_set_new_nocheck(object, sqlite3_column_name(rows, column), column_value(rows, column));
        json_array_append_new(all, object);
    }
    if (database_error()) json_decrefp(&all);
    query_check();
    return all;
}

json_t *query_apps_named(const char *app) {
    // A jar's title is its path, and a module's may go on with "/" and its main class.
    json_t *found = QUERY_ROWS("SELECT key, title AS name FROM layers WHERE jdk_key IS NOT NULL AND (title = ?1"
                               "  OR substr(title, -length(?1) - 1) = '/' || ?1 OR instr(title, ?1 || '/') = 1"
                               "  OR (length(?1) >= 6 AND instr(key, ?1) = 1)) AND ?1 != '' ORDER BY used_at DESC",
                               SQL_TEXT(app));
    if (json_array_size(found)) return found;
    json_decref(found);
    tool_fail(EXIT_FAILURE, "no application `%s` is in the cache; see `carafe apps`", app);
}

char *query_app_key(const char *app) {
    json_auto_t *apps = app ? query_apps_named(app) : NULL;
    return apps ? text_format("%s", member_text(json_array_get(apps, 0), "key")) : NULL;
}
