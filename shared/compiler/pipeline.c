#include "compiler/pipeline.h"

#include "base/options.h"
#include "compiler/ir_check.h"
#include "compiler/passes/passes.h"
#include "compiler/translate/translate.h"

typedef struct Pass {
    const char *name;
    void (*run)(Thread *t, Graph *graph);
    bool keeps_order;
} Pass;

static const Pass passes[] = {
    {"number values", pass_number_values, false},
    {"replace objects", pass_replace_objects, true},
    {"count loops", pass_count_loops, true},
    {"convert branches", pass_convert_branches, false},
    {"carry stores", pass_carry_stores, true},
    {"sink stores", pass_sink_stores, true},
    {"merge locks", pass_merge_locks, true},
    {"lower", pass_lower, true},
    {"remove card marks", pass_remove_card_marks, true},
    {"skip matches", pass_skip_matches, true},
    {"remove dead code", pass_remove_dead_code, true},
    {"vectorize", pass_vectorize, true},
};

// Between passes no Ref is held, so a collection that is waiting can go ahead.
static void finish_step(Thread *t, Graph *graph, const char *name, bool is_printed) {
    if (is_printed) graph_print(graph, name);
    if (options.verify_ir) graph_check(graph, name);
    if (__atomic_load_n(&t->stack_limit, __ATOMIC_RELAXED) != t->stack_end) {
        thread_enter_safe(t);
        thread_leave_safe(t);
    }
}

Graph *graph_build_optimized(Thread *t, Arena *arena, Method *method, CodeUse use, int32_t osr_bci) {
    HANDLE_SCOPE(t);
    Graph *graph = graph_new(arena, method, use, osr_bci);
    if (!translate_method(t, graph)) return NULL;
    bool is_printed = graph_is_printed(graph);
    pass_order_blocks(t, graph);
    finish_step(t, graph, "translate", is_printed);
    for (const Pass *pass = passes; pass < passes + COUNT_OF(passes); pass++) {
        pass->run(t, graph);
        if (!pass->keeps_order && graph->blocks.count > 1) pass_order_blocks(t, graph);
        finish_step(t, graph, pass->name, is_printed);
    }
    return graph;
}
