#include "base/futex.h"
#include "client/tool/daemon_link.h"
#include "client/tool/job_link.h"
#include "client/tool/jobs.h"
#include "client/tool/rows.h"
#include "client/tool/threads.h"
#include "client/tool/watch.h"
#include "wire/endpoint.h"

#include <stdlib.h>
#include <string.h>

// Asking a job for its stacks stops it for a moment, so only a few busy ones are asked.
#define BUSY_SHARE 0.02
enum { MOST_ASKED = 10, ANSWER_SECONDS = 1, DAEMON_MILLIS = 200, FIRST_NANOS = 50 * NANOS_PER_MILLI, OTHER_LINES = 5 };

static const Column columns[] = {
    {"PID", "pid", FORMAT_COUNT},
    {"CPU", "cpu_share", FORMAT_SHARE},
    {"HEAP", "heap_bytes", FORMAT_BYTES, .is_spare = true},
    {"PRIVATE", "private_bytes", FORMAT_BYTES, .is_spare = true},
    {"SHARED", "shared_bytes", FORMAT_BYTES, .is_spare = true},
    {"JOB", "name", FORMAT_TEXT},
    {"BUSIEST THREAD", "thread", FORMAT_TEXT},
    {"METHOD", "method", FORMAT_TEXT},
    {0},
};

// Each thread's processor time, by its id, at the last look and at this one.
typedef struct Meter {
    json_t *earlier, *now;
    int64_t time, elapsed;
} Meter;

static void meter_advance(Meter *meter) {
    int64_t time = monotonic_nanos();
    json_decref(meter->earlier);
    *meter = (Meter){meter->now, json_object(), time, time - meter->time};
}

// The share of a processor that a process or a thread has used since the last look.
static double meter_read(Meter *meter, int pid, int thread, const Task *task) {
    AUTO_FREE char *key = text_format("%d/%d", pid, thread);
    json_object_set_new(meter->now, key, json_integer(task->cpu_nanos));
    const json_t *earlier = json_object_get(meter->earlier, key);
    if (!earlier && task->age_nanos > meter->elapsed) return 0;
    return (double)MAX(task->cpu_nanos - json_integer_value(earlier), 0) / (double)meter->elapsed;
}

static void add_busiest_thread(Meter *meter, json_t *job, int pid) {
    json_auto_t *ids = task_ids(pid);
    double most = 0;
    EACH_ROW (id, ids) {
        Task task;
        if (!task_read(pid, (int)json_integer_value(id), &task)) continue;
        double share = meter_read(meter, pid, (int)json_integer_value(id), &task);
        if (share <= most) continue;
        most = share;
        json_object_set_new(job, "thread", output_string(task.name));
        json_object_set(job, "native_id", id);
    }
}

// The main class or jar, without its folder and arguments.
static json_t *short_name(const char *command) {
    AUTO_FREE char *first = text_format("%.*s", (int)strcspn(command, " "), command);
    return output_string(basename(first));
}

static void measure(Meter *meter, json_t *job) {
    int pid = (int)member_integer(job, "pid");
    Task task = {0};
    json_object_set_new(job, "cpu_share", json_real(task_read(pid, 0, &task) ? meter_read(meter, pid, 0, &task) : 0));
    json_object_update_new(job, json_pack("{so sn sn sn}", "name", short_name(member_text(job, "command")), "thread",
                                          "native_id", "method"));
    add_busiest_thread(meter, job, pid);
}

static void add_method(json_t *job) {
    JobAnswer answer = job_ask((int)member_integer(job, "pid"), ANSWER_SECONDS, "threaddump", NULL, NULL);
    json_auto_t *dump = answer.succeeded ? threads_parse(answer.text) : NULL;
    free(answer.text);
    EACH_ROW (thread, json_object_get(dump, "threads")) {
        if (member_integer(thread, "native_id") != member_integer(job, "native_id")) continue;
        json_object_set(job, "thread", json_object_get(thread, "name"));
        json_object_set(job, "method", json_array_get(json_object_get(thread, "frames"), 0));
    }
}

