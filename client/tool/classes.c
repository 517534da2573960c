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
    json_auto_t *classes =
        QUERY_ROWS("SELECT name, loader, source, verified, methods, compiled_methods,"
                   "  iif(jdk_key IS NULL, 'JDK', title) AS layer FROM classes JOIN layers USING (key)"
                   " WHERE name GLOB ? ORDER BY name, jdk_key IS NOT NULL, title",
                   SQL_TEXT(invocation.operand ? invocation.operand : "*"));
    output_list(classes, invocation.json, columns,
                invocation.operand ? "No cached class matches." : "No class is cached.");
    return EXIT_SUCCESS;
}
