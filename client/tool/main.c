#include "client/tool/tool.h"
#include "wire/installation.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Command {
    const char *name;
    const char *operand;  // In brackets if it may be left out; empty if there is none.
    const char *summary;  // NULL for a command that is planned but not written.
    int (*run)(Invocation);
} Command;

static const Command commands[] = {
    {"run", "ARGS...", "Run a Java program, exactly as `java ARGS...` does", NULL},
    {"warm", "JAR...", "Load, verify and compile jars ahead of a first run, without running anything", NULL},
    {"home", "", "Print a folder for JAVA_HOME, whose java, javac and the rest run on Carafe", command_home},
    {"wait", "", "Return when the daemon has built all that finished jobs gave it reason to", command_wait},
    {"status", "", "Show the daemon, the cache's size and hit rate, work under way and problems", command_status},
    {"apps", "", "List the cached applications", command_apps},
    {"classes", "[GLOB]", "List the cached classes, or those whose names match, as in 'java.util.*'", command_classes},
    {"why", "[APP]", "Show what missed the cache in the last run, why, and where the time went", command_why},
    {"evict", "APP", "Drop an application from the cache", command_evict},
    {"clean", "", "Drop everything from the cache", command_clean},
    {"verify", "", "Check every layer, and drop the damaged", command_verify},
    {"stop", "", "Stop the daemon; running jobs go on", command_stop},
    {.name = "class"},
    {.name = "strings"},
    {.name = "ps"},
    {.name = "top"},
    {.name = "stack"},
    {.name = "heap"},
    {.name = "gcstat"},
};

void tool_fail(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("carafe: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(status);
}

static void print_help(FILE *to) {
    fputs("Usage: carafe COMMAND [--json] [OPERAND]\n\nA JVM that starts programs from a shared cache.\n\n", to);
    for (const Command *command = commands; command < commands + COUNT_OF(commands); command++)
        if (command->summary)
            fprintf(to, "  %s %-*s %s\n", command->name, 15 - (int)strlen(command->name), command->operand,
                    command->summary);
    fputs("\nAPP is an application's name or key as `carafe apps` shows it, or a jar's file name.\n\n"
          "  CARAFE_DIR        holds the cache (default: $XDG_CACHE_HOME/carafe or ~/.cache/carafe)\n"
          "  CARAFE_CACHE_MAX  limits its size, as 512m or 2g (default: 2g); read when the daemon starts\n"
          "  CARAFE_JDK        the JDK whose class library is used\n",
          to);
}

static const Command *find_command(const char *name) {
    for (const Command *command = commands; command < commands + COUNT_OF(commands); command++) {
        if (strcmp(command->name, name) != 0) continue;
        if (!command->run) tool_fail(EXIT_USAGE, "`%s` is not implemented yet", name);
        return command;
    }
    if (name[0] == '-') tool_fail(EXIT_USAGE, "`%s` is not a command; java's options go after `carafe run`", name);
    tool_fail(EXIT_USAGE, "`%s` is not a command; see `carafe --help`", name);
}

static bool asks_for_help(const char *word) { return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0; }

static int run_command(const Command *command, char **words) {
    Invocation invocation = {0};
    for (; *words; words++) {
        if (asks_for_help(*words)) {
            printf("Usage: carafe %s [--json] %s\n\n%s.\n", command->name, command->operand, command->summary);
            return EXIT_SUCCESS;
        }
        if (strcmp(*words, "--json") == 0)
            invocation.json = true;
        else if (**words == '-' || invocation.operand || !*command->operand)
            tool_fail(EXIT_USAGE, "`%s` does not take `%s`; see `carafe %s --help`", command->name, *words,
                      command->name);
        else
            invocation.operand = *words;
    }
    if (!invocation.operand && *command->operand && *command->operand != '[')
        tool_fail(EXIT_USAGE, "`%s` needs %s", command->name, command->operand);
    return command->run(invocation);
}

int main(int argc, char **argv) {
    int status = EXIT_SUCCESS;
    if (argc < 2) {
        print_help(stderr);
        status = EXIT_USAGE;
    } else if (asks_for_help(argv[1]) || strcmp(argv[1], "help") == 0) {
        print_help(stdout);
    } else if (strcmp(argv[1], "--version") == 0) {
        printf("carafe %s (build %s)\n", CARAFE_VERSION, build_id);
    } else {
        status = run_command(find_command(argv[1]), argv + 2);
    }
    if (fflush(stdout) != 0) tool_fail(EXIT_FAILURE, "cannot write the output");
    return status;
}
