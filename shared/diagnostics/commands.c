#include "diagnostics/commands.h"

#include "base/futex.h"
#include "base/options.h"
#include "diagnostics/agent.h"
#include "diagnostics/heap_dump.h"
#include "diagnostics/histogram.h"
#include "diagnostics/thread_dump.h"
#include "heap/generations.h"
#include "jdk/boot.h"
#include "jdk/properties.h"
#include "runtime/allocate.h"
#include "runtime/backtrace.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/java_thread.h"
#include "runtime/known.h"
#include "wire/attach.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef struct Request {
    Thread *t;
    FILE *out;
    Arena *arena;
    TextList words;  // The arguments, without empty ones.
} Request;

// `run` fails by returning false, or by leaving an exception pending.
typedef struct Command {
    const char *name;
    bool (*run)(const Request *request);
    bool runs_java;       // The others work however full the heap is.
    const char *options;  // Each between spaces. NULL if it takes any.
    const char *help;
} Command;

static bool has_word(const Request *request, const char *word) {
    VECTOR_EACH (each, &request->words) {
        const char *rest = text_starts_with(*each, word) ? *each + strlen(word) : NULL;
        if (rest && (!*rest || strcmp(rest, "=true") == 0)) return true;
    }
    return false;
}

static bool refuse(const Request *request, const char *reason) {
    fprintf(request->out, "%s\n", reason);
    return false;
}

static bool print_threads(const Request *request) {
    thread_dump_print(request->t, request->out, has_word(request, "-l") || has_word(request, "-l -e"));
    return true;
}

static bool print_histogram(const Request *request) {
    if (!has_word(request, "-all")) collect_fully(request->t);
    histogram_print(request->t, request->out);
    return true;
}

// jmap may name a file for the output, which then follows the first word, or else a number of threads.
static bool inspect_heap(const Request *request) {
    const char *path = request->words.count > 1 && *request->words.items[1] == '/' ? request->words.items[1] : NULL;
    if (!path) return print_histogram(request);
    Request to_file = *request;
    to_file.out = fopen(path, "we");
    if (to_file.out) print_histogram(&to_file);
    if (!to_file.out || fclose(to_file.out) != 0)
        return refuse(request, arena_format(request->arena, "Unable to create %s: %s", path, strerror(errno)));
    fprintf(request->out, "Heap inspection file created: %s\n", path);
    return true;
}

static bool dump_heap(const Request *request) {
    const char *path = NULL;
    VECTOR_EACH (word, &request->words) {
        if (**word == '-') continue;
        if (path) return refuse(request, "Carafe writes one file, and does not compress it");
        path = text_starts_with(*word, "filename=") ? strchr(*word, '=') + 1 : *word;
    }
    if (!path) return refuse(request, "The dump needs a file name");
    if (has_word(request, "-overwrite")) unlink(path);
    return heap_dump_announced(request->t, request->out, path, !has_word(request, "-all"));
}

static bool collect(const Request *request) {
    collect_fully(request->t);
    return true;
}

static bool run_finalization(const Request *request) {
    call_static(request->t, KNOWN_METHOD("java/lang/System", "runFinalization", "()V"));
    return true;
}

static void print_space(FILE *out, const char *name, SpaceUsage space) {
    fprintf(out, " %-15s total %zuK, used %zuK\n", name, space.capacity / KIB, space.used / KIB);
}

static bool print_heap_info(const Request *request) {
    Generations heap = heap_generations();
    print_space(request->out, "heap", (SpaceUsage){heap.all.used, heap.all.committed});
    print_space(request->out, " eden", heap.eden);
    print_space(request->out, " survivors", heap.survivors);
    print_space(request->out, " old", heap.old);
    fprintf(request->out, " %-15s %zuK\n %-15s used %zuK\n", "heap limit", heap.all.limit / KIB, "Metaspace",
            sections_private_bytes() / KIB);
    return true;
}

