#include "layer/job.h"

#include "base/activity.h"
#include "base/log.h"
#include "compiler/compiler.h"
#include "interpreter/interpreter.h"
#include "jdk/boot.h"
#include "jni/start.h"
#include "layer/class_path_check.h"
#include "layer/contents.h"
#include "layer/file.h"
#include "layer/identity.h"
#include "layer/report.h"
#include "runtime/class_table.h"
#include "wire/notify.h"
#include <errno.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

LAYERED LayerContents layer_contents;
LayerStatus layer_status;

static Arena arena;
static Wire__Report report = WIRE__REPORT__INIT;
static VECTOR(Wire__Phase *) phases;
static int64_t phase_start;

static void add_phase(const char *name, int64_t nanos) {
    Wire__Phase *phase = ARENA_NEW(&arena, Wire__Phase);
    wire__phase__init(phase);
    phase->name = (char *)name;
    phase->nanoseconds = (uint64_t)nanos;
    VECTOR_PUSH(&arena, &phases, phase);
}

void job_end_phase(const char *name) {
    int64_t now = monotonic_nanos();
    add_phase(name, now - phase_start);
    phase_start = now;
}

static uint64_t nanos_of(struct timeval time) { return (uint64_t)(time.tv_sec * 1000000 + time.tv_usec) * 1000; }

static void describe_time(void) {
    int64_t nanos[ACTIVITY_COUNT];
    activities_so_far(nanos);
    for (int activity = 0; activity < ACTIVITY_COUNT; activity++)
        add_phase(activity_name((Activity)activity), nanos[activity]);
    report.n_phases = phases.count;
    report.phases = phases.items;
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) != 0) return;
    report.page_faults = (uint64_t)(usage.ru_minflt + usage.ru_majflt);
    report.disk_faults = (uint64_t)usage.ru_majflt;
    report.user_nanoseconds = nanos_of(usage.ru_utime);
    report.kernel_nanoseconds = nanos_of(usage.ru_stime);
    report.compiler_nanoseconds = (uint64_t)compiler_nanos_spent();
}

static void map_layers(void) {
    LayerFile jdk = layer_file_open_jdk(report.jdk, &layer_status.jdk);
    if (jdk.fd < 0) return;
    LayerFile application = {.fd = -1};
    if (layer_status.may_have_application)
        application = layer_file_open(report.app->key, &jdk, &layer_status.application);
    if (layer_status.application == WIRE__LAYER_USE__ABSENT) application = lender_find(&jdk, report.app);
    if (!layer_file_map(&jdk, application.fd < 0 ? NULL : &application)) {
        layer_status.jdk = WIRE__LAYER_USE__UNUSABLE;
        layer_status.application = WIRE__LAYER_USE__NOT_TRIED;
        layer_status.may_have_application = false;
        layer_status.lender = (Key){""};
        layer_status.problem = arena_format(&arena, "the cache cannot be mapped: %s", strerror(errno));
        layer_file_close(&application);
        layer_file_close(&jdk);
    }
    if (application.fd >= 0) layer_file_close(&jdk);
}

static void ask_for_jdk_layer(void) {
    Wire__Hello hello = WIRE__HELLO__INIT;
    hello.jdk = report.jdk;
    hello.needs_jdk_layer = report.needs_jdk_layer = true;
    notify_hello(&hello);
}

const char *job_attach(void) {
    phase_start = monotonic_nanos();
    if (options.share == SHARE_OFF) return "sharing is off";
    report.jdk = identify_jdk(&arena);
    report.app = identify_application(&arena, report.jdk);
    layer_status.problem = obstacle_to_layers(&arena);
    if (layer_status.problem) return layer_status.problem;

    layer_status.problem = obstacle_to_application_layer(&arena);
    layer_status.may_have_application = report.app && !layer_status.problem;
    map_layers();
    if (layer_contents.class_path.count || *layer_status.lender.text) class_path_check(report.app);
    if (layer_status.jdk == WIRE__LAYER_USE__USED) return NULL;
    if (layer_status.jdk == WIRE__LAYER_USE__UNUSABLE) return layer_status.problem ?: "the cache cannot be opened";
    ask_for_jdk_layer();
    return cache_problem() ?: "the JDK's layer is not built yet";
}

bool job_ask_for_whole_layer(Key *key) {
    report.jdk = identify_jdk(&arena);
    report.app = identify_application(&arena, report.jdk);
    LayerFile jdk = layer_file_open_jdk(report.jdk, &report.jdk_layer);
    report.needs_jdk_layer = jdk.fd < 0;
    layer_file_close(&jdk);
    Bytes hints = hints_encode(&arena, &(Usage){.is_whole = true});
    report.hints = (ProtobufCBinaryData){hints.length, (uint8_t *)hints.data};
    memcpy(key->text, report.app->key, sizeof(key->text));
    return notify_report(&report);
}

static void send_report(UNUSED Thread *t) {
    describe_time();
    report_describe_job(&arena, &report);
    notify_report(&report);
}

void job_report_crash(void) {
    if (!report.jdk || jni_has_loaded_foreign_library()) return;
    Wire__Report crash = WIRE__REPORT__INIT;
    crash.jdk = report.jdk;
    crash.app = report.app;
    crash.jdk_layer = layer_status.jdk;
    crash.app_layer = layer_status.application;
    crash.crashed = true;
    notify_report(&crash);
}

static bool is_any_code(UNUSED const Code *code) { return true; }

void job_start(Thread *t) {
    if (options.share != SHARE_OFF) vm_before_exit = send_report;
    if (layer_status.jdk != WIRE__LAYER_USE__USED) return;
    if (layer_status.distrusted) layer_distrust(t);
    if (options.execution == EXECUTE_INTERPRETED) compiler_invalidate(t, is_any_code);
    interpreter_prefers_reserves = options.execution == EXECUTE_COMPILED || !layer_status.may_have_application;
    if (log_is_configured()) class_table_print_preloaded();
}
