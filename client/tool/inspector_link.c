#include "client/tool/inspector_link.h"

#include "client/tool/output.h"
#include "wire/installation.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 8 };

static pid_t start(const json_t *layer, const char *const *words, int output) {
    static char *program;
    if (!program) program = installation_program("carafe-inspector");
    const char *key = member_text(layer, "key"), *jdk_key = member_text(layer, "jdk_key");
    const char *arguments[MOST_WORDS + 1] = {program, jdk_key ?: key, jdk_key ? key : ""};
    for (size_t i = 3; *words && i < MOST_WORDS; i++) arguments[i] = *words++;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    pid_t pid = 0;
    int error = program ? posix_spawn(&pid, program, &actions, NULL, (char *const *)arguments, environ) : -1;
    posix_spawn_file_actions_destroy(&actions);
    if (error) tool_fail(EXIT_FAILURE, "cannot run carafe-inspector: %s", strerror(error));
    return pid;
}

static size_t read_answer(void *buffer, size_t size, void *fd) { return (size_t)read(*(int *)fd, buffer, size); }

json_t *inspector_ask(const json_t *layer, const char *const *words) {
    int ends[2], status = 0;
    if (pipe2(ends, O_CLOEXEC) != 0) tool_fail(EXIT_FAILURE, "cannot make a pipe");
    pid_t pid = start(layer, words, ends[1]);
    close(ends[1]);
    json_t *answer = json_load_callback(read_answer, ends, JSON_ALLOW_NUL, NULL);
    close(ends[0]);
    waitpid(pid, &status, 0);
    if (answer) return answer;
    if (WIFSIGNALED(status)) tool_fail(EXIT_FAILURE, "a layer cannot be read; `carafe verify` drops the damaged");
    exit(EXIT_FAILURE);  // The inspector has said why.
}
