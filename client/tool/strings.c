#include "client/tool/inspector_link.h"
#include "client/tool/query.h"
#include "client/tool/rows.h"

#include <stdlib.h>

// An application's layer holds the JDK's strings too, but its answer leaves them out.
int command_strings(Invocation invocation) {
    static const Column columns[] = {
        {"LAYER", "layer", FORMAT_TEXT}, {"LENGTH", "length", FORMAT_COUNT}, {"STRING", "text", FORMAT_TEXT}, {0}};
    query_open();
    AUTO_FREE char *app = query_app_key(invocation.app);
    json_auto_t *layers = QUERY_ROWS("SELECT key, jdk_key, " SQL_LAYER_NAME " AS name FROM layers"
                                     " WHERE checksum IS NOT NULL AND key = coalesce(?, key)"
                                     " ORDER BY jdk_key IS NOT NULL, title",
                                     SQL_TEXT(app));
    json_auto_t *all = json_array();
    EACH_ROW (layer, layers) {
        json_auto_t *strings = INSPECTOR_ASK(layer, "strings", invocation.operand ?: "*");
        EACH_ROW (string, strings) json_object_set(string, "layer", json_object_get(layer, "name"));
        json_array_extend(all, strings);
    }
    rows_sort(all, "text");
    output_list(all, &invocation, columns, invocation.operand ? "No shared string matches." : "No string is shared.");
    return EXIT_SUCCESS;
}
