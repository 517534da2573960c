#include "layer/report.h"

#include "compiler/compiler.h"
#include "layer/contents.h"
#include "layer/source.h"
#include "method_area/loader_slot.h"
#include "runtime/class_table.h"
#include "runtime/constraints.h"
#include "wire/notify.h"
#include <string.h>

// A few cold methods in the interpreter cost a job microseconds, and rebuilding its layer costs seconds.
enum { METHODS_WORTH_A_BUILD = 8, HEAT_WORTH_A_BUILD = 1000 };

typedef struct Survey {
    Arena *arena;
    Usage usage;
    VECTOR(Wire__Miss *) misses;
    uint32_t new_classes, new_methods;
    bool has_hot_method;
} Survey;

// Why the builder has left `klass` out, or NULL.
static const Symbol *refusal_of(Arena *arena, const Class *klass) {
    const Symbol *key = klass->name;
    if (klass->loader->kind == LOADER_CUSTOM && layer_contents.refused.buckets) {
        const char *text = class_refusal_key(arena, klass->name, class_content_hash(klass->file->bytes));
        key = symbol_find(text, strlen(text));
    }
    return key ? table_get(&layer_contents.refused, key) : NULL;
}

// Such a class shares the parsed file of the cached one.
static bool has_other_supertypes(const Class *klass) { return address_is_layered(klass->file); }

static const char *reason_for_miss(Arena *arena, const Class *klass, bool is_cacheable) {
    bool is_unknown_loader = klass->loader->kind == LOADER_CUSTOM && !klass->loader->identity.key;
    if (is_unknown_loader && !layer_status.problem && class_has_file(klass))
        return "its class loader is not one that the cache can tell apart";
    if (!is_cacheable && !(is_unknown_loader && layer_status.problem)) return "it is generated at run time";
    if (has_other_supertypes(klass)) return "one of its supertypes is not the cached one";
    if (layer_status.problem) return layer_status.problem;
    if (layer_status.application != WIRE__LAYER_USE__USED) return "the application has no layer yet";
    if (layer_status.changed_input) return arena_format(arena, "%s has changed", layer_status.changed_input);
    const Symbol *refusal = refusal_of(arena, klass);
    return refusal ? refusal->text : "no earlier run used it";
}

static Wire__Miss *last_miss_for(const Survey *survey, const char *reason) {
    for (uint32_t i = survey->misses.count; i-- > 0;)
        if (strcmp(survey->misses.items[i]->reason, reason) == 0) return survey->misses.items[i];
    return NULL;
}

// A class that is in no file goes by the nearest supertype that is.
static const char *name_for_miss(Arena *arena, const Class *klass) {
    if (class_has_file(klass) || !klass->super) return class_external_name(arena, klass);
    const Class *known = klass->super;
    while (known->super && !class_has_file(known)) known = known->super;
    if (!known->super && klass->interface_count && class_has_file(klass->interfaces[0])) known = klass->interfaces[0];
    return arena_format(arena, "(a subtype of %s)", class_external_name(arena, known));
}

// The end of the list is kept for reasons that have not come up yet.
static void note_miss(Survey *survey, const Class *klass, const char *reason) {
    enum { NAMED_MISSES = REPORT_MISS_LIMIT * 9 / 10 };
    Wire__Miss *miss = survey->misses.count < NAMED_MISSES ? NULL : last_miss_for(survey, reason);
    if (miss) miss->unnamed++;
    if (miss || survey->misses.count == REPORT_MISS_LIMIT) return;
    miss = ARENA_NEW(survey->arena, Wire__Miss);
    wire__miss__init(miss);
    miss->class_name = (char *)name_for_miss(survey->arena, klass);
    miss->reason = (char *)reason;
    VECTOR_PUSH(survey->arena, &survey->misses, miss);
}

// Listing the jars would slow every run of a program that generates classes, so later runs do it only for loaders
// that have proved to read theirs.
static bool is_worth_a_search(const Class *klass) {
    if (klass->source || klass->hidden || !klass->loader->identity.key) return false;
    return klass->loader->slot || layer_status.application != WIRE__LAYER_USE__USED || layer_contents.is_first;
}

