#include "client/tool/jobs.h"
#include "client/tool/output.h"

#include <stdlib.h>

int command_ps(Invocation invocation) {
    static const Column columns[] = {
        {"PID", "pid", FORMAT_COUNT},
        {"UP", "uptime_nanoseconds", FORMAT_NANOSECONDS},
        {"CPU", "cpu_nanoseconds", FORMAT_NANOSECONDS},
        {"THREADS", "threads", FORMAT_COUNT, .is_spare = true},
        {"HEAP", "heap_bytes", FORMAT_BYTES},
        {"LIMIT", "heap_limit", FORMAT_BYTES, .is_spare = true},
        {"PRIVATE", "private_bytes", FORMAT_BYTES},
        {"SHARED", "shared_bytes", FORMAT_BYTES, .is_spare = true},
        {"COMMAND", "command", FORMAT_TEXT},
        {0},
    };
    json_auto_t *jobs = jobs_list();
    output_list(jobs, &invocation, columns, "No job is running.");
    return EXIT_SUCCESS;
}
