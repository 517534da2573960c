#include "client/tool/daemon_link.h"

#include "client/tool/tool.h"
#include "daemon/state/folder.h"
#include "wire/endpoint.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>

enum { ORDER_MILLIS = 300000 };

Wire__Envelope *daemon_await(int connection, int millis) {
    if (poll(&(struct pollfd){.fd = connection, .events = POLLIN}, 1, millis) == 0) {
        errno = ETIMEDOUT;
        return NULL;
    }
    Wire__Envelope *envelope = message_receive(connection);
    if (!envelope || envelope->content_case == WIRE__ENVELOPE__CONTENT_REPLY) return envelope;
    message_free_pointee(&envelope);
    errno = EBADMSG;
    return NULL;
}

Wire__Envelope *daemon_request(int connection, Wire__Request__Action action, const char *key, int millis) {
    if (connection < 0) {
        if (errno == EAGAIN) errno = ETIMEDOUT;
        return NULL;
    }
    Wire__Request request = WIRE__REQUEST__INIT;
    request.action = action;
    if (key) request.key = (char *)key;
    Wire__Envelope envelope = WIRE__ENVELOPE__INIT;
    envelope.content_case = WIRE__ENVELOPE__CONTENT_REQUEST;
    envelope.request = &request;
    return message_send(connection, &envelope) ? daemon_await(connection, millis) : NULL;
}

Wire__Envelope *daemon_sync(void) {
    AUTO_CLOSE int connection = endpoint_connect();
    return daemon_request(connection, WIRE__REQUEST__ACTION__SYNC, NULL, ANSWER_MILLIS);
}

Wire__Envelope *daemon_order(Wire__Request__Action action, const char *key) {
    AUTO_CLOSE int connection = endpoint_connect_or_start();
    Wire__Envelope *envelope = daemon_request(connection, action, key, ORDER_MILLIS);
    if (envelope) return envelope;
    if (!cache_folder()) tool_fail(EXIT_FAILURE, "%s", cache_problem() ? cache_problem() : "there is no cache folder");
    tool_fail(EXIT_FAILURE, "the daemon did not answer; see %s/" LOG_FILE, cache_folder());
}