static bool print_version(const Request *request) {
    fprintf(request->out, VM_NAME " version %s\nJDK %.*s\n", jdk_version(), (int)strcspn(jdk_version(), "+-"),
            jdk_version());
    return true;
}

static bool print_uptime(const Request *request) {
    fprintf(request->out, "%.3f s\n", (double)(monotonic_nanos() - vm_start_nanos) / NANOS_PER_SECOND);
    return true;
}

static bool print_command_line(const Request *request) {
    fprintf(request->out, "VM Arguments:\njvm_args: %s\njava_command: %s\njava_class_path (initial): %s\n",
            vm_arguments_text(request->arena), options_property("sun.java.command") ?: "", options.class_path ?: "");
    return true;
}

static bool print_flags(const Request *request) {
    fprintf(request->out, "-XX:MaxHeapSize=%zu", heap_usage().limit);
    VECTOR_EACH (argument, &options.vm_arguments) {
        if (text_starts_with(*argument, "-XX:") && !text_starts_with(*argument, "-XX:MaxHeapSize="))
            fprintf(request->out, " %s", *argument);
    }
    fputc('\n', request->out);
    return true;
}

static bool print_serialized(const Request *request, const char *method) {
    Ref bytes = call_static(request->t, known_method("jdk/internal/vm/VMSupport", method, "()[B")).ref;
    if (!request->t->exception) fwrite(ARRAY_DATA(char, bytes), 1, (size_t)array_length(bytes), request->out);
    return true;
}

static bool print_properties(const Request *request) {
    return print_serialized(request, "serializePropertiesToByteArray");
}

static bool print_agent_properties(const Request *request) {
    return print_serialized(request, "serializeAgentPropertiesToByteArray");
}

static bool start_local_agent(const Request *request) {
    agent_call(request->t, "startLocalManagementAgent", "()V", NULL);
    return true;
}

static bool start_remote_agent(const Request *request) {
    const char *settings = "";
    VECTOR_EACH (word, &request->words)
        settings = arena_format(request->arena, "%s%scom.sun.management.%s", settings, *settings ? "," : "", *word);
    agent_call(request->t, "startRemoteManagementAgent", "(Ljava/lang/String;)V", settings);
    return true;
}

static bool stop_remote_agent(const Request *request) {
    agent_call(request->t, "stopRemoteManagementAgent", "()V", NULL);
    return true;
}

static bool print_agent_status(const Request *request) {
    Ref status = agent_call(request->t, "getManagementAgentStatus", "()Ljava/lang/String;", NULL).ref;
    AUTO_FREE char *text = status && !request->t->exception ? string_to_utf8(status) : NULL;
    if (text) fputs(text, request->out);
    return true;
}

static bool print_help(const Request *request);

static const Command commands[] = {
    {"GC.class_histogram", print_histogram, false, " -all -parallel ",
     "Counts objects by class; with -all, without collecting first."},
    {"GC.heap_dump", dump_heap, false, " -all -overwrite ", "Writes an HPROF file. Syntax: [-all] [-overwrite] FILE"},
    {"GC.heap_info", print_heap_info, false, "", "Shows how full the heap's spaces are."},
    {"GC.run", collect, false, "", "Collects the whole heap."},
    {"GC.run_finalization", run_finalization, true, "", "Calls System.runFinalization."},
    {"ManagementAgent.start", start_remote_agent, true, "",
     "Starts the remote JMX agent. Syntax: jmxremote.port=N ..."},
    {"ManagementAgent.start_local", start_local_agent, true, "", "Starts the local JMX agent."},
    {"ManagementAgent.status", print_agent_status, true, "", "Shows which JMX agents run."},
    {"ManagementAgent.stop", stop_remote_agent, true, "", "Stops the remote JMX agent."},
    {"Thread.print", print_threads, false, " -l -e ",
     "Prints all threads; with -l, the java.util.concurrent locks too."},
    {"VM.command_line", print_command_line, false, "", "Shows how the job was started."},
    {"VM.flags", print_flags, false, "", "Shows the heap's limit and the -XX flags that were given."},
    {"VM.system_properties", print_properties, true, "", "Prints the system properties."},
    {"VM.uptime", print_uptime, false, "", "Shows how long the job has run."},
    {"VM.version", print_version, false, "", "Shows the versions of the VM and the JDK."},
    {"help", print_help, false, "", "Lists the commands, or describes one."},
    {0},
};

