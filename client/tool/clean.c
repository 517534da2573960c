#include "client/tool/daemon_link.h"
#include "client/tool/output.h"
#include "client/tool/tool.h"
#include "daemon/state/folder.h"

#include <stdlib.h>

int command_clean(Invocation invocation) {
    static const Column lines[] = {{"Freed", "freed_bytes", FORMAT_BYTES}, {0}};
    const char *folder = cache_folder_create();
    uint64_t before = folder ? folder_cache_bytes(folder) : 0;
    Wire__Envelope *answer = daemon_order(WIRE__REQUEST__ACTION__CLEAN, NULL);
    message_free_pointee(&answer);
    uint64_t after = folder_cache_bytes(cache_folder());
    json_auto_t *result = json_pack("{sI}", "freed_bytes", (json_int_t)(before > after ? before - after : 0));
    if (invocation.json)
        output_json(result);
    else
        output_record(result, lines);
    return EXIT_SUCCESS;
}
