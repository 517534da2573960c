// The commands and their options, as the parser and --help see them.
#pragma once

#include "client/tool/tool.h"
#include <stdio.h>

typedef enum OptionType { OPTION_SWITCH, OPTION_TEXT, OPTION_COUNT, OPTION_SECONDS } OptionType;

typedef struct Option {
    const char *name, *value;
    OptionType type;
    size_t offset;  // In Invocation.
    const char *summary;
} Option;

typedef struct Command {
    const char *name;
    const char *operand;     // In brackets if it may be left out; empty if there is none.
    int (*run)(Invocation);  // NULL for those that `carafe` itself carries out.
    const char *summary;
    const char *options;   // The names of those that it takes beside --json, with spaces between.
    const char *examples;  // A line for each.
} Command;

// These end the tool with a suggestion if there is no such thing.
const Command *command_named(const char *name);
const Option *option_named(const Command *command, const char *name);

void help_print_all(FILE *to);
void help_print(const Command *command);