static const Command *find(const Command *table, const char *name) {
    while (table->name && strcmp(table->name, name) != 0) table++;
    return table->name ? table : NULL;
}

static bool print_help(const Request *request) {
    if (request->words.count) {
        const Command *command = find(commands, request->words.items[0]);
        if (!command) return refuse(request, "Help unavailable: no such command");
        fprintf(request->out, "%s\n%s\n", command->name, command->help);
        return true;
    }
    fputs("The following commands are available:\n", request->out);
    for (const Command *command = commands; command->name; command++) fprintf(request->out, "%s\n", command->name);
    fputs("\nFor more information about a specific command use 'help <command>'.\n", request->out);
    return true;
}

static bool run_command(const Command *command, const Request *request) {
    VECTOR_EACH (word, &request->words) {
        const char *spaced = arena_format(request->arena, " %.*s ", (int)strcspn(*word, "="), *word);
        if (command->options && **word == '-' && !strstr(command->options, spaced))
            return refuse(request, arena_format(request->arena, "Unknown argument '%s' in diagnostic command.", *word));
    }
    Thread *t = request->t;
    bool is_ready =
        !command->runs_java || t->object || java_thread_attach(t, vm_system_group(), "Attach Listener", true);
    bool succeeded = is_ready && command->run(request) && !t->exception;
    if (t->exception) throwable_print(request->out, exception_take(t));
    return succeeded;
}

// At white space that is not between quotes, which are dropped.
static TextList split_words(Arena *arena, const char *line) {
    TextList words = {0};
    for (const char *at = line; *(at += strspn(at, " \t\r\n"));) {
        char *word = arena_allocate(arena, strlen(at) + 1), *end = word, quote = 0;
        for (; *at && (quote || !strchr(" \t\r\n", *at)); at++) {
            if (quote ? *at == quote : *at == '"' || *at == '\'') {
                quote = quote ? '\0' : *at;
            } else {
                *end++ = *at;
            }
        }
        VECTOR_PUSH(arena, &words, word);
    }
    return words;
}

static bool run_command_line(const Request *request) {
    TextList words = split_words(request->arena, request->words.count ? request->words.items[0] : "help");
    const Command *command = words.count ? find(commands, words.items[0]) : NULL;
    if (!command) return refuse(request, "java.lang.IllegalArgumentException: Unknown diagnostic command");
    Request rest = *request;
    rest.words = (TextList){.items = words.items + 1, .count = words.count - 1};
    return run_command(command, &rest);
}

static const Command operations[] = {
    {"agentProperties", print_agent_properties, true, NULL, NULL},
    {"dumpheap", dump_heap, false, NULL, NULL},
    {"inspectheap", inspect_heap, false, NULL, NULL},
    {"jcmd", run_command_line, false, NULL, NULL},
    {"properties", print_properties, true, NULL, NULL},
    {"threaddump", print_threads, false, NULL, NULL},
    {0},
};

bool operation_run(Thread *t, FILE *out, const char *name, const char *const *arguments) {
    HANDLE_SCOPE(t);
    SCRATCH_ARENA(arena);
    Request request = {.t = t, .out = out, .arena = &arena};
    for (size_t i = 0; i < ATTACH_ARGUMENTS; i++)
        if (*arguments[i]) VECTOR_PUSH(&arena, &request.words, arguments[i]);
    const Command *operation = find(operations, name);
    if (operation) return run_command(operation, &request);
    return refuse(&request, arena_format(&arena, "Carafe does not support the operation %s", name));
}
