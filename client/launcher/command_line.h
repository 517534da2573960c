// Reading java's command line. A mistake in it ends the process with java's message and status.
#pragma once

#include "base/options.h"
#include "wire/jdk_tools.h"

#define CLASS_PATH_OPTIONS "-cp -classpath --class-path"

// What the launcher does once the VM has started. The first few print something and run no program.
typedef enum LaunchAction {
    ACTION_RUN,
    ACTION_DRY_RUN,
    ACTION_VERSION,
    ACTION_FULL_VERSION,
    ACTION_HELP,
    ACTION_EXTRA_HELP,
    ACTION_LIST_MODULES,
    ACTION_DESCRIBE_MODULE,
    ACTION_VALIDATE_MODULES,
} LaunchAction;

// The part of the command line that is not the VM's business.
typedef struct Launch {
    LaunchAction action;
    bool show_version, show_module_resolution;
    bool print_to_stdout;          // The options with two dashes print there, the older ones on standard error.
    const char *show_settings;     // The whole -XshowSettings option, or NULL.
    const char *described_module;  // For ACTION_DESCRIBE_MODULE.
    TextList arguments;            // For main.
} Launch;

// Fills in `options` and the result from the environment and the arguments to `tool`, which end with NULL.
Launch command_line_parse(const JdkTool *tool, char **arguments);

// The class, jar or module whose main method runs: options.launch_target, unless that is a source file.
const char *launch_main_name(void);

// Holds everything that parsing allocates, for the life of the process.
extern Arena command_line_arena;

// Prints a line on standard error and exits with status 1.
_Noreturn void launcher_fail(const char *format, ...) PRINTF_LIKE(1, 2);

// What follows `prefix` in `text`, or NULL if `text` does not start with it.
const char *text_after(const char *text, const char *prefix);

// Whether `word` is one of the space-separated `words`.
bool text_is_one_of(const char *word, const char *words);
