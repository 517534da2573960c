#include "wire/endpoint.h"

#include "wire/cache.h"
#include "wire/installation.h"
#include "wire/message.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    START_LIMIT = 5,    // After so many daemons in a row that did not prove to work,
    REST_SECONDS = 60,  // none is started for this long.
    LOCK_TRIES = 20,    // How often to look whether another job has finished starting the daemon.
    LOCK_PAUSE_MICROS = 500,
};

typedef int SocketCall(int socket, __CONST_SOCKADDR_ARG address, socklen_t length);

static int new_socket(void) { return socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0); }

static int open_folder(const char *folder) { return open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC); }

// Binds or connects. A path that is too long for a socket's address is reached through a descriptor of its folder.
static bool at_address(SocketCall *call, int socket, const char *folder) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    AUTO_CLOSE int shortcut = -1;
    if (strlen(folder) + sizeof "/" SOCKET_FILE <= sizeof address.sun_path) {
        stpcpy(stpcpy(address.sun_path, folder), "/" SOCKET_FILE);
    } else {
        shortcut = open_folder(folder);
        snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" SOCKET_FILE, shortcut);
    }
    return call(socket, (const struct sockaddr *)&address, sizeof address) == 0;
}

bool endpoint_peer_is_trusted(int socket) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

int endpoint_connect(void) {
    const char *folder = cache_folder();
    int error = ECONNREFUSED;
    int connection = folder ? new_socket() : -1;
    if (connection >= 0) {
        if (at_address(connect, connection, folder)) {
            if (endpoint_peer_is_trusted(connection)) return connection;
            error = EPERM;
        } else if (errno == EAGAIN) {
            error = EAGAIN;
        }
        close(connection);
    }
    errno = error;
    return -1;
}

// Fills in the few variables that the daemon is given, and a NULL after them.
static void choose_environment(char **chosen, size_t capacity) {
    static const char wanted[][24] = {
        "CARAFE_CACHE_MAX=", "CARAFE_IDLE_SECONDS=", "CARAFE_BUILD_SECONDS=", "ASAN_OPTIONS="};
    size_t count = 0;
    for (char **variable = environ; *variable; variable++)
        for (size_t i = 0; i < COUNT_OF(wanted); i++)
            if (count + 1 < capacity && strncmp(*variable, wanted[i], strlen(wanted[i])) == 0)
                chosen[count++] = *variable;
    chosen[count] = NULL;
}

// Spawns from a child that exits at once, so that the daemon is not this process's to wait for. Neither step copies
// the address space, and all signals are blocked so that no handler runs in the child, which shares this memory.
static void spawn_orphan(char *const *arguments, char *const *environment, const posix_spawn_file_actions_t *actions) {
    sigset_t all, none, previous;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork): glibc's spawn takes no lock.
    pid_t child = vfork();
    if (child == 0) _exit(posix_spawn(NULL, arguments[0], actions, &attributes, arguments, environment));
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    if (child > 0) waitpid(child, NULL, 0);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    posix_spawnattr_destroy(&attributes);
}

static void spawn_daemon(const char *folder, int listener) {
    AUTO_FREE char *program = installation_program("carafed");
    AUTO_FREE char *absolute_folder = realpath(folder, NULL);
    if (!program || !absolute_folder) return;
    char *environment[8];
    choose_environment(environment, COUNT_OF(environment));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    bool failed = posix_spawn_file_actions_adddup2(&actions, listener, INHERITED_LISTENER) ||
                  posix_spawn_file_actions_addclosefrom_np(&actions, INHERITED_LISTENER + 1) ||
                  posix_spawn_file_actions_addchdir_np(&actions, absolute_folder);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        failed = failed || posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    if (!failed) spawn_orphan((char *[]){program, absolute_folder, NULL}, environment, &actions);
    posix_spawn_file_actions_destroy(&actions);
}

static bool too_many_starts(const struct stat *starts) {
    return starts->st_size >= START_LIMIT && labs(time(NULL) - starts->st_mtime) < REST_SECONDS;
}

bool endpoint_is_resting(void) {
    if (!cache_folder()) return false;
    AUTO_FREE char *path = text_format("%s/" STARTS_FILE, cache_folder());
    struct stat starts;
    return stat(path, &starts) == 0 && too_many_starts(&starts);
}

static bool count_start(int starts_file) {
    struct stat starts;
    struct rlimit file_size;  // Going over it would raise SIGXFSZ, and a daemon under it would be of no use.
    return fstat(starts_file, &starts) == 0 && !too_many_starts(&starts) && getrlimit(RLIMIT_FSIZE, &file_size) == 0 &&
           file_size.rlim_cur > START_LIMIT && fchmod(starts_file, S_IRUSR | S_IWUSR) == 0 &&
           ftruncate(starts_file, MIN(starts.st_size + 1, START_LIMIT)) == 0;
}

int endpoint_listen(const char *folder) {
    AUTO_FREE char *path = text_format("%s/" SOCKET_FILE, folder);
    int listener = new_socket();
    unlink(path);
    if (at_address(bind, listener, folder) && chmod(path, S_IRUSR | S_IWUSR) == 0 && listen(listener, SOMAXCONN) == 0)
        return listener;
    close_pointee(&listener);
    return -1;
}

// The caller holds the lock on `starts_file`, and has found no daemon since it got it.
static int start_and_connect(const char *folder, int starts_file) {
    AUTO_CLOSE int listener = count_start(starts_file) ? endpoint_listen(folder) : -1;
    if (listener < 0) return -1;
    spawn_daemon(folder, listener);
    return endpoint_connect();
}

static bool is_answered(int connection) { return connection >= 0 || errno != ECONNREFUSED; }

int endpoint_connect_or_start(void) {
    int connection = endpoint_connect();
    if (is_answered(connection)) return connection;
    const char *folder = cache_folder_create();
    AUTO_CLOSE int folder_fd = folder ? open_folder(folder) : -1;
    if (folder_fd < 0) return -1;
    AUTO_CLOSE int starts_file = openat(folder_fd, STARTS_FILE, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    for (int try = 0; starts_file >= 0 && try < LOCK_TRIES; try++) {
        bool locked = flock(starts_file, LOCK_EX | LOCK_NB) == 0;
        connection = endpoint_connect();
        if (is_answered(connection)) return connection;
        if (locked) return start_and_connect(folder, starts_file);
        usleep(LOCK_PAUSE_MICROS);
    }
    return -1;
}
