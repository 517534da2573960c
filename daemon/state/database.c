#include "daemon/state/database.h"

#include "base/vector.h"

#include <stdio.h>

// A reader holds its lock only while it copies out its rows, and so does the writer while it commits.
enum { BUSY_MILLIS = 2000 };

typedef struct KeptStatement {
    const char *sql;
    sqlite3_stmt *statement;
} KeptStatement;

static sqlite3 *database;
static VECTOR(KeptStatement) kept;
static Arena kept_arena;
static char first_error[200];

static void record_error(const char *message) {
    if (!*first_error) snprintf(first_error, sizeof first_error, "%s", message);
}

static bool succeeded(int code) {
    if (code != SQLITE_OK) record_error(sqlite3_errmsg(database));
    return code == SQLITE_OK;
}

const char *database_error(void) { return *first_error ? first_error : NULL; }

void database_script(const char *sql) { succeeded(sqlite3_exec(database, sql, NULL, NULL, NULL)); }

bool database_open(const char *path, bool writable) {
    *first_error = '\0';
    // Even a reader may have to roll back what a killed daemon left half written.
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (writable ? SQLITE_OPEN_CREATE : 0);
    if (!succeeded(sqlite3_open_v2(path, &database, flags, NULL))) return false;
    sqlite3_busy_timeout(database, BUSY_MILLIS);
    // Nothing is synced, because a catalog that a power cut damaged is just made anew. No WAL, because its index is
    // mapped, and a mapped file that someone truncates ends the process.
    database_script(writable ? "PRAGMA synchronous = OFF; PRAGMA journal_mode = TRUNCATE; PRAGMA foreign_keys = ON;"
                               "PRAGMA temp_store = MEMORY; PRAGMA cache_spill = OFF"
                             : "PRAGMA query_only = ON; PRAGMA temp_store = MEMORY");
    return !database_error();
}

void database_close(void) {
    VECTOR_EACH (entry, &kept) sqlite3_finalize(entry->statement);
    kept.count = 0;
    sqlite3_close(database);
    database = NULL;
}

bool database_has_uncommitted(void) { return database && !sqlite3_get_autocommit(database); }

void database_commit(void) {
    if (!database_has_uncommitted()) return;
    int code = sqlite3_exec(database, "COMMIT", NULL, NULL, NULL);
    if (code != SQLITE_BUSY) succeeded(code);  // Behind a stalled reader, the transaction stays for the next try.
}

void database_inspect(bool thorough) {
    int moved = 0;
    sqlite3_file_control(database, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    if (moved) record_error("the file was removed");
    if (!thorough) return;
    sqlite3_db_release_memory(database);  // So that the file is checked, not the pages in memory.
    if (!SQL_RUN("SELECT quick_check = 'ok' FROM pragma_quick_check(1)")) record_error("the file is damaged");
}

static int bind_argument(sqlite3_stmt *statement, int index, const SqlArgument *argument) {
    switch (argument->type) {
    case SQLITE_INTEGER: return sqlite3_bind_int64(statement, index, argument->number);
    case SQLITE_TEXT: return sqlite3_bind_text(statement, index, argument->data, -1, SQLITE_TRANSIENT);
    default: return sqlite3_bind_blob64(statement, index, argument->data, (uint64_t)argument->number, SQLITE_TRANSIENT);
    }
}

static sqlite3_stmt *compile(const char *sql) {
    sqlite3_stmt *statement = NULL;
    if (!database_error()) succeeded(sqlite3_prepare_v2(database, sql, -1, &statement, NULL));
    return statement;
}

static sqlite3_stmt *ready(sqlite3_stmt *statement, const SqlArgument *arguments) {
    if (!statement || database_error()) return statement;
    if (!sqlite3_stmt_readonly(statement) && !database_has_uncommitted()) database_script("BEGIN");
    for (int i = 0; arguments[i].type; i++) succeeded(bind_argument(statement, i + 1, &arguments[i]));
    return statement;
}

sqlite3_stmt *database_prepare(const char *sql, const SqlArgument *arguments) { return ready(compile(sql), arguments); }

void database_finalize(sqlite3_stmt **rows) { sqlite3_finalize(*rows); }

bool database_step(sqlite3_stmt *rows) {
    if (!rows || database_error()) return false;
    int code = sqlite3_step(rows);
    if (code != SQLITE_ROW && code != SQLITE_DONE) succeeded(code);
    return code == SQLITE_ROW;
}

// Compiling a statement costs more than running it.
static sqlite3_stmt *kept_statement(const char *sql) {
    VECTOR_EACH (entry, &kept) {
        if (entry->sql == sql) return entry->statement;
    }
    sqlite3_stmt *statement = compile(sql);
    if (statement) VECTOR_PUSH(&kept_arena, &kept, (KeptStatement){sql, statement});
    return statement;
}

int64_t database_run(const char *sql, const SqlArgument *arguments) {
    sqlite3_stmt *rows = ready(kept_statement(sql), arguments);
    int64_t value = database_step(rows) ? sqlite3_column_int64(rows, 0) : 0;
    sqlite3_reset(rows);
    return value;
}

const char *database_text(sqlite3_stmt *rows, int column) {
    const char *text = (const char *)sqlite3_column_text(rows, column);
    return text ? text : "";
}

void *database_message(sqlite3_stmt *rows, int column, const ProtobufCMessageDescriptor *type) {
    const uint8_t *packed = sqlite3_column_blob(rows, column);
    return packed ? protobuf_c_message_unpack(type, NULL, (size_t)sqlite3_column_bytes(rows, column), packed) : NULL;
}
