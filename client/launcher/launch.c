#include "client/launcher/launch.h"

#include "jdk/platform_string.h"
#include "jdk/properties.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include <stdio.h>

#define HELPER(name, descriptor) KNOWN_METHOD("sun/launcher/LauncherHelper", name, descriptor)

static void print_version(Thread *t, bool to_stdout) {
    call_static(t, KNOWN_METHOD("java/lang/VersionProps", "print", "(Z)V"), !to_stdout);
}

static void print_full_version(bool to_stdout) {
    fprintf(to_stdout ? stdout : stderr, to_stdout ? "openjdk %s\n" : "openjdk full version \"%s\"\n", jdk_version());
}

static void print_help(Thread *t, bool to_stdout) {
    Ref name = string_new(t, "java");
    if (name) call_static(t, HELPER("initHelpMessage", "(Ljava/lang/String;)V"), name);
    if (!t->exception) call_static(t, HELPER("printHelpMessage", "(Z)V"), !to_stdout);
}

static void print_settings(Thread *t, const char *option) {
    Ref text = platform_string_new(t, option);
    if (!text) return;
    call_static(t, HELPER("showSettings", "(ZLjava/lang/String;JJJ)V"), true, text, (int64_t)options.heap_initial,
                (int64_t)options.heap_max, (int64_t)options.stack_size);
}

static void describe_module(Thread *t, const char *name) {
    Ref text = platform_string_new(t, name);
    if (text) call_static(t, HELPER("describeModule", "(Ljava/lang/String;)V"), text);
}

// The helper prints java's message and exits if the class is missing or has no proper main method.
static Class *load_main_class(Thread *t) {
    static const int32_t helper_modes[] = {
        [LAUNCH_CLASS] = 1, [LAUNCH_JAR] = 2, [LAUNCH_MODULE] = 3, [LAUNCH_SOURCE] = 4};
    Ref name = platform_string_new(t, launch_main_name());
    if (!name) return NULL;
    Value mirror = call_static(t, HELPER("checkAndLoadMain", "(ZILjava/lang/String;)Ljava/lang/Class;"), true,
                               helper_modes[options.launch_mode], name);
    if (!t->exception) return mirror_class(mirror.ref);
    fputs("Error: A JNI error has occurred, please check your installation and try again\n", stderr);
    return NULL;
}

static void run_main(Thread *t, const Launch *launch) {
    Class *main_class = load_main_class(t);
    if (!main_class || launch->action == ACTION_DRY_RUN || !class_initialize(t, main_class)) return;
    Method *main = class_find_method(main_class, SYMBOL("main"), SYMBOL("([Ljava/lang/String;)V"));
    CHECK(main);
    Ref arguments = platform_string_array_new(t, launch->arguments);
    if (arguments) call_java(t, main, arguments);
}

// What options ask to have printed before anything else happens.
static void print_preamble(Thread *t, const Launch *launch) {
    if (launch->show_settings) print_settings(t, launch->show_settings);
    if (launch->show_module_resolution && !t->exception) call_static(t, HELPER("showResolvedModules", "()V"));
    if ((launch->show_version || launch->action == ACTION_VERSION) && !t->exception)
        print_version(t, launch->print_to_stdout);
}

int launch_run(Thread *t, const Launch *launch) {
    print_preamble(t, launch);
    if (t->exception) return 1;
    switch (launch->action) {
    case ACTION_VERSION:
    case ACTION_VALIDATE_MODULES: break;  // Starting the module system has done that.
    case ACTION_FULL_VERSION: print_full_version(launch->print_to_stdout); break;
    case ACTION_HELP: print_help(t, launch->print_to_stdout); break;
    case ACTION_EXTRA_HELP: call_static(t, HELPER("printXUsageMessage", "(Z)V"), !launch->print_to_stdout); break;
    case ACTION_LIST_MODULES: call_static(t, HELPER("listModules", "()V")); break;
    case ACTION_DESCRIBE_MODULE: describe_module(t, launch->described_module); break;
    case ACTION_RUN:
    case ACTION_DRY_RUN:
        if (options.launch_mode == LAUNCH_NOTHING) {
            print_help(t, false);
            return 1;
        }
        run_main(t, launch);
    }
    return t->exception != 0;
}
