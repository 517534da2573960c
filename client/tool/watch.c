#include "client/tool/watch.h"

#include "base/futex.h"
#include "client/tool/output.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

static struct termios usual_mode;
static bool reads_keys;

int64_t watch_count(const Invocation *invocation) {
    if (invocation->count > 0) return (int64_t)invocation->count;
    return !invocation->json && isatty(STDOUT_FILENO) ? INT64_MAX : 1;
}

int64_t watch_interval_nanos(const Invocation *invocation) {
    return invocation->interval > 0 ? (int64_t)(invocation->interval * NANOS_PER_SECOND) : NANOS_PER_SECOND;
}

bool watch_pause(int64_t nanos) {
    if (fflush(stdout) != 0) return false;
    struct timespec time = {nanos / NANOS_PER_SECOND, nanos % NANOS_PER_SECOND};
    char key = 0;
    if (ppoll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, reads_keys, &time, NULL) <= 0) return true;
    return read(STDIN_FILENO, &key, 1) == 1 && key != 'q';
}

int screen_measure(void) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || !size.ws_col) return 0;
    output_fit_tables(size.ws_col);
    return size.ws_row;
}

static void give_back(void) {
    static const char usual_screen[] = "\033[?7h\033[?25h\033[?1049l";
    if (reads_keys) tcsetattr(STDIN_FILENO, TCSANOW, &usual_mode);
    (void)!write(STDOUT_FILENO, usual_screen, sizeof usual_screen - 1);
}

static void give_back_and_end(int number) {
    give_back();
    raise(number);
}

// Suspending is turned off, since it would leave the shell on this screen.
void screen_take_over(void) {
    reads_keys = tcgetattr(STDIN_FILENO, &usual_mode) == 0;
    struct termios mode = usual_mode;
    mode.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    mode.c_cc[VSUSP] = _POSIX_VDISABLE;
    if (reads_keys) tcsetattr(STDIN_FILENO, TCSANOW, &mode);
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        sigaction(endings[i], &(struct sigaction){.sa_handler = give_back_and_end, .sa_flags = SA_RESETHAND}, NULL);
    atexit(give_back);
    output_in_bulk();
    fputs("\033[?1049h\033[?25l\033[?7l", stdout);  // The other screen, no cursor and no wrapping.
}

void screen_clear(void) { fputs("\033[H\033[J", stdout); }
