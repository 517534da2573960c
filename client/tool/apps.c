#include "client/tool/output.h"
#include "client/tool/query.h"
#include "client/tool/tool.h"

#include <stdlib.h>

int command_apps(Invocation invocation) {
    static const Column columns[] = {
        {"KEY", "key", FORMAT_KEY, .is_spare = true},
        {"RUNS", "runs", FORMAT_COUNT},
        {"CLASSES", "classes", FORMAT_COUNT, .is_spare = true},
        {"CODE", "code_bytes", FORMAT_BYTES, .is_spare = true},
        {"SIZE", "bytes", FORMAT_BYTES},
        {"HIT RATE", "hit_rate", FORMAT_SHARE},
        {"LAST USED", "last_used", FORMAT_AGE},
        {"NAME", "name", FORMAT_TEXT},
        {0},
    };
    query_open();
    json_auto_t *apps = QUERY_ROWS("SELECT key, title AS name, runs, builds, classes, code_bytes, bytes,"
                                   " " SQL_HIT_RATE " AS hit_rate, used_at / 1000000 AS last_used"
                                   " FROM layers WHERE jdk_key IS NOT NULL GROUP BY key ORDER BY used_at DESC");
    output_list(apps, &invocation, columns, "No application is cached.");
    return EXIT_SUCCESS;
}