static void note_class(Survey *survey, Class *klass) {
    if (class_is_array(klass) || !klass->file) return;
    if (is_worth_a_search(klass)) klass->source = source_among_opened_jars(klass);
    bool is_cacheable = class_is_cacheable(klass);
    if (is_cacheable) {
        VECTOR_PUSH(survey->arena, &survey->usage.classes, klass);
        survey->new_classes +=
            !klass->generated_for && !has_other_supertypes(klass) && !refusal_of(survey->arena, klass);
    }
    note_miss(survey, klass, reason_for_miss(survey->arena, klass, is_cacheable));
}

static void note_method(Method *method, void *context) {
    Survey *survey = context;
    VECTOR_PUSH(survey->arena, &survey->usage.methods, method);
    if (method->hinted || !address_is_layered(method) || !class_is_cacheable(method->holder)) return;
    survey->new_methods++;
    survey->has_hot_method |= method->heat >= HEAT_WORTH_A_BUILD || method->code;
}

// profiles_visit leaves out those that can be unloaded.
static void note_private_methods(Survey *survey, Class *klass) {
    for (Method *method = klass->methods; method < klass->methods + klass->method_count; method++) {
        if (method->info->code && method->profile) note_method(method, survey);
    }
}

static void note_overridden(Method *method, void *context) {
    Survey *survey = context;
    if (class_is_cacheable(method->holder)) VECTOR_PUSH(survey->arena, &survey->usage.overridden, method);
}

// Shared code needs no hint about a name in java/.
static bool is_new_to_slot(const LoaderSlot *slot, const Class *klass) {
    return table_get(&slot->predictions, klass->name) != klass && address_is_layered(klass) &&
           !text_starts_with(klass->name->text, "java/") && class_is_cacheable(klass);
}

static void note_names(Survey *survey, Loader *loader) {
    LoaderUsage usage = {.loader = loader};
    LOCK_SCOPE(&class_table_lock);
    TABLE_EACH (entry, &loader->classes) {
        Class *klass = widen(entry->value);
        VECTOR_PUSH(survey->arena, &usage.initiated, klass);
        survey->new_classes += loader->slot && is_new_to_slot(loader->slot, klass);
    }
    VECTOR_PUSH(survey->arena, &survey->usage.loaders, usage);
}

// In the order of their definition, which is the best for the layer too.
static void note_loader(Survey *survey, Loader *loader) {
    ClassList defined = {0};
    for (Class *klass = LOAD_ACQUIRE(&loader->defined); klass && !address_is_layered(klass);
         klass = klass->next_in_loader)
        VECTOR_PUSH(survey->arena, &defined, klass);
    uint32_t listed = survey->usage.classes.count;
    for (uint32_t i = defined.count; i-- > 0;) {
        note_class(survey, defined.items[i]);
        if (loader->kind == LOADER_CUSTOM && defined.items[i]->file) note_private_methods(survey, defined.items[i]);
    }
    if (loader->slot ? loader->slot->is_bound : loader->identity.key && survey->usage.classes.count > listed)
        note_names(survey, loader);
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

static bool has_used_something_new(const Survey *survey) {
    if (survey->new_classes) return true;
    uint32_t enough = layer_contents.is_first && !*layer_status.lender.text ? 1 : METHODS_WORTH_A_BUILD;
    return options.execution == EXECUTE_MIXED &&
           (survey->usage.overridden.count || survey->new_methods >= enough || survey->has_hot_method);
}

static bool is_worth_a_build(const Survey *survey) {
    if (!layer_status.may_have_application) return false;
    if (layer_status.application != WIRE__LAYER_USE__USED) return true;
    return layer_status.distrusted || layer_status.touched_input || has_used_something_new(survey);
}

void report_describe_job(Arena *arena, Wire__Report *report) {
    Survey survey = {.arena = arena,
                     .usage = {.mispredicted = layer_status.mispredicted, .lender = layer_status.lender}};
    for (Loader *loader = loaders_first(); loader; loader = loader->next) note_loader(&survey, loader);
    compiler_visit_overridden(note_overridden, &survey);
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
    report->lender_sufficed = *layer_status.lender.text && !layer_contents.is_whole && !has_used_something_new(&survey);
    if (layer_contents.is_whole) add_claimed_classes(arena, &survey.usage);
    survey.usage.streams = inflated_misses(arena);
    Bytes hints = hints_encode(arena, &survey.usage);
    report->hints = (ProtobufCBinaryData){hints.length, (uint8_t *)hints.data};
}
