#include "daemon/builder_process.h"

#include "daemon/log.h"
#include "daemon/state/settings.h"
#include "wire/installation.h"
#include "wire/message.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum { STREAM_COUNT = 3, COMPLAINT_LIMIT = 4096 };

static struct {
    pid_t pid;                  // 0 if none runs.
    int streams[STREAM_COUNT];  // Memory files, so that neither side ever waits for the other.
    bool urgent, timed_out;
    BuilderDone *done;
    uv_signal_t exits;
    uv_timer_t deadline;
} builder;

static void apply_priority(pid_t pid) {
    sched_setscheduler(pid, builder.urgent ? SCHED_BATCH : SCHED_IDLE, &(struct sched_param){0});
}

void builder_set_urgent(bool urgent) {
    if (urgent == builder.urgent) return;
    builder.urgent = urgent;
    if (builder.pid) apply_priority(builder.pid);
}

// The builder may share a memory limit with jobs, and the kernel would otherwise kill whichever is largest.
static void be_first_to_be_killed(void) {
    AUTO_CLOSE int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    dprintf(score, "1000");
}

// Not uv_spawn, which cannot tie the child's life to the daemon's. The daemon has one thread, so fork is safe.
static _Noreturn void become_builder(char *program, pid_t daemon) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != daemon) _exit(1);
    apply_priority(0);
    be_first_to_be_killed();
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4 * GIB, 4 * GIB});  // Above any layer; bounds a runaway's output.
    for (int stream = 0; stream < STREAM_COUNT; stream++) dup2(builder.streams[stream], stream);
    execv(program, (char *[]){program, NULL});
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", program, strerror(errno));
    _exit(1);
}

static void release(void) {
    builder.pid = 0;
    uv_timer_stop(&builder.deadline);
    for (int stream = 0; stream < STREAM_COUNT; stream++) close_pointee(&builder.streams[stream]);
}

// Releases before it calls back, which may start the next builder.
static void fail(const char *how, const char *complaint) {
    AUTO_FREE char *error =
        text_format("%s%s%.*s", how, *complaint ? ": " : "", (int)strcspn(complaint, "\n"), complaint);
    Wire__BuildResult result = WIRE__BUILD_RESULT__INIT;
    result.error = error;
    release();
    builder.done(&result);
}

static char *describe_end(int status) {
    if (builder.timed_out) return text_format("the builder ran out of time");
    if (WIFSIGNALED(status)) return text_format("the builder died (%s)", strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status)) return text_format("the builder exited with status %d", WEXITSTATUS(status));
    return text_format("the builder gave no result");
}

static void on_child_exit(UNUSED uv_signal_t *handle, UNUSED int signal) {
    int status = 0;
    if (!builder.pid || waitpid(builder.pid, &status, WNOHANG) != builder.pid) return;
    char complaint[COMPLAINT_LIMIT] = {0};
    if (pread(builder.streams[STDERR_FILENO], complaint, sizeof complaint - 1, 0) > 0)
        log_line("the builder said:\n%s", complaint);

    AUTO_MESSAGE Wire__BuildResult *result =
        message_read(builder.streams[STDOUT_FILENO], &wire__build_result__descriptor);
    if (result && (result->outcome == WIRE__BUILD_RESULT__OUTCOME__FAILED ? *result->error : status == 0)) {
        release();
        builder.done(result);
    } else {
        AUTO_FREE char *how = describe_end(status);
        fail(how, complaint);
    }
}

static void on_deadline(UNUSED uv_timer_t *timer) {
    builder.timed_out = true;
    kill(builder.pid, SIGKILL);
}

static void watch_children(void) {
    if (builder.exits.loop) return;
    uv_timer_init(uv_default_loop(), &builder.deadline);
    uv_signal_init(uv_default_loop(), &builder.exits);
    uv_signal_start(&builder.exits, on_child_exit, SIGCHLD);
}

static bool prepare_streams(const Wire__BuildRequest *request) {
    bool opened = true;
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        builder.streams[stream] = memfd_create("carafe-builder", MFD_CLOEXEC);
        opened = opened && builder.streams[stream] >= 0;
    }
    int input = builder.streams[STDIN_FILENO];
    return opened && message_write(input, &request->base) && lseek(input, 0, SEEK_SET) == 0;
}

void builder_start(const Wire__BuildRequest *request, BuilderDone *done) {
    CHECK(!builder.pid);
    watch_children();
    builder.done = done;
    builder.timed_out = false;
    AUTO_FREE char *program = installation_program("carafe-builder");
    pid_t daemon = getpid();
    pid_t child = prepare_streams(request) && program ? fork() : -1;
    if (child == 0) become_builder(program, daemon);
    if (child < 0) {
        fail("cannot start the builder", strerror(errno));
        return;
    }
    builder.pid = child;
    uv_update_time(uv_default_loop());
    uv_timer_start(&builder.deadline, on_deadline, setting_build_millis(), 0);
}

void builder_kill(void) {
    if (!builder.pid) return;
    kill(builder.pid, SIGKILL);
    while (waitpid(builder.pid, NULL, 0) < 0 && errno == EINTR) continue;
    release();
}
