#include "client/tool/daemon_link.h"
#include "client/tool/tool.h"
#include "wire/endpoint.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { STOP_MILLIS = 5000 };

// The process behind the socket, or 0. Until a new daemon takes the socket over, that is the job that started it.
static pid_t daemon_behind(int connection) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return 0;
    AUTO_FREE char *path = text_format("/proc/%d/comm", peer.pid);
    FILE *file = fopen(path, "re");
    char name[32];
    bool is_daemon = file && fgets(name, sizeof name, file) && strcmp(name, "carafed\n") == 0;
    if (file) fclose(file);
    return is_daemon ? peer.pid : 0;
}

// The daemon ends its builder, and closes the connection only by exiting.
static bool await_hang_up(int connection) {
    AUTO_MESSAGE Wire__Envelope *more = daemon_await(connection, STOP_MILLIS);
    return !more && errno != ETIMEDOUT;
}

// Until it is gone or a zombie: its parent is init, which in a container may collect it late or never.
static void await_exit(pid_t pid) {
    AUTO_FREE char *cwd = text_format("/proc/%d/cwd", pid);
    for (int waited = 0; waited < STOP_MILLIS && access(cwd, F_OK) == 0; waited++) usleep(1000);
}

int command_stop(UNUSED Invocation invocation) {
    AUTO_CLOSE int connection = endpoint_connect();
    AUTO_MESSAGE Wire__Envelope *answer = daemon_request(connection, WIRE__REQUEST__ACTION__STOP, NULL, STOP_MILLIS);
    bool hung = answer ? !await_hang_up(connection) : errno == ETIMEDOUT;
    pid_t pid = answer && !hung ? answer->reply->pid : daemon_behind(connection);
    if (hung && (pid <= 0 || kill(pid, SIGKILL) != 0))
        tool_fail(EXIT_FAILURE, "the daemon does not answer, and cannot be ended");
    await_exit(pid);
    return EXIT_SUCCESS;
}
