#include "client/tool/daemon_link.h"
#include "client/tool/tool.h"
#include "wire/endpoint.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { FIRST_ANSWER_MILLIS = 60000 };

static void show_progress(const Wire__Reply *reply) {
    if (!isatty(STDERR_FILENO)) return;
    fputs("\r\033[K", stderr);
    if (!reply) return;
    fprintf(stderr, "Building the layer of %.40s", reply->building);
    if (reply->queued) fprintf(stderr, " (%u more to go)", reply->queued);
}

int command_wait(UNUSED Invocation invocation) {
    AUTO_CLOSE int connection = endpoint_connect();
    AUTO_MESSAGE Wire__Envelope *answer =
        daemon_request(connection, WIRE__REQUEST__ACTION__WAIT, NULL, FIRST_ANSWER_MILLIS);
    if (!answer && errno == ETIMEDOUT) tool_fail(EXIT_FAILURE, "the daemon does not answer; `carafe stop` ends it");
    while (answer && !answer->reply->final) {
        show_progress(answer->reply);
        message_free_pointee(&answer);
        answer = daemon_await(connection, NO_TIME_LIMIT);  // The daemon limits each build.
        if (!answer || answer->reply->final) show_progress(NULL);
        if (!answer) fputs("carafe: the daemon ended before its work was done\n", stderr);
    }
    return EXIT_SUCCESS;
}
