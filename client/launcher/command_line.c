#include "client/launcher/command_line.h"

#include "client/launcher/files.h"
#include "client/launcher/tool_words.h"
#include "client/launcher/vm_options.h"
#include "client/launcher/words.h"
#include "wire/home.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Arena command_line_arena;
static Arena *const arena = &command_line_arena;

#define MODULE_PATH_OPTIONS "-p --module-path --upgrade-module-path"
#define MODULE_LIST_OPTIONS                                                                                            \
    "--add-modules --enable-native-access --limit-modules --add-exports --add-opens --add-reads --patch-module"
#define OPTIONS_WITH_VALUE                                                                                             \
    CLASS_PATH_OPTIONS " " MODULE_PATH_OPTIONS " " MODULE_LIST_OPTIONS " -d --describe-module --source"

void launcher_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(1);
}

const char *text_after(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool text_is_one_of(const char *word, const char *words) {
    size_t length = strlen(word);
    if (length == 0 || strchr(word, ' ')) return false;
    for (const char *at = words; (at = strstr(at, word)); at++) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length])) return true;
    }
    return false;
}

// Argument files are expanded up to the main class, so the words are followed closely enough to know where that is.
typedef struct Expansion {
    TextList words;
    bool expects_value, seen_main, files_disabled;
} Expansion;

static void expansion_add(Expansion *e, const char *word) {
    VECTOR_PUSH(arena, &e->words, word);
    if (e->seen_main) return;
    e->seen_main = word[0] == '-' ? text_after(word, "--module=") != NULL : !e->expects_value;
    e->expects_value = text_is_one_of(word, OPTIONS_WITH_VALUE);
    e->files_disabled |= strcmp(word, "--disable-@files") == 0;
}

static void expand_word(Expansion *e, const char *word) {
    if (e->seen_main || e->files_disabled || word[0] != '@' || !word[1]) {
        expansion_add(e, word);
    } else if (word[1] == '@') {
        expansion_add(e, word + 1);
    } else {
        Bytes text = file_read(arena, word + 1);
        if (!text.data) launcher_fail("Error: could not open `%s'", word + 1);
        TextList words = words_of_argument_file(arena, text);
        VECTOR_EACH (inner, &words) expansion_add(e, *inner);
    }
}

static bool ends_options(const char *word) {
    return text_after(word, "--module=") ||
           text_is_one_of(word, "-jar -m --module --dry-run -h -help --help -? -version --version -fullversion "
                                "--full-version -X --help-extra");
}

static void expand_variable(Expansion *e, const char *name) {
    const char *text = getenv(name);
    if (!text) return;
    fprintf(stderr, "NOTE: Picked up %s: %s\n", name, text);
    TextList words = {0};
    if (!words_of_variable(arena, text, &words))
        launcher_fail("Error: Unmatched quote in environment variable %s", name);
    VECTOR_EACH (word, &words) {
        uint32_t first = e->words.count;
        expand_word(e, *word);
        for (uint32_t i = first; i < e->words.count; i++) {
            const char *added = e->words.items[i];
            if (!ends_options(added)) continue;
            if (added == *word)
                launcher_fail("Error: Option %s is not allowed in environment variable %s", added, name);
            launcher_fail("Error: Option %s in %s is not allowed in environment variable %s", added, *word, name);
        }
        if (e->seen_main) launcher_fail("Error: Cannot specify main class in environment variable %s", name);
    }
}

typedef struct Parser {
    TextList words;
    uint32_t next;
    Launch launch;
    TextList vm_words;
} Parser;

static void add_vm_word(Parser *p, const char *word) { VECTOR_PUSH(arena, &p->vm_words, word); }

