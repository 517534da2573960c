#include "client/tool/job_link.h"
#include "client/tool/jobs.h"
#include "client/tool/output.h"
#include "client/tool/threads.h"

#include <stdlib.h>
#include <string.h>

static Style style_of(const char *line) {
    if (text_starts_with(line, "Found ")) return STYLE_ALARM;
    if (text_starts_with(line, "- ")) return STYLE_ACCENT;
    return *line == '"' ? STYLE_HEADING : STYLE_PLAIN;
}

int command_stack(Invocation invocation) {
    AUTO_FREE char *dump = job_demand(job_named(invocation.operand), "threaddump", invocation.locks ? "-l" : "", NULL);
    if (invocation.json) {
        json_auto_t *threads = threads_parse(dump);
        output_json(threads);
        return EXIT_SUCCESS;
    }
    for (char *rest = dump, *line; (line = strsep(&rest, "\n")) && rest;) {
        if (*line == '\t') putchar(*line++);
        output_text(style_of(line), "%s", line);
        putchar('\n');
    }
    return EXIT_SUCCESS;
}
