#include "client/tool/daemon_link.h"
#include "client/tool/output.h"
#include "client/tool/query.h"
#include "client/tool/tool.h"
#include "daemon/state/folder.h"
#include "daemon/state/settings.h"
#include "wire/endpoint.h"
#include "wire/installation.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define LOW_DISK_BYTES (64 * MIB)

static void add_problem(json_t *problems, const char *text) {
    if (text) json_array_append_new(problems, json_pack("{so}", "problem", output_string(text)));
}

static void find_folder_problems(json_t *problems) {
    // Only trying tells whether a missing folder could be made.
    const char *folder = cache_folder_create();
    add_problem(problems, cache_problem());
    struct statvfs disk;
    if (!folder || statvfs(folder, &disk) != 0) return;
    if (access(folder, W_OK) != 0) add_problem(problems, "the cache folder is read-only");
    if (disk.f_flag & ST_NOEXEC) add_problem(problems, "the cache's file system is mounted noexec");
    if (disk.f_blocks && disk.f_bavail * disk.f_frsize < LOW_DISK_BYTES)
        add_problem(problems, "the cache's file system is nearly full");
}

static const char *daemon_problem(int error) {
    if (error == ETIMEDOUT) return "the daemon does not answer; `carafe stop` ends it";
    if (error == EPERM) return "another user's process holds the daemon's socket";
    return endpoint_is_resting() ? "the daemon keeps failing, so jobs leave it be for a minute; see " LOG_FILE : NULL;
}

static void add_daemon(json_t *status, json_t *problems) {
    AUTO_MESSAGE Wire__Envelope *answer = daemon_sync();
    if (!answer) add_problem(problems, daemon_problem(errno));
    const Wire__Reply *reply = answer ? answer->reply : NULL;
    json_object_set_new(status, "pid", reply ? json_integer(reply->pid) : json_null());
    json_object_set_new(status, "building", reply && *reply->building ? output_string(reply->building) : json_null());
    json_object_set_new(status, "queued", json_integer(reply ? reply->queued : 0));
    json_object_set_new(status, "cache_limit",
                        json_integer((json_int_t)(reply ? reply->cache_limit : setting_cache_limit())));
}

static void add_catalog(json_t *status, json_t *problems) {
    add_problem(problems, query_try_open());
    json_auto_t *totals = QUERY_ROWS("SELECT count(jdk_key) AS apps, coalesce(sum(classes), 0) AS classes,"
                                     "  coalesce(sum(runs), 0) AS runs, coalesce(sum(builds), 0) AS builds,"
                                     " " SQL_HIT_RATE " AS hit_rate FROM layers");
    json_object_update(status, json_array_get(totals, 0));
    json_object_set_new(status, "jdks",
                        QUERY_ROWS("SELECT substr(title, length('JDK /')) AS home, classes, code_bytes, bytes"
                                   " FROM layers WHERE jdk_key IS NULL ORDER BY used_at DESC"));
    json_auto_t *failures = QUERY_ROWS("SELECT title || ': ' || error AS problem FROM layers"
                                       " WHERE error IS NOT NULL ORDER BY failed_at DESC LIMIT 20");
    json_array_extend(problems, failures);
}

static void print_status(json_t *status) {
    static const Column lines[] = {
        {"Daemon", "daemon", FORMAT_TEXT},
        {"Building", "building", FORMAT_TEXT},
        {"Queued", "queued", FORMAT_COUNT},
        {"Cache", "folder", FORMAT_TEXT},
        {"Size", "cache_bytes", FORMAT_BYTES},
        {"Limit", "cache_limit", FORMAT_BYTES},
        {"Applications", "apps", FORMAT_COUNT},
        {"Classes", "classes", FORMAT_COUNT},
        {"Runs", "runs", FORMAT_COUNT},
        {"Hit rate", "hit_rate", FORMAT_SHARE},
        {0},
    };
    static const Column jdks[] = {
        {"JDK", "home", FORMAT_TEXT},
        {"CLASSES", "classes", FORMAT_COUNT},
        {"CODE", "code_bytes", FORMAT_BYTES},
        {"SIZE", "bytes", FORMAT_BYTES},
        {0},
    };
    static const Column problems[] = {{"PROBLEMS", "problem", FORMAT_TEXT}, {0}};
    json_int_t pid = json_integer_value(json_object_get(status, "pid"));
    json_object_set_new(status, "daemon", pid ? json_sprintf("running, pid %lld", pid) : json_string("not running"));
    output_record(status, lines);
    output_section(json_object_get(status, "jdks"), jdks);
    output_section(json_object_get(status, "problems"), problems);
}

int command_status(Invocation invocation) {
    json_auto_t *status = json_object();
    json_t *problems = json_array();
    find_folder_problems(problems);
    add_daemon(status, problems);
    const char *folder = cache_folder();
    json_object_set_new(status, "cache_bytes", json_integer(folder ? (json_int_t)folder_cache_bytes(folder) : 0));
    json_object_set_new(status, "folder", folder ? output_string(folder) : json_null());
    json_object_set_new(status, "build", json_string(build_id));
    add_catalog(status, problems);
    json_object_set_new(status, "problems", problems);
    if (invocation.json)
        output_json(status);
    else
        print_status(status);
    return EXIT_SUCCESS;
}
