#include "diagnostics/histogram.h"

#include "heap/walk.h"
#include "method_area/loader.h"
#include <inttypes.h>
#include <stdlib.h>

typedef struct Tally {
    const Class *klass;
    uint64_t instances, bytes;
} Tally;

// A hash table with room for every class.
typedef struct Census {
    Tally *tallies;
    size_t capacity;
} Census;

static size_t class_count(void) {
    size_t count = 0;
    for (const Loader *loader = loaders_first(); loader; loader = loader->next)
        for (const Class *klass = loader->defined; klass; klass = klass->next_in_loader) count++;
    return count;
}

static void count_object(Ref object, void *context) {
    const Census *census = context;
    const Class *klass = object_class(object);
    size_t place = narrow(klass) / sizeof(void *) % census->capacity;
    while (census->tallies[place].klass && census->tallies[place].klass != klass)
        place = (place + 1) % census->capacity;
    Tally *tally = &census->tallies[place];
    *tally = (Tally){klass, tally->instances + 1, tally->bytes + object_size(object)};
}

static int largest_first(const void *one, const void *other) {
    uint64_t a = ((const Tally *)one)->bytes, b = ((const Tally *)other)->bytes;
    return (a < b) - (a > b);
}

static void print_row(FILE *out, size_t rank, const Tally *tally) {
    SCRATCH_ARENA(arena);
    fprintf(out, "%4zu: %13" PRIu64 " %14" PRIu64 "  %s", rank, tally->instances, tally->bytes,
            class_external_name(&arena, tally->klass));
    const Module *module = class_module(tally->klass);
    if (module->name)
        fprintf(out, " (%s%s%s)", module->name->text, module->version ? "@" : "",
                module->version ? module->version->text : "");
    fputc('\n', out);
}

static void take_census(Thread *t UNUSED, void *out) {
    size_t capacity = 2 * class_count() + 1;
    AUTO_FREE Tally *tallies = checked_allocation(calloc(capacity, sizeof(Tally)));
    heap_walk(&(HeapWalk){.on_object = count_object, .context = &(Census){tallies, capacity}});
    qsort(tallies, capacity, sizeof(Tally), largest_first);
    fputs(" num     #instances         #bytes  class name (module)\n"
          "-------------------------------------------------------\n",
          out);
    Tally total = {0};
    for (size_t i = 0; tallies[i].klass; i++) {
        print_row(out, i + 1, &tallies[i]);
        total.instances += tallies[i].instances;
        total.bytes += tallies[i].bytes;
    }
    fprintf(out, "Total %13" PRIu64 " %14" PRIu64 "\n", total.instances, total.bytes);
}

void histogram_print(Thread *t, FILE *out) { safepoint_run(t, take_census, out); }
