#include "diagnostics/attach_listener.h"

#include "base/options.h"
#include "diagnostics/commands.h"
#include "diagnostics/left_files.h"
#include "diagnostics/thread_dump.h"
#include "jdk/upcalls.h"
#include "wire/attach.h"
#include "wire/message.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { REQUEST_WORDS = 2 + ATTACH_ARGUMENTS, REQUEST_BYTES = 2 * PATH_MAX, PATIENCE_SECONDS = 5, BACKLOG = 16 };

static int listener = -1;
static struct sockaddr_un address = {.sun_family = AF_UNIX};

// Reads a request into `room`, and points `words` at its parts.
static bool receive(int connection, char room[REQUEST_BYTES], const char *words[REQUEST_WORDS]) {
    size_t length = 0, start = 0, count = 0;
    while (count < REQUEST_WORDS) {
        const char *end = memchr(room + start, '\0', length - start);
        if (end) {
            words[count++] = room + start;
            start = (size_t)(end + 1 - room);
            continue;
        }
        ssize_t received = TEMP_FAILURE_RETRY(read(connection, room + length, REQUEST_BYTES - length));
        if (received <= 0) return false;
        length += (size_t)received;
    }
    return true;
}

static bool is_own_user(uid_t user) { return user == geteuid() || user == 0; }

// Root, which can read the job's memory anyway, is let in as HotSpot lets it.
static bool admit(int connection) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && is_own_user(peer.uid) &&
           setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0 &&
           setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0;
}

// In the safe state, but for the operation. Its output gathers in memory, so that a slow reader holds up no safepoint.
static void serve(Thread *t, int connection) {
    char room[REQUEST_BYTES];
    const char *words[REQUEST_WORDS];
    if (!admit(connection) || !receive(connection, room, words)) return;
    AUTO_FREE char *text = NULL;
    size_t length = 0;
    FILE *out = checked_allocation(open_memstream(&text, &length));
    int status = ATTACH_BAD_VERSION;
    if (strcmp(words[0], ATTACH_VERSION) == 0) {
        thread_leave_safe(t);
        status = operation_run(t, out, words[1], words + 2) ? 0 : ATTACH_FAILED;
        thread_enter_safe(t);
    }
    fclose(out);
    if (dprintf(connection, "%d\n", status) > 0) (void)!write_fully(connection, (Bytes){(uint8_t *)text, length});
}

static void listen_for_ever(Thread *t, void *context UNUSED) {
    thread_enter_safe(t);
    for (;;) {
        AUTO_CLOSE int connection = accept4(LOAD_ACQUIRE(&listener), NULL, NULL, SOCK_CLOEXEC);
        if (connection >= 0) {
            serve(t, connection);
        } else if (errno != EINTR && errno != EINVAL) {
            sleep(1);  // Out of descriptors, most likely.
        }
    }
}

// The socket gets its name last, since a client connects as soon as it sees that.
static bool open_socket(void) {
    struct sockaddr_un draft = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, ATTACH_SOCKET, getpid());
    snprintf(draft.sun_path, sizeof draft.sun_path, ATTACH_SOCKET ".tmp", getpid());
    unlink(draft.sun_path);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0) return false;
    if (fchmod(fd, 0600) != 0 || bind(fd, (struct sockaddr *)&draft, sizeof draft) != 0 || listen(fd, BACKLOG) != 0 ||
        rename(draft.sun_path, address.sun_path) != 0) {
        unlink(draft.sun_path);
        close(fd);
        return false;
    }
    int earlier = __atomic_exchange_n(&listener, fd, __ATOMIC_ACQ_REL);
    if (earlier >= 0) {
        shutdown(earlier, SHUT_RDWR);  // Wakes the thread.
        close(earlier);
    }
    return true;
}

static void remove_socket(void) { unlink(address.sun_path); }

void attach_forget_stale_socket(void) {
    AUTO_FREE char *path = text_format(ATTACH_SOCKET, getpid());
    if (listener < 0) unlink(path);
}

// A cleaner of /tmp may have removed the socket of a job that has lived for days.
void attach_listener_start(void) {
    static bool has_thread;
    bool has_socket = listener >= 0 && access(address.sun_path, F_OK) == 0;
    if (options.refuse_attach || !(has_socket || left_file_make(LEFT_SOCKET, open_socket, remove_socket))) return;
    if (!has_thread) has_thread = thread_start_internal("Attach Listener", listen_for_ever, NULL);
}

static bool has_trigger_in(const char *folder) {
    AUTO_FREE char *path = text_format("%s/" ATTACH_TRIGGER, folder, getpid());
    struct stat status;
    return stat(path, &status) == 0 && is_own_user(status.st_uid);
}

void diagnostics_answer_quit(Thread *t) {
    if (!options.refuse_attach && (has_trigger_in(".") || has_trigger_in("/tmp"))) {
        attach_listener_start();
    } else {
        thread_dump_print(t, stdout, false);
    }
}
