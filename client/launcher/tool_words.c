#include "client/launcher/tool_words.h"

#include "client/launcher/command_line.h"
#include "client/launcher/files.h"
#include "client/launcher/words.h"
#include <stdlib.h>
#include <string.h>

static Arena *const arena = &command_line_arena;

static void add_vm_options(TextList *words, const JdkTool *tool, char **arguments) {
    const char *class_path = getenv("CLASSPATH");
    if (class_path)
        VECTOR_PUSH(arena, words, arena_format(arena, "-Denv.class.path=%s", class_path_expand(arena, class_path)));
    CHECK(words_of_variable(arena, tool->vm_options, words));
    for (; *arguments; arguments++) {
        const char *option = text_after(*arguments, "-J");
        if (option && !*option) launcher_fail("Error: The -J option should not be followed by a space.");
        if (option) VECTOR_PUSH(arena, words, option);
    }
}

static const char *with_wildcards_expanded(const char *previous, const char *word) {
    if (text_is_one_of(previous, CLASS_PATH_OPTIONS)) return class_path_expand(arena, word);
    const char *class_path = text_after(word, "--class-path=");
    return class_path ? arena_format(arena, "--class-path=%s", class_path_expand(arena, class_path)) : word;
}

// Left to itself, jshell runs snippets in a second VM that it steers as a debugger, which Carafe does not support.
static bool needs_local_execution(const JdkTool *tool, char **arguments) {
    while (*arguments && !text_after(*arguments, "--execution") && !text_after(*arguments, "-execution")) arguments++;
    return strcmp(tool->name, "jshell") == 0 && !*arguments;
}

TextList tool_words(const JdkTool *tool, char **arguments) {
    TextList words = {0};
    add_vm_options(&words, tool, arguments);
    VECTOR_PUSH(arena, &words, "-m");
    VECTOR_PUSH(arena, &words, tool->main);
    if (needs_local_execution(tool, arguments)) VECTOR_PUSH(arena, &words, "--execution=local");
    for (const char *previous = ""; *arguments; previous = *arguments++) {
        if (text_after(*arguments, "-J")) continue;
        VECTOR_PUSH(arena, &words,
                    tool->expands_wildcards ? with_wildcards_expanded(previous, *arguments) : *arguments);
    }
    return words;
}
