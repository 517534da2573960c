#include "daemon/server.h"

#include "daemon/builder_process.h"
#include "daemon/builds.h"
#include "daemon/intake.h"
#include "daemon/log.h"
#include "daemon/requests.h"
#include "wire/endpoint.h"
#include "wire/message.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/socket.h>
#include <unistd.h>
#include <uv.h>

enum {
    SILENT_LIMIT = 128,  // A job sends right after it connects; beyond so many that have not, the oldest is dropped.
    WAITER_LIMIT = 512,
    ACCEPT_BATCH = 64,  // So that a flood of connections does not starve the rest of the loop.
};

typedef struct Connection Connection;

typedef struct ConnectionList {
    TAILQ_HEAD(, Connection) members;
    unsigned count;
} ConnectionList;

struct Connection {
    uv_poll_t poll;
    int socket;
    ConnectionList *list;
    TAILQ_ENTRY(Connection) link;
    Wire__Envelope *request;
    uint64_t builds_told;  // For a waiter: builds_started when it last had a reply.
};

// A connection is silent until its message comes. One with a request is then asking until it is served, and waiting
// or stopping after that if it asked for that.
static ConnectionList silent, asking, waiting, stopping;

static struct {
    uv_poll_t poll;
    int socket;
    unsigned long accepted;
    bool answered;
} server;

static void move_to(Connection *connection, ConnectionList *list) {
    if (connection->list) {
        TAILQ_REMOVE(&connection->list->members, connection, link);
        connection->list->count--;
    }
    connection->list = list;
    if (!list) return;
    if (!list->count++) TAILQ_INIT(&list->members);
    TAILQ_INSERT_TAIL(&list->members, connection, link);
}

static Connection *first_of(const ConnectionList *list) { return TAILQ_FIRST(&list->members); }

// Calls `visit` for each member, which it may take off the list.
static void for_each(const ConnectionList *list, void (*visit)(Connection *)) {
    for (Connection *connection = first_of(list), *next = NULL; connection; connection = next) {
        next = TAILQ_NEXT(connection, link);
        visit(connection);
    }
}

static void on_closed(uv_handle_t *handle) { free(handle->data); }

static void hang_up(Connection *connection) {
    move_to(connection, NULL);
    message_free_pointee(&connection->request);
    uv_close((uv_handle_t *)&connection->poll, on_closed);
    close(connection->socket);
}

static void read_message(Connection *connection) {
    Wire__Envelope *envelope = message_receive(connection->socket);
    if (!envelope && errno == EAGAIN) return;
    if (!envelope && errno == EBADMSG) log_line("ignored a message that is malformed or too large");
    connection->request = envelope;
    switch (envelope ? envelope->content_case : WIRE__ENVELOPE__CONTENT__NOT_SET) {
    case WIRE__ENVELOPE__CONTENT_REQUEST: move_to(connection, &asking); return;
    case WIRE__ENVELOPE__CONTENT_HELLO: intake_hello(envelope->hello); break;
    case WIRE__ENVELOPE__CONTENT_REPORT: intake_report(envelope->report); break;
    default: break;
    }
    hang_up(connection);
}

static void serve(Connection *connection) {
    const Wire__Request *request = connection->request->request;
    if (request->action == WIRE__REQUEST__ACTION__STOP) {
        requests_send_state(connection->socket, true);
        uv_poll_stop(&connection->poll);
        move_to(connection, &stopping);  // It stays open, so that its end tells the tool of the daemon's.
        uv_stop(uv_default_loop());
    } else if (request->action == WIRE__REQUEST__ACTION__WAIT && waiting.count < WAITER_LIMIT) {
        move_to(connection, &waiting);
        builder_set_urgent(true);
    } else {
        if (request->action != WIRE__REQUEST__ACTION__WAIT) requests_answer(connection->socket, request);
        server.answered = true;
        hang_up(connection);
    }
}

// A job that ended before a command began has connected before it too, and has sent its report. So once a request has
// been read, one more look at the silent connections finds every report that it must come after.
static void serve_requests(void) {
    while (asking.count) {
        for_each(&silent, read_message);
        serve(first_of(&asking));
    }
}

static void on_readable(uv_poll_t *poll, int status, UNUSED int events) {
    Connection *connection = poll->data;
    if (connection->list == &silent && status == 0)
        read_message(connection);
    else
        hang_up(connection);  // A waiter has nothing more to say, so it has gone.
    serve_requests();
}

static void admit(int socket) {
    Connection *connection = checked_allocation(calloc(1, sizeof(Connection)));
    if (!endpoint_peer_is_trusted(socket) || uv_poll_init(uv_default_loop(), &connection->poll, socket) != 0) {
        log_line("refused a connection");
        free(connection);
        close(socket);
        return;
    }
    connection->socket = socket;
    connection->poll.data = connection;
    uv_poll_start(&connection->poll, UV_READABLE, on_readable);
    move_to(connection, &silent);
    read_message(connection);
    if (silent.count > SILENT_LIMIT) read_message(first_of(&silent));
    if (silent.count > SILENT_LIMIT) hang_up(first_of(&silent));
}

static void accept_up_to(int count) {
    for (int i = 0; i < count; i++) {
        int socket = accept4(server.socket, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        // The listener would stay readable, and the loop would spin.
        if (socket < 0 && errno == EMFILE) log_and_exit("out of file descriptors");
        if (socket < 0) return;
        server.accepted++;
        admit(socket);
    }
}

static void on_connection(UNUSED uv_poll_t *poll, UNUSED int status, UNUSED int events) {
    accept_up_to(ACCEPT_BATCH);
    serve_requests();
}

void server_start(int listener) {
    server.socket = listener;
    if (uv_poll_init(uv_default_loop(), &server.poll, listener) != 0) log_and_exit("cannot watch the socket");
    uv_poll_start(&server.poll, UV_READABLE, on_connection);
}

void server_drain(void) {
    accept_up_to(SOMAXCONN);
    for_each(&silent, read_message);
}

static void update_waiter(Connection *waiter) {
    bool done = !builds_current();
    if (!done && waiter->builds_told == builds_started()) return;
    waiter->builds_told = builds_started();
    requests_send_state(waiter->socket, done);
    server.answered |= done;
    if (done) hang_up(waiter);
}

void server_update_waiters(void) {
    for_each(&waiting, update_waiter);
    builder_set_urgent(waiting.count > 0);
}

unsigned long server_activity(void) { return server.accepted; }
bool server_has_answered(void) { return server.answered; }
