#include "layer/report.h"

#include "layer/contents.h"
#include "method_area/loader.h"
#include "runtime/class_table.h"
#include "wire/notify.h"

// A few cold methods in the interpreter cost a job microseconds, and rebuilding its layer costs seconds.
enum { METHODS_WORTH_A_BUILD = 8, HEAT_WORTH_A_BUILD = 1000 };

typedef struct Survey {
    Arena *arena;
    Usage usage;
    VECTOR(Wire__Miss *) misses;
    uint32_t new_classes, new_methods;
    bool has_hot_method;
} Survey;

static const char *reason_for_miss(Arena *arena, const Class *klass) {
    if (klass->loader->kind == LOADER_CUSTOM) return "its class loader is the application's own";
    if (!class_is_cacheable(klass)) return "it is generated at run time";
    if (layer_status.problem) return layer_status.problem;
    if (layer_status.application != WIRE__LAYER_USE__USED) return "the application has no layer yet";
    if (layer_status.changed_input) return arena_format(arena, "%s has changed", layer_status.changed_input);
    const Symbol *refusal = table_get(&layer_contents.refused, klass->name);
    return refusal ? refusal->text : "no earlier run used it";
}

static void note_class(Survey *survey, Class *klass) {
    if (class_is_array(klass) || !klass->file) return;
    if (class_is_cacheable(klass)) {
        VECTOR_PUSH(survey->arena, &survey->usage.classes, klass);
        survey->new_classes += !klass->generated_for && !table_get(&layer_contents.refused, klass->name);
    }
    if (survey->misses.count == REPORT_MISS_LIMIT) return;
    Wire__Miss *miss = ARENA_NEW(survey->arena, Wire__Miss);
    wire__miss__init(miss);
    miss->class_name = (char *)class_external_name(survey->arena, klass);
    miss->reason = (char *)reason_for_miss(survey->arena, klass);
    VECTOR_PUSH(survey->arena, &survey->misses, miss);
}

static void note_method(Method *method, void *context) {
    Survey *survey = context;
    VECTOR_PUSH(survey->arena, &survey->usage.methods, method);
    if (method->hinted || !address_is_layered(method) || !class_is_cacheable(method->holder)) return;
    survey->new_methods++;
    survey->has_hot_method |= method->heat >= HEAT_WORTH_A_BUILD || method->code;
}

// The boot loader's cached classes are there before anyone asks, so only those that are initialized count as used.
static uint32_t preloaded_classes_in_use(void) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < layer_contents.preloaded.count; i++)
        count += *(const ClassState *)widen(layer_contents.preloaded.items[i]) >= CLASS_INITIALIZING;
    return count;
}

// Nothing tells which methods have run in a whole layer's code, so the next layer gets all of each class in use.
static void add_claimed_classes(Arena *arena, Usage *usage) {
    for (Class *klass = loader_builtin(LOADER_APP)->defined; klass; klass = klass->next_in_loader) {
        if (!klass->claim_group || class_state(klass) == CLASS_CACHED) continue;
        VECTOR_PUSH(arena, &usage->classes, klass);
        for (Method *method = klass->methods; method < klass->methods + klass->method_count; method++) {
            if (method->code && !method->profile) VECTOR_PUSH(arena, &usage->methods, method);
        }
    }
}

static bool is_worth_a_build(const Survey *survey) {
    if (!layer_status.may_have_application) return false;
    if (layer_status.application != WIRE__LAYER_USE__USED) return true;
    if (layer_status.distrusted || layer_status.touched_input || survey->new_classes) return true;
    return options.execution == EXECUTE_MIXED &&
           (survey->new_methods >= (layer_contents.is_first ? 1 : METHODS_WORTH_A_BUILD) || survey->has_hot_method);
}

void report_describe_job(Arena *arena, Wire__Report *report) {
    Survey survey = {.arena = arena,
                     .usage = {.mispredicted = layer_status.mispredicted, .lender = layer_status.lender}};
    for (Loader *loader = loaders_first(); loader; loader = loader->next) {
        for (Class *klass = LOAD_ACQUIRE(&loader->defined); klass && !address_is_layered(klass);
             klass = klass->next_in_loader)
            note_class(&survey, klass);
    }
    profiles_visit(note_method, &survey);

    ClassCounts counts = class_table_counts();
    report->classes_cached = counts.claimed + preloaded_classes_in_use();
    report->classes_loaded = report->classes_cached + counts.defined;
    report->methods_interpreted = survey.usage.methods.count;
    report->jdk_layer = layer_status.jdk;
    report->app_layer = layer_status.application;
    if (layer_status.problem) report->layer_problem = (char *)layer_status.problem;
    report->n_misses = survey.misses.count;
    report->misses = survey.misses.items;
    if (!is_worth_a_build(&survey)) return;
    if (layer_contents.is_whole) add_claimed_classes(arena, &survey.usage);
    Bytes hints = hints_encode(arena, &survey.usage);
    report->hints = (ProtobufCBinaryData){hints.length, (uint8_t *)hints.data};
}
