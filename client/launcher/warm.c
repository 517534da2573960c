#include "client/launcher/warm.h"

#include "client/launcher/command_line.h"
#include "client/launcher/files.h"
#include "layer/job.h"
#include "wire/installation.h"
#include "wire/message.h"
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char usage[] = "Usage: carafe warm JAR...\n\n"
                            "Load, verify and compile all that the jars hold, ahead of a first run; run nothing.";

static char *join_jars(char **jars) {
    char *class_path = NULL;
    for (; *jars; jars++) {
        JarState state = jar_check(*jars);
        if (state != JAR_PLAUSIBLE)
            launcher_fail("carafe: %s %s", *jars, state == JAR_UNREADABLE ? "cannot be read" : "is not a jar");
        if (strchr(*jars, ':')) launcher_fail("carafe: %s has a colon, so no class path can name it", *jars);
        class_path = class_path ? arena_format(&command_line_arena, "%s:%s", class_path, *jars) : *jars;
    }
    return class_path;
}

static void wait_for_daemon(void) {
    AUTO_FREE char *tool = installation_program("carafe-tool");
    pid_t child = 0;
    if (!tool || posix_spawn(&child, tool, NULL, NULL, (char *[]){"carafe", "wait", NULL}, environ) != 0)
        launcher_fail("carafe: cannot run carafe-tool");
    waitpid(child, NULL, 0);
}

int warm_jars(char **jars) {
    if (*jars && text_is_one_of(*jars, "--help -h")) return puts(usage) < 0;
    if (!*jars || **jars == '-') launcher_fail("%s", usage);
    char *title = arena_format(&command_line_arena, "warmed %s%s", basename(jars[0]), jars[1] ? " and more" : "");
    command_line_parse(jdk_tool_named("java"), (char *[]){"-cp", join_jars(jars), title, NULL});
    Key key;
    if (!job_ask_for_whole_layer(&key)) launcher_fail("carafe: %s", cache_problem() ?: "the daemon does not start");
    wait_for_daemon();
    Wire__LayerUse use;
    AUTO_CLOSE int layer = layer_open(key.text, &use, NULL);
    if (layer < 0) launcher_fail("carafe: no layer was built; `carafe status` says why");
    return 0;
}
