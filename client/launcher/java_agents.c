#include "client/launcher/java_agents.h"

#include "client/launcher/command_line.h"
#include "jdk/boot.h"
#include "jdk/instrumentation.h"
#include "layer/manifest.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/jar_reader.h"
#include "runtime/known.h"
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Arena arena;
static VECTOR(AgentDescription) descriptions;

static _Noreturn void refuse(const char *problem, const char *jar) {
    puts("Error occurred during initialization of VM\nagent library failed to init: instrument");
    launcher_fail("%s %s", problem, jar);
}

static bool is_true(Bytes manifest, const char *name) {
    const char *value = manifest_attribute(&arena, manifest, name);
    return value && strcasecmp(value, "true") == 0;
}

static void extend_boot_path(const char *jar, Bytes manifest) {
    char resolved[PATH_MAX];
    char *rest = arena_format(&arena, "%s", manifest_attribute(&arena, manifest, "Boot-Class-Path") ?: "");
    for (char *url; (url = strsep(&rest, " "));) {
        const char *path = *url && realpath(jar, resolved) ? jar_relative_path(&arena, resolved, url) : NULL;
        if (path) options_extend_boot_path(&arena, path);
    }
}

// `option` is the jar, and perhaps an equals sign and the arguments.
static AgentDescription describe(const char *option) {
    const char *equals = strchr(option, '=');
    const char *path = arena_format(&arena, "%.*s", (int)strcspn(option, "="), option);
    Jar *jar = jar_open(path);
    Bytes manifest = jar_read_entry(&arena, jar, MANIFEST_NAME);
    jar_close(jar);
    if (!manifest.data) refuse("Error opening zip file or JAR manifest missing :", path);
    const char *premain_class = manifest_attribute(&arena, manifest, "Premain-Class");
    if (!premain_class) refuse("Failed to find Premain-Class manifest attribute in", path);
    extend_boot_path(path, manifest);
    return (AgentDescription){.jar = path,
                              .premain_class =
                                  arena_format(&arena, "%.*s", (int)strcspn(premain_class, " "), premain_class),
                              .arguments = equals ? equals + 1 : NULL,
                              .can_redefine = is_true(manifest, "Can-Redefine-Classes"),
                              .can_retransform = is_true(manifest, "Can-Retransform-Classes"),
                              .can_prefix_natives = is_true(manifest, "Can-Set-Native-Method-Prefix")};
}

void java_agents_prepare(void) {
    if (options.java_agents.count > MOST_AGENTS) launcher_fail("Error: Carafe takes at most %d agents", MOST_AGENTS);
    VECTOR_EACH (option, &options.java_agents) VECTOR_PUSH(&arena, &descriptions, describe(*option));
}

void java_agents_start(Thread *t) {
    enum { STATUS_OF_ABORT = 128 + SIGABRT };
    VECTOR_EACH (description, &descriptions) {
        if (instrumentation_start_agent(t, description)) continue;
        Handle thrown = handle_new(t, exception_take(t));
        Method *print = KNOWN_METHOD("java/lang/Throwable", "printStackTrace", "()V");
        call_virtual(t, print, *thrown);
        puts("FATAL ERROR in native method: processing of -javaagent failed, processJavaStart failed");
        vm_halt(NULL, STATUS_OF_ABORT);
    }
}
