#include "client/tool/commands.h"
#include "client/tool/watch.h"
#include "wire/installation.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_NUMBER 1e9

void tool_fail(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("carafe: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(status);
}

static bool asks_for_help(const char *word) { return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0; }

static double number_of(const Option *option, const char *text) {
    char *end;
    double number = option->type == OPTION_COUNT ? (double)strtoll(text, &end, 10) : strtod(text, &end);
    if (*end || !(number > 0 && number <= LARGEST_NUMBER))
        tool_fail(EXIT_USAGE, "`%s` needs a number above 0, not `%s`", option->name, text);
    return number;
}

// Takes `--name`, `--name=value` or `--name value`, and returns the last word that it has used.
static char **parse_option(const Command *command, char **words, Invocation *invocation) {
    AUTO_FREE char *name = text_format("%.*s", (int)strcspn(*words, "="), *words);
    const Option *option = option_named(command, name);
    void *place = (char *)invocation + option->offset;
    const char *value = strchr(*words, '=');
    if (option->type == OPTION_SWITCH) {
        if (value) tool_fail(EXIT_USAGE, "`%s` takes no value", option->name);
        *(bool *)place = true;
        return words;
    }
    value = value ? value + 1 : *++words;
    if (!value) tool_fail(EXIT_USAGE, "`%s` needs %s", option->name, option->value);
    if (option->type == OPTION_TEXT) {
        *(const char **)place = value;
    } else {
        *(double *)place = number_of(option, value);
    }
    return words;
}

static int run_command(const Command *command, char **words) {
    Invocation invocation = {0};
    for (bool has_options = true; *words; words++) {
        if (has_options && asks_for_help(*words)) {
            help_print(command);
            return EXIT_SUCCESS;
        }
        if (has_options && strcmp(*words, "--") == 0) {
            has_options = false;
        } else if (has_options && **words == '-') {
            words = parse_option(command, words, &invocation);
        } else if (invocation.operand || !*command->operand) {
            tool_fail(EXIT_USAGE, "`%s` does not take `%s`; see `carafe %s --help`", command->name, *words,
                      command->name);
        } else {
            invocation.operand = *words;
        }
    }
    if (!command->run) tool_fail(EXIT_USAGE, "`%s` is a command of `carafe` itself", command->name);
    if (!invocation.operand && *command->operand && *command->operand != '[')
        tool_fail(EXIT_USAGE, "`%s` needs %s", command->name, command->operand);
    screen_measure();
    return command->run(invocation);
}

int main(int argc, char **argv) {
    int status = EXIT_SUCCESS;
    if (argc < 2) {
        help_print_all(stderr);
        status = EXIT_USAGE;
    } else if (argc > 2 && strcmp(argv[1], "help") == 0) {
        help_print(command_named(argv[2]));
    } else if (asks_for_help(argv[1]) || strcmp(argv[1], "help") == 0) {
        help_print_all(stdout);
    } else if (strcmp(argv[1], "--version") == 0) {
        printf("carafe %s (build %s)\n", CARAFE_VERSION, build_id);
    } else {
        status = run_command(command_named(argv[1]), argv + 2);
    }
    if (fflush(stdout) != 0) tool_fail(EXIT_FAILURE, "cannot write the output");
    return status;
}