// If `word` is one of `names`, returns its value: the next word, or for an option with two dashes what follows "=".
static const char *take_value(Parser *p, const char *word, const char *names, const char *requirement) {
    const char *equals = word[1] == '-' ? strchr(word, '=') : NULL;
    const char *name = equals ? arena_format(arena, "%.*s", (int)(equals - word), word) : word;
    if (!text_is_one_of(name, names)) return NULL;
    const char *value = equals ? equals + 1 : p->next < p->words.count ? p->words.items[p->next++] : NULL;
    bool takes_anything = strcmp(names, CLASS_PATH_OPTIONS) == 0;
    if (!value || (!takes_anything && (!*value || (!equals && *value == '-'))))
        launcher_fail("Error: %s requires %s", word, requirement);
    return value;
}

static void choose_mode(LaunchMode mode, const char *word) {
    if (options.launch_mode == LAUNCH_SOURCE) launcher_fail("Error: Option %s is not allowed with --source", word);
    options.launch_mode = mode;
}

static bool parse_option_with_value(Parser *p, const char *word) {
    const char *value;
    if ((value = take_value(p, word, CLASS_PATH_OPTIONS, "class path specification"))) {
        options.class_path = class_path_expand(arena, value);
    } else if ((value = take_value(p, word, MODULE_PATH_OPTIONS, "module path specification")) ||
               (value = take_value(p, word, MODULE_LIST_OPTIONS, "modules to be specified"))) {
        const char *name = strcmp(word, "-p") == 0 ? "--module-path" : word;
        add_vm_word(p, arena_format(arena, "%.*s=%s", (int)strcspn(name, "="), name, value));
    } else if ((value = take_value(p, word, "-m --module", "module name"))) {
        choose_mode(LAUNCH_MODULE, word);
        options.launch_target = value;
        add_vm_word(p, arena_format(arena, "-Djdk.module.main=%.*s", (int)strcspn(value, "/"), value));
    } else if ((value = take_value(p, word, "--source", "source version"))) {
        options.launch_mode = LAUNCH_SOURCE;
        add_vm_word(p, arena_format(arena, "-Djdk.internal.javac.source=%s", value));
    } else if ((value = take_value(p, word, "-d --describe-module", "module name"))) {
        p->launch.action = ACTION_DESCRIBE_MODULE;
        p->launch.described_module = value;
    }
    return value;
}

// These end the command line: what follows them is not looked at.
static bool parse_final_option(Parser *p, const char *word) {
    if (text_is_one_of(word, "-version --version")) {
        p->launch.action = ACTION_VERSION;
    } else if (text_is_one_of(word, "-fullversion --full-version")) {
        p->launch.action = ACTION_FULL_VERSION;
    } else if (text_is_one_of(word, "-h -help -? --help")) {
        p->launch.action = ACTION_HELP;
    } else if (text_is_one_of(word, "-X --help-extra")) {
        p->launch.action = ACTION_EXTRA_HELP;
    } else {
        return false;
    }
    p->launch.print_to_stdout = word[1] == '-';
    p->next = p->words.count;
    return true;
}

static void parse_option(Parser *p, const char *word) {
    if (parse_option_with_value(p, word) || parse_final_option(p, word)) return;
    if (strcmp(word, "-jar") == 0) {
        if (p->next == p->words.count) launcher_fail("Error: -jar requires jar file specification");
        choose_mode(LAUNCH_JAR, word);
    } else if (text_is_one_of(word, "-showversion --show-version")) {
        p->launch.show_version = true;
        p->launch.print_to_stdout = word[1] == '-';
    } else if (strcmp(word, "--dry-run") == 0) {
        p->launch.action = ACTION_DRY_RUN;
    } else if (strcmp(word, "--list-modules") == 0) {
        p->launch.action = ACTION_LIST_MODULES;
    } else if (strcmp(word, "--validate-modules") == 0) {
        p->launch.action = ACTION_VALIDATE_MODULES;
        add_vm_word(p, "-Djdk.module.validation=true");
    } else if (strcmp(word, "--show-module-resolution") == 0) {
        p->launch.show_module_resolution = true;
    } else if (strcmp(word, "-XshowSettings") == 0 || text_after(word, "-XshowSettings:")) {
        p->launch.show_settings = word;
    } else if (strcmp(word, "-Xdiag") == 0) {
        add_vm_word(p, "-Dsun.java.launcher.diag=true");
    } else if (text_after(word, "-Djava.class.path=")) {
        options.class_path = strchr(word, '=') + 1;
    } else if (text_after(word, "-mx") || text_after(word, "-ms") || text_after(word, "-ss")) {
        add_vm_word(p, arena_format(arena, "-X%s", word + 1));
    } else if (!text_is_one_of(word, "-server -client --disable-@files") && !text_after(word, "-splash:")) {
        add_vm_word(p, word);
    }
}