static json_t *find_builder(Meter *meter, int daemon) {
    json_auto_t *ids = task_ids(0);
    EACH_ROW (id, ids) {
        Task task;
        int pid = (int)json_integer_value(id);
        if (!task_read(pid, 0, &task) || task.parent != daemon) continue;
        return json_pack("{si sf}", "pid", pid, "cpu_share", meter_read(meter, pid, 0, &task));
    }
    return json_object();
}

// Null if no daemon answers.
static json_t *describe_builder(Meter *meter) {
    AUTO_CLOSE int connection = endpoint_connect();
    AUTO_MESSAGE Wire__Envelope *answer = daemon_request(connection, WIRE__REQUEST__ACTION__SYNC, NULL, DAEMON_MILLIS);
    if (!answer) return json_null();
    const Wire__Reply *reply = answer->reply;
    json_t *builder = *reply->building ? find_builder(meter, reply->pid) : json_object();
    json_object_set_new(builder, "building", *reply->building ? output_string(reply->building) : json_null());
    json_object_set_new(builder, "queued", json_integer(reply->queued));
    return builder;
}

static json_t *look(Meter *meter) {
    meter_advance(meter);
    json_t *jobs = jobs_list();
    EACH_ROW (job, jobs) measure(meter, job);
    rows_sort(jobs, "cpu_share");
    return json_pack("{sI so so}", "job_count", (json_int_t)json_array_size(jobs), "builder", describe_builder(meter),
                     "jobs", jobs);
}

// Only its counters show that a job takes SIGQUIT as a request; another would print its threads into its own output.
static void explain(json_t *jobs) {
    int asked = 0;
    EACH_ROW (job, jobs) {
        bool is_busy = json_number_value(json_object_get(job, "cpu_share")) >= BUSY_SHARE;
        if (is_busy && json_is_integer(json_object_get(job, "heap_bytes")) && asked++ < MOST_ASKED) add_method(job);
    }
}

static void print_view(const json_t *view, bool is_live) {
    const json_t *builder = json_object_get(view, "builder");
    if (is_live) screen_clear();
    output_text(STYLE_HEADING, "Jobs     ");
    printf("%lld", member_integer(view, "job_count"));
    if (is_live) output_text(STYLE_FAINT, "  (q quits)");
    putchar('\n');
    output_text(STYLE_HEADING, "Builder  ");
    if (member_text(builder, "building")) {
        output_text(STYLE_PLAIN, "%.60s, at %.0f%% CPU; %lld queued", member_text(builder, "building"),
                    100 * json_number_value(json_object_get(builder, "cpu_share")), member_integer(builder, "queued"));
    } else {
        fputs(json_is_null(builder) ? "no daemon is running" : "idle", stdout);
    }
    putchar('\n');
    output_section(json_object_get(view, "jobs"), columns);
}

int command_top(Invocation invocation) {
    int64_t count = watch_count(&invocation), interval = watch_interval_nanos(&invocation);
    bool is_live = count == INT64_MAX;
    Meter meter = {.time = monotonic_nanos()};
    json_auto_t *first = look(&meter);
    rows_select(json_object_get(first, "jobs"), &invocation, columns);  // A wrong option is told on the usual screen.
    if (is_live) screen_take_over();
    for (int64_t i = 0; i < count && watch_pause(i || invocation.interval > 0 ? interval : FIRST_NANOS); i++) {
        json_auto_t *view = look(&meter);
        json_t *jobs = json_object_get(view, "jobs");
        rows_select(jobs, &invocation, columns);
        int height = screen_measure();
        if (is_live && height > OTHER_LINES) rows_select(jobs, &(Invocation){.limit = height - OTHER_LINES}, columns);
        explain(jobs);
        if (invocation.json)
            output_json(view);
        else
            print_view(view, is_live);
    }
    json_decref(meter.earlier);
    json_decref(meter.now);
    return EXIT_SUCCESS;
}
