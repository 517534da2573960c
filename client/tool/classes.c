// There may be 100,000, so SQLite sorts them, and they are printed as they come.
#include "client/tool/query.h"
#include "client/tool/rows.h"

#include <stdlib.h>

enum { BATCH_ROWS = 2000 };

static const Column columns[] = {
    {"NAME", "name", FORMAT_TEXT},
    {"LOADER", "loader", FORMAT_TEXT},
    {"VERIFIED", "verified", FORMAT_YES_NO},
    {"METHODS", "methods", FORMAT_COUNT},
    {"COMPILED", "compiled_methods", FORMAT_COUNT},
    {"LAYER", "layer", FORMAT_TEXT},
    {"SOURCE", "source", FORMAT_TEXT},
    {0},
};

static char *query_text(const Invocation *invocation) {
    const Column *order = column_named(invocation->sort ?: "name", columns);
    // The plus keeps SQLite off the index of names where it would have to look at every row anyway.
    return text_format("SELECT name, loader, source, verified, methods, compiled_methods, " SQL_LAYER_NAME " AS layer"
                       " FROM classes CROSS JOIN layers USING (key) WHERE %sname GLOB ?1 AND key = coalesce(?2, key)"
                       "  AND (?3 IS NULL OR name GLOB ?3 OR source GLOB ?3 OR loader GLOB ?3 OR layer GLOB ?3)"
                       " ORDER BY %s %s, name, jdk_key IS NOT NULL, title LIMIT ?4",
                       order == columns && !invocation->filter ? "" : "+", order->member,
                       order->format == FORMAT_TEXT ? "" : "DESC");
}

static void print_json_rows(const json_t *rows, bool is_first) {
    EACH_ROW (row, rows) {
        AUTO_FREE char *text = json_dumps(row, 0);
        printf("%s\n  %s", is_first && row_index == 0 ? "[" : ",", text);
    }
}

int command_classes(Invocation invocation) {
    query_open();
    AUTO_FREE char *app = query_app_key(invocation.app);
    AUTO_FREE char *sql = query_text(&invocation);
    SQL_QUERY(classes, sql, SQL_TEXT(invocation.operand ?: "*"), SQL_TEXT(app), SQL_TEXT(invocation.filter),
              SQL_INTEGER(invocation.limit > 0 ? invocation.limit : -1));
    int widths[COLUMN_LIMIT] = {0};
    for (size_t printed = 0, count = BATCH_ROWS; count == BATCH_ROWS; printed += count) {
        json_auto_t *rows = query_next_rows(classes, BATCH_ROWS);
        count = json_array_size(rows);
        if (!printed && !count) {
            output_list(rows, &invocation, columns,
                        invocation.operand ? "No cached class matches." : "No class is cached.");
            return EXIT_SUCCESS;
        }
        if (invocation.json) {
            print_json_rows(rows, !printed);
        } else if (!printed) {
            output_table(rows, columns, widths);
        } else {
            EACH_ROW (row, rows) output_row(row, columns, widths);
        }
    }
    if (invocation.json) puts("\n]");
    return EXIT_SUCCESS;
}
