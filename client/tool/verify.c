#include "client/tool/daemon_link.h"
#include "client/tool/output.h"
#include "client/tool/tool.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int command_verify(Invocation invocation) {
    static const Column columns[] = {{"DAMAGED AND DROPPED", "name", FORMAT_TEXT}, {0}};
    if (isatty(STDERR_FILENO)) fputs("Reading every layer...\n", stderr);
    AUTO_MESSAGE Wire__Envelope *answer = daemon_order(WIRE__REQUEST__ACTION__VERIFY, NULL);
    const Wire__Reply *reply = answer->reply;
    json_t *damaged = json_array();
    for (size_t i = 0; i < reply->n_damaged; i++)
        json_array_append_new(damaged, json_pack("{so}", "name", output_string(reply->damaged[i])));
    json_auto_t *result = json_pack("{sI so}", "checked", (json_int_t)reply->checked, "damaged", damaged);
    if (invocation.json) {
        output_json(result);
    } else {
        printf("Layers checked: %u. Damaged: %zu.\n", reply->checked, reply->n_damaged);
        output_section(damaged, columns);
    }
    return EXIT_SUCCESS;
}
