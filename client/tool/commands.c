#include "client/tool/commands.h"

#include <string.h>

#define OPTION(name, value, type, summary)                                                                             \
    { "--" #name, value, type, offsetof(Invocation, name), summary }

static const Option options[] = {
    OPTION(json, "", OPTION_SWITCH, "Print JSON"),
    OPTION(sort, "COLUMN", OPTION_TEXT, "Sort text from A to Z, or numbers from the largest"),
    OPTION(filter, "GLOB", OPTION_TEXT, "Keep the rows in which some text matches"),
    OPTION(limit, "N", OPTION_COUNT, "Keep the first N rows"),
    OPTION(app, "APP", OPTION_TEXT, "Look only in this application's layer"),
    OPTION(show, "PARTS", OPTION_TEXT, "Some of layout,vtable,constants,methods,bytecode,code"),
    OPTION(method, "GLOB", OPTION_TEXT, "Show only the methods with such names"),
    OPTION(all, "", OPTION_SWITCH, "List every row, however many there are"),
    OPTION(locks, "", OPTION_SWITCH, "Add the java.util.concurrent locks (walks the heap)"),
    OPTION(dump, "FILE", OPTION_TEXT, "Write an HPROF file for Eclipse MAT or VisualVM instead"),
    OPTION(interval, "SECONDS", OPTION_SECONDS, "The time between samples (default: 1)"),
    OPTION(count, "N", OPTION_COUNT, "Stop after N samples (default: 1; no end on a terminal)"),
};

#define LISTS "--sort --filter --limit"

static const Command commands[] = {
    {"run", "ARGS...", NULL, "Run a Java program, exactly as `java ARGS...` does", "", "run -jar app.jar"},
    {"warm", "JAR...", NULL, "Load, verify and compile jars ahead of a first run", "", "warm app.jar lib/*.jar"},
    {"home", "", command_home, "Print a JAVA_HOME whose java and javac run on Carafe", "", "home"},
    {"wait", "", command_wait, "Return when the daemon has nothing left to build", "", "wait"},
    {"status", "", command_status, "Show the daemon, the cache's size and hit rate, and problems", "", "status --json"},
    {"apps", "", command_apps, "List the cached applications", LISTS, "apps --sort size --limit 5"},
    {"classes", "[GLOB]", command_classes, "List the cached classes", LISTS " --app",
     "classes 'java.util.*Map'\nclasses --app app.jar --sort compiled"},
    {"class", "NAME", command_class, "Show a cached class, from its layout to its machine code",
     "--show --method --app", "class java.lang.Object --show layout\nclass java.lang.String --method hashCode"},
    {"strings", "[GLOB]", command_strings, "List the shared interned strings", LISTS " --app",
     "strings '*not found*'\nstrings --app app.jar --sort length"},
    {"why", "[APP]", command_why, "Show where the last run's time went, and what missed the cache", "--all",
     "why\nwhy app.jar --all"},
    {"ps", "", command_ps, "List the running jobs", LISTS, "ps --sort private\nps --filter '*gradle*'"},
    {"top", "", command_top, "Watch the jobs, their busiest methods, and the builder", LISTS " --interval --count",
     "top\ntop --count 1 --limit 3"},
    {"stack", "PID", command_stack, "Show a job's threads, locks and deadlocks", "--locks",
     "stack 4711\nstack 4711 --locks --json"},
    {"heap", "PID", command_heap, "Count a job's live objects by class, or dump them", LISTS " --all --dump",
     "heap 4711 --filter 'com.example.*'\nheap 4711 --dump leak.hprof"},
    {"gcstat", "PID", command_gcstat, "Watch a job's heap and collections", "--interval --count",
     "gcstat 4711\ngcstat 4711 --interval 5 --count 12"},
    {"evict", "APP", command_evict, "Drop an application from the cache", "", "evict app.jar"},
    {"clean", "", command_clean, "Drop everything from the cache", "", "clean"},
    {"verify", "", command_verify, "Check every layer, and drop the damaged", "", "verify"},
    {"stop", "", command_stop, "Stop the daemon; running jobs go on", "", "stop"},
};

enum { LONGEST_WORD = 24, MOST_TYPOS = 2 };

// How many letters have to be added, dropped, changed or swapped.
static int typos_between(const char *a, const char *b) {
    int rows = (int)strnlen(a, LONGEST_WORD), columns = (int)strnlen(b, LONGEST_WORD);
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {0};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            int least = i + j;
            if (i && j)
                least = MIN(cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]), MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = least;
        }
    }
    return cost[rows][columns];
}

