#include "classfile/descriptor.h"
#include "client/tool/job_link.h"
#include "client/tool/jobs.h"
#include "client/tool/output.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USUAL_ROWS = 25 };

// Progress and outcome are the job's to tell, but the file is meant to be where this command was given.
static int dump_heap(int pid, const Invocation *invocation) {
    static const Column lines[] = {{"Wrote", "file", FORMAT_TEXT}, {"Size", "bytes", FORMAT_BYTES}, {0}};
    AUTO_FREE char *folder = getcwd(NULL, 0);
    AUTO_FREE char *path = *invocation->dump == '/' || !folder ? text_format("%s", invocation->dump)
                                                               : text_format("%s/%s", folder, invocation->dump);
    bool shows_progress = isatty(STDERR_FILENO);
    if (shows_progress) fprintf(stderr, "Job %d is collecting and writing its heap...\n", pid);
    free(job_demand(pid, "dumpheap", path, "-live"));
    struct stat file = {0};
    stat(path, &file);
    json_auto_t *result = json_pack("{so sI}", "file", output_string(path), "bytes", (json_int_t)file.st_size);
    if (invocation->json)
        output_json(result);
    else
        output_record(result, lines);
    return EXIT_SUCCESS;
}

// A row is "rank: instances bytes name (module)". NULL for any other line.
static json_t *parse_row(const char *line) {
    SCRATCH_ARENA(arena);
    char *rest;
    if (strtol(line, &rest, 10) <= 0 || *rest != ':') return NULL;
    json_int_t instances = strtoll(rest + 1, &rest, 10), bytes = strtoll(rest, &rest, 10);
    rest += strspn(rest, " ");
    const char *name = arena_format(&arena, "%.*s", (int)strcspn(rest, " "), rest);
    return json_pack("{so sI sI}", "name", output_string(*name == '[' ? descriptor_external_type(&arena, name) : name),
                     "instances", instances, "bytes", bytes);
}

int command_heap(Invocation invocation) {
    static const Column columns[] = {
        {"INSTANCES", "instances", FORMAT_COUNT},
        {"SIZE", "bytes", FORMAT_BYTES},
        {"SHARE", "share", FORMAT_SHARE},
        {"CLASS", "name", FORMAT_TEXT},
        {0},
    };
    static const Column totals[] = {{"Classes", "classes", FORMAT_COUNT},
                                    {"Objects", "instances", FORMAT_COUNT},
                                    {"Size", "bytes", FORMAT_BYTES},
                                    {0}};
    int pid = job_named(invocation.operand);
    if (invocation.dump) return dump_heap(pid, &invocation);
    AUTO_FREE char *histogram = job_demand(pid, "inspectheap", "-live", NULL);
    json_auto_t *rows = json_array();
    for (char *rest = histogram, *line; (line = strsep(&rest, "\n"));) json_array_append_new(rows, parse_row(line));
    json_int_t instances = 0, bytes = 0;
    EACH_ROW (row, rows) {
        instances += member_integer(row, "instances");
        bytes += member_integer(row, "bytes");
    }
    EACH_ROW (row, rows)
        json_object_set_new(row, "share", json_real((double)member_integer(row, "bytes") / (double)bytes));
    json_auto_t *total =
        json_pack("{sI sI sI}", "classes", (json_int_t)json_array_size(rows), "instances", instances, "bytes", bytes);
    if (!invocation.json && !invocation.all && invocation.limit <= 0) invocation.limit = USUAL_ROWS;
    if (!invocation.json) {
        output_record(total, totals);
        putchar('\n');
    }
    output_list(rows, &invocation, columns, "The heap is empty.");
    return EXIT_SUCCESS;
}
