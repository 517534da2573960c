#include "client/tool/output.h"
#include "client/tool/query.h"
#include "client/tool/tool.h"

#include <stdlib.h>

int command_classes(Invocation invocation) {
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
    query_open();
    AUTO_FREE char *app = query_app_key(invocation.app);
    bool can_stop_early = invocation.limit > 0 && !invocation.sort && !invocation.filter;
    json_auto_t *classes = QUERY_ROWS(
        "SELECT name, loader, source, verified, methods, compiled_methods, " SQL_LAYER_NAME " AS layer"
        " FROM classes CROSS JOIN layers USING (key) WHERE name GLOB ? AND key = coalesce(?, key)"
        " ORDER BY name, jdk_key IS NOT NULL, title LIMIT ?",
        SQL_TEXT(invocation.operand ?: "*"), SQL_TEXT(app), SQL_INTEGER(can_stop_early ? invocation.limit : -1));
    output_list(classes, &invocation, columns, invocation.operand ? "No cached class matches." : "No class is cached.");
    return EXIT_SUCCESS;
}