typedef struct Guess {
    const char *word;
    int typos;
} Guess;

static void consider(Guess *best, const char *given, const char *word) {
    int typos = typos_between(given, word);
    if (typos <= MOST_TYPOS && typos < (int)strlen(given) && (!best->word || typos < best->typos))
        *best = (Guess){word, typos};
}

const Command *command_named(const char *name) {
    Guess guess = {0};
    for (const Command *command = commands; command < commands + COUNT_OF(commands); command++) {
        if (strcmp(command->name, name) == 0) return command;
        consider(&guess, name, command->name);
    }
    if (name[0] == '-') tool_fail(EXIT_USAGE, "`%s` is not a command; java's options go after `carafe run`", name);
    if (guess.word) tool_fail(EXIT_USAGE, "`%s` is not a command; did you mean `carafe %s`?", name, guess.word);
    tool_fail(EXIT_USAGE, "`%s` is not a command; see `carafe --help`", name);
}

static bool takes(const Command *command, const Option *option) {
    return option == options ? command->run != NULL : strstr(command->options, option->name) != NULL;
}

const Option *option_named(const Command *command, const char *name) {
    Guess guess = {0};
    for (const Option *option = options; option < options + COUNT_OF(options); option++) {
        if (!takes(command, option)) continue;
        if (strcmp(option->name, name) == 0) return option;
        consider(&guess, name, option->name);
    }
    if (guess.word)
        tool_fail(EXIT_USAGE, "`%s` does not take `%s`; did you mean `%s`?", command->name, name, guess.word);
    tool_fail(EXIT_USAGE, "`%s` does not take `%s`; see `carafe %s --help`", command->name, name, command->name);
}

static void print_row(FILE *to, const char *name, const char *value, int width, const char *summary) {
    fprintf(to, "  %s %-*s %s\n", name, width - (int)strlen(name), value, summary);
}

void help_print_all(FILE *to) {
    fputs("Usage: carafe COMMAND [OPERAND] [OPTIONS]\n\nA JVM that starts programs from a shared cache.\n\n", to);
    for (const Command *command = commands; command < commands + COUNT_OF(commands); command++)
        print_row(to, command->name, command->operand, 14, command->summary);
    fputs("\n`carafe COMMAND --help` shows a command's options, with examples.\n"
          "APP is an application's name or key in `carafe apps`, or a jar's file name.\n\n"
          "  CARAFE_DIR        holds the cache (default: carafe in the XDG cache folder)\n"
          "  CARAFE_CACHE_MAX  limits its size from the daemon's next start (default: 2g)\n"
          "  CARAFE_JDK        the JDK whose class library is used\n"
          "  NO_COLOR          keeps a terminal's output plain\n",
          to);
}

void help_print(const Command *command) {
    printf("Usage: carafe %s%s%s%s\n\n%s.\n\n", command->name, *command->operand ? " " : "", command->operand,
           command->run ? " [OPTIONS]" : "", command->summary);
    for (const Option *option = options; option < options + COUNT_OF(options); option++)
        if (takes(command, option)) print_row(stdout, option->name, option->value, 18, option->summary);
    puts(command->run ? "\nExamples:" : "Examples:");
    for (const char *line = command->examples; *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        printf("  carafe %.*s\n", length, line);
        line += length;
    }
}
