// The command line. An input is a list of texts, each ended by a NUL: the name of the program, the content of every
// file that it opens, the value of the variables that hold options, and then its arguments.
#include "base/log.h"
#include "client/launcher/command_line.h"
#include "heap/sizes.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PROGRAM, FILE_CONTENT, VARIABLE, FIRST_ARGUMENT };

void sizes_describe(UNUSED Options *all) {}  // In place of the heap.

static void parse(Bytes input) {
    Arena *arena = &command_line_arena;
    char *text = memcpy(arena_allocate(arena, input.length + 1), input.data, input.length);
    VECTOR(char *) texts = {0};
    for (char *at = text; at < text + input.length; at += strlen(at) + 1) VECTOR_PUSH(arena, &texts, at);
    if (texts.count < FIRST_ARGUMENT) return;
    VECTOR_PUSH(arena, &texts, NULL);

    static const char *const variables[] = {"JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH"};
    const char *value = texts.items[VARIABLE], *content = texts.items[FILE_CONTENT];
    char *environment[2] = {NULL};
    if (*value)
        environment[0] = arena_format(arena, "%s=%s", variables[(uint8_t)*value % COUNT_OF(variables)], value + 1);
    environ = arena_copy(arena, environment, sizeof environment);
    fuzz_replace_files((Bytes){(const uint8_t *)content, strlen(content)});
    command_line_parse(jdk_tool_named(texts.items[PROGRAM]) ?: jdk_tool_named("java"), texts.items + FIRST_ARGUMENT);
}

int LLVMFuzzerInitialize(UNUSED int *count, UNUSED char ***arguments) { return 0; }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length) {
    char **environment = environ;
    fuzz_try(parse, (Bytes){data, length});
    environ = environment;
    fuzz_replace_files((Bytes){0});
    log_reset();
    options = (Options){0};
    arena_free(&command_line_arena);
    return 0;
}
