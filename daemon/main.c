// carafed: the one writer of a cache folder. It starts in that folder with its socket open (wire/endpoint.h), and
// leaves when it is told to, has been idle for long, or finds its socket gone. See also service.h.
#include "daemon/builds.h"
#include "daemon/catalog.h"
#include "daemon/eviction.h"
#include "daemon/log.h"
#include "daemon/requests.h"
#include "daemon/server.h"
#include "daemon/service.h"
#include "daemon/state/settings.h"
#include "wire/endpoint.h"
#include "wire/installation.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>
#include <uv.h>

enum {
    COMMIT_MILLIS = 2000,  // Reports share a commit. The tool's requests and finished builds do not wait for it.
    PROOF_MILLIS = 5000,   // A daemon that lives this long works.
};

static uv_timer_t idle_timer, commit_timer, proof_timer;
static struct stat own_socket;
static bool stays_when_idle;  // As a service that nothing would start again.

// Undoes what the job that started the daemon had set for itself.
static void shed_inheritance(void) {
    umask(S_IRWXG | S_IRWXO);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    static const int resources[] = {RLIMIT_AS, RLIMIT_CPU, RLIMIT_DATA, RLIMIT_FSIZE, RLIMIT_NOFILE, RLIMIT_STACK};
    for (size_t i = 0; i < COUNT_OF(resources); i++) {
        struct rlimit limit;
        if (getrlimit(resources[i], &limit) != 0) continue;
        limit.rlim_cur = resources[i] == RLIMIT_STACK ? MIN(8 * MIB, limit.rlim_max) : limit.rlim_max;
        setrlimit(resources[i], &limit);
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});  // A core file would land in the cache.
    cpu_set_t all;
    memset(&all, 0xff, sizeof all);
    sched_setaffinity(0, sizeof all, &all);
    // In this class, waking up for a report does not take the CPU from the job that sent it.
    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
}

// Waits for a predecessor that is on its way out. The lock lasts as long as the process.
static void lock_folder(void) {
    int folder = open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0 || flock(folder, LOCK_EX) != 0) log_and_exit("cannot lock the cache folder: %s", strerror(errno));
}

static void prove_working(void) {
    static bool proven;
    if (!proven) proven = truncate(STARTS_FILE, 0) == 0 || errno == ENOENT;
}

static void on_proof_time(UNUSED uv_timer_t *timer) { prove_working(); }
static void on_commit_time(UNUSED uv_timer_t *timer) { database_commit(); }

static void leave(const char *reason) {
    log_line("leaving: %s", reason);
    uv_stop(uv_default_loop());
}

static void on_idle_time(UNUSED uv_timer_t *timer) {
    if (!builds_current() && !stays_when_idle) leave("idle");
}

static void on_signal(UNUSED uv_signal_t *handle, int signal) { leave(strsignal(signal)); }

static bool socket_is_in_place(void) {
    struct stat now;
    return stat(SOCKET_FILE, &now) == 0 && now.st_ino == own_socket.st_ino;
}

static void on_socket_event(UNUSED uv_fs_event_t *watch, UNUSED const char *name, UNUSED int events, UNUSED int error) {
    if (!socket_is_in_place()) leave("the socket was removed");
}

// Runs after each round of events, before the loop sleeps.
static void on_round(UNUSED uv_prepare_t *handle) {
    static unsigned long activity_seen;
    static bool was_building = true;
    requests_settle();
    server_update_waiters();
    if (server_has_answered()) prove_working();
    if (database_has_uncommitted() && !uv_is_active((uv_handle_t *)&commit_timer))
        uv_timer_start(&commit_timer, on_commit_time, COMMIT_MILLIS, 0);
    if (was_building || activity_seen != server_activity())
        uv_timer_start(&idle_timer, on_idle_time, setting_idle_millis(), 0);
    activity_seen = server_activity();
    was_building = builds_current();
}

static void watch_events(uv_loop_t *loop) {
    static const int endings[] = {SIGTERM, SIGINT, SIGHUP};
    static uv_signal_t signals[COUNT_OF(endings)];
    static uv_prepare_t rounds;
    static uv_fs_event_t socket_watch;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        uv_signal_init(loop, &signals[i]);
        uv_signal_start(&signals[i], on_signal, endings[i]);
    }
    uv_timer_init(loop, &idle_timer);
    uv_timer_init(loop, &commit_timer);
    uv_timer_init(loop, &proof_timer);
    uv_timer_start(&proof_timer, on_proof_time, PROOF_MILLIS, 0);
    uv_prepare_init(loop, &rounds);
    uv_prepare_start(&rounds, on_round);
    uv_fs_event_init(loop, &socket_watch);
    uv_fs_event_start(&socket_watch, on_socket_event, SOCKET_FILE, 0);  // Without inotify, idleness does it.
    if (!socket_is_in_place()) leave("the socket was removed");
}

// What jobs send from here on goes to a new daemon, which waits for the lock and takes up the queue.
static void shut_down(void) {
    prove_working();
    if (socket_is_in_place() && !service_is_activated()) unlink(SOCKET_FILE);
    builds_interrupt();
    server_drain();
    database_commit();
    database_close();
}

int main(int argc, char **argv) {
    bool is_service = argc == 2 && strcmp(argv[1], "--service") == 0;
    if (is_service) service_start();
    stays_when_idle = is_service && !service_is_activated();
    // Listening again makes this process, not the job that made the socket, the peer that clients see.
    if (argc != 2 || listen(INHERITED_LISTENER, SOMAXCONN) != 0 || stat(SOCKET_FILE, &own_socket) != 0) {
        fputs("carafed is started by `carafe run`, when it is needed, or as `carafed --service`.\n", stderr);
        return EXIT_FAILURE;
    }
    fcntl(INHERITED_LISTENER, F_SETFD, FD_CLOEXEC);
    shed_inheritance();
    log_open();
    if (!is_service && strcmp(basename(argv[1]), build_id) != 0)
        log_and_exit("started by a job of another build than %s", build_id);
    lock_folder();
    log_line("started as process %d", getpid());
    catalog_open();
    eviction_make_room(NULL);

    uv_loop_t *loop = uv_default_loop();
    if (!loop) log_and_exit("cannot create an event loop");
    server_start(INHERITED_LISTENER);
    watch_events(loop);
    uv_run(loop, UV_RUN_DEFAULT);
    shut_down();
    return EXIT_SUCCESS;
}
