// The connection to the catalog (see schema.h), which the daemon writes and the tool reads.
//
// Errors are sticky: a statement that fails yields no rows, and database_error tells of it later, at a point where
// the daemon can start afresh and the tool can give up.
#pragma once

#include "base/common.h"

#include <protobuf-c/protobuf-c.h>
#include <sqlite3.h>

// A writable database is created if need be. Writes gather in one transaction until database_commit.
MUST_CHECK bool database_open(const char *path, bool writable);
void database_close(void);
void database_commit(void);
bool database_has_uncommitted(void);

// The first error since the database was opened, or NULL.
const char *database_error(void);

// Records an error if the file was removed or replaced, or, if `thorough`, is damaged anywhere.
void database_inspect(bool thorough);

// Runs statements that take no arguments.
void database_script(const char *sql);

// The value of a parameter, which is copied. A NULL text is SQL's NULL.
typedef struct SqlArgument {
    int type;
    int64_t number;  // Or a blob's length.
    const void *data;
} SqlArgument;
#define SQL_INTEGER(value) ((SqlArgument){SQLITE_INTEGER, (int64_t)(value), NULL})
#define SQL_TEXT(text) ((SqlArgument){SQLITE_TEXT, 0, text})
#define SQL_BLOB(data, length) ((SqlArgument){SQLITE_BLOB, (int64_t)(length), data})
#define SQL_ARGUMENTS(...) ((const SqlArgument[]){__VA_ARGS__ __VA_OPT__(, ){0}})

sqlite3_stmt *database_prepare(const char *sql, const SqlArgument *arguments);
void database_finalize(sqlite3_stmt **rows);

// Declares `rows`, a statement that lasts until the end of the enclosing block.
#define SQL_QUERY(rows, sql, ...)                                                                                      \
    sqlite3_stmt *rows __attribute__((cleanup(database_finalize))) = database_prepare(sql, SQL_ARGUMENTS(__VA_ARGS__))

// Moves to the next row, if there is one.
bool database_step(sqlite3_stmt *rows);

// Runs a statement, which is a string literal, and returns the first column of its first row, or 0.
int64_t database_run(const char *sql, const SqlArgument *arguments);
#define SQL_RUN(sql, ...) database_run(sql, SQL_ARGUMENTS(__VA_ARGS__))

// A column of the current row; "" for NULL. Good until the next step.
const char *database_text(sqlite3_stmt *rows, int column);

// A column that holds a packed message of `type`, or NULL. The caller frees it.
void *database_message(sqlite3_stmt *rows, int column, const ProtobufCMessageDescriptor *type);
