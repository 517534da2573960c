#include "layer/job.h"

#include "compiler/compiler.h"
#include "jdk/boot.h"
#include "layer/contents.h"
#include "layer/file.h"
#include "layer/identity.h"
#include "layer/report.h"
#include "runtime/class_table.h"
#include "wire/notify.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

LAYERED LayerContents layer_contents;
LayerStatus layer_status;

static Arena arena;
static Wire__Report report = WIRE__REPORT__INIT;
static VECTOR(Wire__Phase *) phases;
static int64_t phase_start;

void job_end_phase(const char *name) {
    int64_t now = monotonic_nanos();
    Wire__Phase *phase = ARENA_NEW(&arena, Wire__Phase);
    wire__phase__init(phase);
    phase->name = (char *)name;
    phase->nanoseconds = (uint64_t)(now - phase_start);
    VECTOR_PUSH(&arena, &phases, phase);
    phase_start = now;
}

static void close_layer(LayerFile *layer) {
    if (layer->fd >= 0) close(layer->fd);
    layer->fd = -1;
}

static LayerFile open_layer(const char *key, const LayerFile *base, Wire__LayerUse *use) {
    LayerFile layer = {.fd = layer_open(key, use, NULL)};
    if (layer.fd >= 0 && !layer_file_read(&layer, base)) {
        *use = WIRE__LAYER_USE__STALE;
        close_layer(&layer);
    }
    return layer;
}

static void map_layers(void) {
    LayerFile jdk = open_layer(report.jdk->key, NULL, &layer_status.jdk);
    if (jdk.fd < 0) return;
    LayerFile application = {.fd = -1};
    if (layer_status.may_have_application) application = open_layer(report.app->key, &jdk, &layer_status.application);
    if (!layer_file_map(&jdk, application.fd < 0 ? NULL : &application)) {
        layer_status.jdk = WIRE__LAYER_USE__UNUSABLE;
        layer_status.application = WIRE__LAYER_USE__NOT_TRIED;
        layer_status.may_have_application = false;
        layer_status.problem = arena_format(&arena, "the cache cannot be mapped: %s", strerror(errno));
        close_layer(&application);
        close_layer(&jdk);
    }
    if (application.fd >= 0) close_layer(&jdk);
}

static void check_inputs(void) {
    VECTOR_EACH (input, &layer_contents.inputs) {
        InputState state = input_check(*input);
        layer_status.touched_input |= state == INPUT_TOUCHED;
        if (state == INPUT_CHANGED) {
            layer_status.changed_input = (*input)->path;
            return;
        }
    }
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
    check_inputs();
    if (layer_status.jdk == WIRE__LAYER_USE__USED) return NULL;
    if (layer_status.jdk == WIRE__LAYER_USE__UNUSABLE) return layer_status.problem ?: "the cache cannot be opened";
    ask_for_jdk_layer();
    return cache_problem() ?: "the JDK's layer is not built yet";
}

static void send_report(UNUSED Thread *t) {
    job_end_phase("program");
    report.n_phases = phases.count;
    report.phases = phases.items;
    report_describe_job(&arena, &report);
    notify_report(&report);
}

static bool is_any_code(UNUSED const Code *code) { return true; }

void job_start(Thread *t) {
    if (options.share != SHARE_OFF) vm_before_exit = send_report;
    if (layer_status.jdk != WIRE__LAYER_USE__USED) return;
    if (layer_status.changed_input) layer_distrust(t);
    if (options.execution == EXECUTE_INTERPRETED) compiler_invalidate(t, is_any_code);
    if (options.verbose_class) class_table_print_preloaded();
}