static bool is_source_file(const char *word) {
    const char *dot = strrchr(word, '.');
    return dot && strcmp(dot, ".java") == 0 && access(word, F_OK) == 0;
}

static void parse_target(Parser *p) {
    const char *target = p->words.items[p->next++];
    options.launch_target = target;
    if (options.launch_mode == LAUNCH_NOTHING) {
        options.launch_mode = is_source_file(target) ? LAUNCH_SOURCE : LAUNCH_CLASS;
        if (!options.class_path) options.class_path = ".";
    }
    if (options.launch_mode == LAUNCH_SOURCE) {
        add_vm_word(p, "--add-modules=ALL-DEFAULT");
        p->next--;  // The source launcher takes the file as its first argument.
    } else if (options.launch_mode == LAUNCH_JAR) {
        JarState state = jar_check(target);
        if (state == JAR_UNREADABLE) launcher_fail("Error: Unable to access jarfile %s", target);
        if (state == JAR_CORRUPT) launcher_fail("Error: Invalid or corrupt jarfile %s", target);
        options.class_path = target;
    }
}

const char *launch_main_name(void) {
    return options.launch_mode == LAUNCH_SOURCE ? "jdk.compiler/com.sun.tools.javac.launcher.Main"
                                                : options.launch_target;
}

static const char *command_text(TextList arguments) {
    size_t length = strlen(launch_main_name());
    VECTOR_EACH (argument, &arguments) length += 1 + strlen(*argument);
    char *text = arena_allocate(arena, length + 1);
    char *end = stpcpy(text, launch_main_name());
    VECTOR_EACH (argument, &arguments) end = stpcpy(stpcpy(end, " "), *argument);
    return text;
}

static TextList java_words(char **arguments) {
    Expansion expansion = {0};
    expand_variable(&expansion, "JDK_JAVA_OPTIONS");
    for (; *arguments; arguments++) expand_word(&expansion, *arguments);
    const char *class_path = getenv("CLASSPATH");
    if (class_path) options.class_path = class_path_expand(arena, class_path);
    return expansion.words;
}

static void choose_homes(void) {
    options.jdk_home = jdk_choose(arena);
    if (!options.jdk_home) launcher_fail("carafe: " JDK_REFUSAL, getenv("CARAFE_JDK"));
    options.java_home = home_find(arena, options.jdk_home, options.share != SHARE_OFF) ?: options.jdk_home;
}

Launch command_line_parse(const JdkTool *tool, char **arguments) {
    Parser p = {.words = *tool->main ? tool_words(tool, arguments) : java_words(arguments)};
    while (!options.launch_target && p.next < p.words.count) {
        if (p.words.items[p.next][0] == '-') {
            parse_option(&p, p.words.items[p.next++]);
        } else {
            parse_target(&p);
        }
    }
    for (; p.next < p.words.count; p.next++) VECTOR_PUSH(arena, &p.launch.arguments, p.words.items[p.next]);

    vm_property_set("sun.java.launcher", "SUN_STANDARD");
    if (options.launch_target) {
        vm_property_set("sun.java.command", command_text(p.launch.arguments));
    } else {
        options.launch_mode = LAUNCH_NOTHING;
    }
    vm_options_apply(p.vm_words);
    choose_homes();
    if (*tool->main && !options_property("application.home")) vm_property_set("application.home", options.java_home);
    return p.launch;
}
