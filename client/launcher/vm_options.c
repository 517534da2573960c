#include "client/launcher/vm_options.h"

#include "base/log.h"
#include "client/launcher/command_line.h"
#include "client/launcher/files.h"
#include "client/launcher/heap_options.h"
#include "client/launcher/words.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Arena *const arena = &command_line_arena;

static _Noreturn void creation_fail(void) {
    launcher_fail("Error: Could not create the Java Virtual Machine.\n"
                  "Error: A fatal exception has occurred. Program will exit.");
}

void vm_option_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    creation_fail();
}

void vm_initialization_fail(const char *why) {
    printf("Error occurred during initialization of VM\n%s\n", why);
    exit(1);
}

void vm_option_warn(const char *message) { fprintf(stderr, "Carafe warning: %s\n", message); }

void vm_property_set(const char *name, const char *value) {
    VECTOR_PUSH(arena, &options.properties, (Property){name, value});
}

// The module system reads its options from properties, numbered from 0 where an option may be repeated.
static const struct {
    char option[24], property[32];
    bool repeats;
} module_options[] = {
    {"--add-reads=", "jdk.module.addreads", true},
    {"--add-exports=", "jdk.module.addexports", true},
    {"--add-opens=", "jdk.module.addopens", true},
    {"--add-modules=", "jdk.module.addmods", true},
    {"--patch-module=", "jdk.module.patch", true},
    {"--enable-native-access=", "jdk.module.enable.native.access", true},
    {"--module-path=", "jdk.module.path", false},
    {"--upgrade-module-path=", "jdk.module.upgrade.path", false},
    {"--limit-modules=", "jdk.module.limitmods", false},
};

static bool apply_module_option(const char *word) {
    static uint32_t uses[COUNT_OF(module_options)];
    for (size_t i = 0; i < COUNT_OF(module_options); i++) {
        const char *value = text_after(word, module_options[i].option), *name = module_options[i].property;
        if (!value) continue;
        vm_property_set(module_options[i].repeats ? arena_format(arena, "%s.%u", name, uses[i]++) : name, value);
        return true;
    }
    return false;
}

static bool is_reserved_for_modules(const char *name) {
    for (size_t i = 0; i < COUNT_OF(module_options); i++) {
        const char *rest = text_after(name, module_options[i].property);
        if (rest && (!*rest || *rest == '.')) return true;
    }
    return false;
}

static bool apply_property(const char *word) {
    const char *definition = text_after(word, "-D");
    if (!definition) return false;
    const char *end = strchrnul(definition, '=');
    const char *name = arena_format(arena, "%.*s", (int)(end - definition), definition);
    const char *value = *end ? end + 1 : "";
    if (strcmp(name, "java.class.path") == 0) {
        options.class_path = value;
    } else if (is_reserved_for_modules(name)) {
        vm_option_warn(arena_format(arena, "ignoring -D%s, whose name is reserved for the module system", name));
    } else {
        vm_property_set(name, value);
    }
    return true;
}

static bool apply_assertions(const char *word) {
    bool enabled = word[1] == 'e';
    if (text_is_one_of(word, "-esa -enablesystemassertions -dsa -disablesystemassertions")) {
        options.system_assertions = enabled;
        return true;
    }
    const char *colon = strchrnul(word, ':');
    const char *option = arena_format(arena, "%.*s", (int)(colon - word), word);
    if (!text_is_one_of(option, "-ea -enableassertions -da -disableassertions")) return false;
    const char *name = *colon ? colon + 1 : colon;
    size_t length = strlen(name);
    bool is_package = length >= 3 && strcmp(name + length - 3, "...") == 0;
    if (is_package) name = arena_format(arena, "%.*s", (int)length - 3, name);
    if (length) {
        VECTOR_PUSH(arena, &options.assertion_rules, (AssertionRule){name, is_package, enabled});
    } else {
        options.user_assertions = enabled;
    }
    return true;
}

static bool apply_size(const char *word) {
    const struct {
        const char *option, *meaning;
        size_t *size, least, most;
    } rows[] = {
        {"-Xms", "initial heap size", &options.heap_initial, 0, SIZE_MAX},
        {"-Xmx", "maximum heap size", &options.heap_max, 1, SIZE_MAX},
        {"-Xmn", "initial young generation size", &options.young_initial, 1, SIZE_MAX},
        {"-Xss", "thread stack size", &options.stack_size, 0, GIB},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *value = text_after(word, rows[i].option);
        if (!value) continue;
        if (!size_parse(value, rows[i].size) || *rows[i].size < rows[i].least || *rows[i].size > rows[i].most)
            vm_option_fail("Invalid %s: %s", rows[i].meaning, word);
        if (rows[i].size == &options.young_initial) options.young_max = options.young_initial;
        return true;
    }
    return false;
}

