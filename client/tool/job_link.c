#include "client/tool/job_link.h"

#include "base/futex.h"
#include "client/tool/jobs.h"
#include "client/tool/tool.h"
#include "wire/attach.h"
#include "wire/counters.h"
#include "wire/message.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { LISTENER_SECONDS = 10, RETRY_MICROS = 1000, RETRIES_PER_SIGNAL = 2000 };

// Anyone can make a socket in /tmp, so it has to be the job that listens.
static int try_connect(int pid, int seconds) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, ATTACH_SOCKET, pid);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct timeval patience = {.tv_sec = seconds};
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (fd < 0) return -1;
    if (setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0 &&
        setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
        connect(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
        getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.pid == pid)
        return fd;
    close(fd);
    return -1;
}

// SIGQUIT would end a job that does not catch it: one that is still starting, or has -Xrs and listens unasked.
static int wake_and_connect(int pid, int seconds) {
    AUTO_FREE char *trigger = text_format("/tmp/" ATTACH_TRIGGER, pid);
    int64_t deadline = deadline_after(seconds ?: LISTENER_SECONDS, NANOS_PER_SECOND);
    int fd = -1;
    Task task;
    for (int until_signal = 0; fd < 0 && monotonic_nanos() < deadline && task_read(pid, 0, &task);) {
        if (task.catches_quit && until_signal-- == 0) {
            AUTO_CLOSE int made = open(trigger, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
            if (made < 0) return -1;
            kill(pid, SIGQUIT);
            until_signal = RETRIES_PER_SIGNAL;
        }
        usleep(RETRY_MICROS);
        fd = try_connect(pid, seconds);
    }
    unlink(trigger);
    return fd;
}

static bool refuses_tools(int pid) {
    Bytes counters = counters_read(pid);
    const char *capabilities = counters_text(counters, "sun.rt.jvmCapabilities");
    bool refuses = capabilities && *capabilities == '0';
    free((void *)counters.data);
    return refuses;
}

static JobAnswer read_answer(int pid, int fd) {
    AUTO_FREE char *all = NULL;
    size_t size = 0;
    FILE *gathered = checked_allocation(open_memstream(&all, &size));
    char piece[1 << 16];
    ssize_t length;
    while ((length = TEMP_FAILURE_RETRY(read(fd, piece, sizeof piece))) > 0) fwrite(piece, 1, (size_t)length, gathered);
    fclose(gathered);
    const char *text = strchr(all, '\n');
    if (length < 0 || !text) return (JobAnswer){false, text_format("job %d ended, or did not answer in time", pid)};
    return (JobAnswer){text_starts_with(all, "0\n"), text_format("%s", text + 1)};
}

JobAnswer job_ask(int pid, int seconds, const char *operation, const char *first, const char *second) {
    if (refuses_tools(pid))
        return (JobAnswer){false, text_format("job %d was started with -XX:+DisableAttachMechanism", pid)};
    AUTO_CLOSE int fd = try_connect(pid, seconds);
    if (fd < 0) fd = wake_and_connect(pid, seconds);
    if (fd < 0)
        return (JobAnswer){false, text_format("job %d does not answer; is it stopped, or in a container?", pid)};
    const char *words[2 + ATTACH_ARGUMENTS] = {ATTACH_VERSION, operation, first ?: "", second ?: "", ""};
    for (size_t i = 0; i < COUNT_OF(words); i++) send(fd, words[i], strlen(words[i]) + 1, MSG_NOSIGNAL);
    return read_answer(pid, fd);
}

char *job_demand(int pid, const char *operation, const char *first, const char *second) {
    JobAnswer answer = job_ask(pid, 0, operation, first, second);
    if (answer.succeeded) return answer.text;
    size_t length = strlen(answer.text);
    if (length && answer.text[length - 1] == '\n') answer.text[length - 1] = '\0';
    static char *last_line;  // Static, so that it is no leak.
    last_line = strrchr(answer.text, '\n') ? strrchr(answer.text, '\n') + 1 : answer.text;
    tool_fail(EXIT_FAILURE, "%s", last_line);
}
