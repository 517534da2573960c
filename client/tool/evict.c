#include "client/tool/daemon_link.h"
#include "client/tool/output.h"
#include "client/tool/query.h"
#include "client/tool/tool.h"

#include <stdlib.h>

// One name may stand for several applications: the same main class on different class paths.
int command_evict(Invocation invocation) {
    static const Column columns[] = {{"EVICTED", "key", FORMAT_KEY}, {"NAME", "name", FORMAT_TEXT}, {0}};
    query_open();
    json_auto_t *apps = query_apps_named(invocation.operand);
    for (size_t i = 0; i < json_array_size(apps); i++) {
        const char *key = json_string_value(json_object_get(json_array_get(apps, i), "key"));
        Wire__Envelope *answer = daemon_order(WIRE__REQUEST__ACTION__EVICT, key);
        message_free_pointee(&answer);
    }
    output_list(apps, &invocation, columns, "");
    return EXIT_SUCCESS;
}
