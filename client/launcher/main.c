// The `carafe` command. `carafe run` is a job; every other command but `warm` belongs to carafe-tool, which links more.
// Called by the name of one of the JDK's programs (wire/home.h), it is that program.
#include "base/activity.h"
#include "client/launcher/java_agents.h"
#include "client/launcher/launch.h"
#include "client/launcher/warm.h"
#include "diagnostics/agent.h"
#include "diagnostics/crash.h"
#include "jdk/boot.h"
#include "jdk/signals.h"
#include "jni/malloc_tuning.h"
#include "layer/job.h"
#include "wire/installation.h"
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static _Noreturn void exec_tool(char **arguments) {
    const char *tool = installation_program("carafe-tool");
    if (!tool) launcher_fail("carafe: cannot find the folder that it runs from");
    execv(tool, arguments);
    launcher_fail("carafe: cannot run %s: %s", tool, strerror(errno));
}

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

// Native code keeps the addresses of its blocks in Java objects, where LeakSanitizer cannot see them.
__attribute__((visibility("default"))) int __lsan_is_turned_off(void) { return 1; }
#endif

// Everything between the command line and the first Java code.
static Thread *create_job_vm(void) {
    address_space_reserve();
    const char *obstacle = job_attach();
    if (obstacle && options.share == SHARE_ON) {
        printf("Error occurred during initialization of VM\nUnable to use shared archive: %s\n", obstacle);
        vm_halt(NULL, 1);
    }
    Thread *t = vm_create();
    job_start(t);
    job_end_phase("mapping");
    return t;
}

static void *run_job(void *launch) {
    Thread *t = create_job_vm();
    if (!vm_boot(t)) vm_halt(NULL, 1);
    signals_allow_thread_dumps();
    java_agents_start(t);
    if (!agent_start_if_asked(t)) vm_halt(NULL, 1);
    job_end_phase("boot");
    activities_start();
    vm_finish(t, launch_run(t, launch));
}

// The main thread gets a pthread of its own, so that its stack is what -Xss says whatever the shell's limit is.
static void start_main_thread(Launch *launch) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    int error = pthread_attr_setstacksize(&attributes, thread_stack_bytes(0));
    if (!error) error = pthread_create(&thread, &attributes, run_job, launch);
    if (error) launcher_fail("Error: Could not create the main thread: %s", strerror(error));
    pthread_attr_destroy(&attributes);
}

int main(int count, char **arguments) {
    const JdkTool *tool = count > 0 ? jdk_tool_named(basename(arguments[0])) : NULL;
    if (!tool && count > 0) tool = jdk_tool_named(basename(installation_self()));  // A link by any other name.
    if (!tool && count >= 2 && strcmp(arguments[1], "warm") == 0) return warm_jars(arguments + 2);
    if (!tool && (count < 2 || strcmp(arguments[1], "run") != 0)) exec_tool(arguments);
    Launch launch = command_line_parse(tool ?: jdk_tool_named("java"), arguments + (tool ? 1 : 2));
    java_agents_prepare();
    malloc_tune();
    crash_reports_start();
    signals_start();
    start_main_thread(&launch);
    signals_serve();
}
