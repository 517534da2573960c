#include "wire/home.h"
#include "client/tool/output.h"
#include "client/tool/tool.h"
#include "wire/cache.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int command_home(Invocation invocation) {
    SCRATCH_ARENA(arena);
    const char *jdk = jdk_choose(&arena);
    if (!jdk) tool_fail(EXIT_FAILURE, JDK_REFUSAL, getenv("CARAFE_JDK"));
    const char *home = home_find(&arena, jdk, true);
    if (!home) tool_fail(EXIT_FAILURE, "cannot make a home for %s: %s", jdk, cache_problem() ?: strerror(errno));
    if (invocation.json) {
        json_auto_t *facts = json_pack("{s:o, s:o}", "home", output_string(home), "jdk", output_string(jdk));
        output_json(facts);
    } else {
        puts(home);
    }
    return EXIT_SUCCESS;
}
