#include "client/tool/threads.h"

#include "client/tool/output.h"

#include <stdlib.h>
#include <string.h>

static const char *after(const char *line, const char *label) {
    const char *found = strstr(line, label);
    return found ? found + strlen(label) : "";
}

// Of a line that starts with it, in quotes.
static json_t *name_in(const char *line) {
    AUTO_FREE char *name = text_format("%.*s", (int)MAX(strrchr(line, '"') - line - 1, 0), line + 1);
    return output_string(name);
}

static json_t *thread_new(const char *line) {
    const char *facts = strrchr(line, '"'), *id = after(facts, " #");
    return json_pack("{so so sb sI sI sn s[] s[]}", "name", name_in(line), "id",
                     *id ? json_integer(strtoll(id, NULL, 10)) : json_null(), "daemon",
                     !*id || strstr(facts, " daemon"), "native_id",
                     (json_int_t)strtoll(after(facts, " nid="), NULL, 16), "cpu_nanoseconds",
                     (json_int_t)(strtod(after(facts, " cpu="), NULL) * 1e6), "state", "frames", "locks");
}

static void add_line(json_t *thread, const char *line) {
    if (text_starts_with(line, "\tat ")) {
        json_array_append_new(json_object_get(thread, "frames"), output_string(after(line, "at ")));
    } else if (text_starts_with(line, "\t- ") && strchr(line, '<')) {
        AUTO_FREE char *lock = text_format("%s%s", line[3] == '<' ? "owns " : "", after(line, "- "));
        json_array_append_new(json_object_get(thread, "locks"), output_string(lock));
    } else if (text_starts_with(line, "   java.lang.Thread.State: ")) {
        const char *state = after(line, ": ");
        json_object_set_new(thread, "state", json_stringn(state, strcspn(state, " ")));
    }
}

json_t *threads_parse(char *dump) {
    json_t *threads = json_array(), *deadlocks = json_array(), *thread = NULL, *cycle = NULL;
    for (const char *line; (line = strsep(&dump, "\n"));) {
        if (text_starts_with(line, "Found one Java-level deadlock")) {
            json_array_append_new(deadlocks, cycle = json_array());
        } else if (text_starts_with(line, "Java stack information")) {
            thread = cycle = NULL;
        } else if (cycle) {
            if (*line == '"') json_array_append_new(cycle, name_in(line));
        } else if (*line == '"' && strstr(strrchr(line, '"'), " nid=")) {
            json_array_append_new(threads, thread = thread_new(line));
        } else if (thread) {
            add_line(thread, line);
        }
    }
    return json_pack("{so so}", "threads", threads, "deadlocks", deadlocks);
}