static bool apply_mode(const char *word) {
    if (text_is_one_of(word, "-Xint -Xcomp -Xmixed")) {
        options.execution = word[2] == 'i' ? EXECUTE_INTERPRETED : word[2] == 'c' ? EXECUTE_COMPILED : EXECUTE_MIXED;
    } else if (text_is_one_of(word, "-Xshare:off -Xshare:on -Xshare:auto")) {
        options.share = strstr(word, ":off") ? SHARE_OFF : strstr(word, ":on") ? SHARE_ON : SHARE_AUTO;
    } else if (text_is_one_of(word, "-Xverify -Xverify:all -verify -Xfuture")) {
        options.verify = VERIFY_ALL;
    } else if (text_is_one_of(word, "-Xverify:remote -verifyremote")) {
        options.verify = VERIFY_REMOTE;
    } else if (text_is_one_of(word, "-Xverify:none -noverify")) {
        vm_option_warn("-Xverify:none and -noverify are deprecated");
        options.verify = VERIFY_NONE;
    } else if (text_is_one_of(word, "-verbose -verbose:class")) {
        log_set_verbose("class+load", false, true);
    } else if (strcmp(word, "--enable-preview") == 0) {
        options.enable_preview = true;
    } else if (strcmp(word, "-Xbatch") == 0) {
        options.waits_for_code = true;
    } else if (strcmp(word, "-Xrs") == 0) {
        options.reduce_signals = true;
    } else {
        return false;
    }
    return true;
}

static bool apply_java_agent(const char *word) {
    const char *agent = text_after(word, "-javaagent:");
    if (agent) VECTOR_PUSH(arena, &options.java_agents, agent);
    return agent && apply_module_option("--add-modules=java.instrument");
}

static bool apply_boot_class_path(const char *word) {
    const char *more = text_after(word, "-Xbootclasspath/a:");
    if (more) {
        options_extend_boot_path(arena, more);
    } else if (text_after(word, "-Xbootclasspath:") || text_after(word, "-Xbootclasspath/p:")) {
        vm_option_fail("%.*s is no longer a supported option.", (int)strcspn(word, ":"), word);
    }
    return more;
}

// Options that tune or log parts of HotSpot that Carafe does not have.
static bool is_without_effect(const char *word) {
    return text_is_one_of(word, "-Xnoclassgc -noclassgc -Xcheck:jni -Xdebug -Xnoagent "
                                "-verbose:jni -verbose:module") ||
           text_after(word, "-Xmaxf") || text_after(word, "-Xminf") || text_after(word, "-Xmaxjitcodesize") ||
           text_after(word, "--illegal-access=");
}

static bool is_native_agent(const char *word) {
    return text_after(word, "-agentlib:") || text_after(word, "-agentpath:") || text_after(word, "-Xrun");
}

static void apply_word(const char *word, bool ignore_unknown) {
    if (is_native_agent(word)) vm_option_fail("Carafe does not support native agents or debuggers: %s", word);
    const char *flag = text_after(word, "-XX:");
    if (flag) {
        if (!vm_flag_apply(flag) && !ignore_unknown)
            vm_option_fail("Unrecognized VM option '%s'", flag + (*flag == '+' || *flag == '-'));
    } else if (!(apply_property(word) || apply_size(word) || apply_mode(word) || apply_module_option(word) ||
                 apply_assertions(word) || apply_boot_class_path(word) || apply_java_agent(word) ||
                 heap_options_apply_word(word) || is_without_effect(word) || ignore_unknown)) {
        vm_option_fail("Unrecognized option: %s", word);
    }
}

static void add_argument(const char *word) {
    const char *path = text_after(word, "-XX:VMOptionsFile=");
    if (!path) {
        VECTOR_PUSH(arena, &options.vm_arguments, word);
        return;
    }
    const char *text = (const char *)file_read(arena, path).data;
    if (!text) vm_option_fail("Could not open options file '%s'", path);
    if (!words_of_variable(arena, text, &options.vm_arguments)) vm_option_fail("Unmatched quote in %s", path);
}

static void add_variable(const char *name) {
    const char *text = getenv(name);
    if (!text) return;
    fprintf(stderr, "Picked up %s: %s\n", name, text);
    TextList words = {0};
    if (!words_of_variable(arena, text, &words)) vm_option_fail("Unmatched quote in %s", name);
    VECTOR_EACH (word, &words) add_argument(*word);
}

static void check_stack_size(void) {
    enum { LEAST_STACK_KIB = 136 };
    if (options.stack_size && options.stack_size < LEAST_STACK_KIB * KIB) {
        printf("\nThe Java thread stack size specified is too small. Specify at least %dk\n", LEAST_STACK_KIB);
        creation_fail();
    }
}

void vm_options_apply(TextList words) {
    add_variable("JAVA_TOOL_OPTIONS");
    const char *launcher_class_path = options.class_path;
    uint32_t from_variable = options.vm_arguments.count;
    VECTOR_EACH (word, &words) add_argument(*word);
    add_variable("_JAVA_OPTIONS");

    bool ignore_unknown = false;
    VECTOR_EACH (word, &options.vm_arguments) ignore_unknown |= strcmp(*word, "-XX:+IgnoreUnrecognizedVMOptions") == 0;
    for (uint32_t i = 0; i < options.vm_arguments.count; i++) {
        apply_word(options.vm_arguments.items[i], ignore_unknown);
        if (i < from_variable && launcher_class_path) options.class_path = launcher_class_path;
    }
    if (!options.class_path) options.class_path = "";
    heap_options_finish();
    check_stack_size();
    if (options.print_flags) vm_flags_print();
}
