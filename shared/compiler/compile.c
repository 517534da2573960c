#include "compiler/compile.h"

#include "base/options.h"
#include "compiler/backend/generate.h"
#include "compiler/install.h"
#include "compiler/log.h"
#include "compiler/pipeline.h"
#include "compiler/sampler.h"

// The bits of Method.compile_state, beside those of compiler/guess.h.
enum { DECLINED = 1 << 0, LOOPS_DECLINED = 1 << 1, PUT_OFF = 1 << 4, PUT_OFF_TWICE = 1 << 5 };

// A method that has proved this many compilations wrong stays interpreted.
enum { MOST_WRONG_GUESSES = 100 };

static int64_t nanos_spent;

int64_t compiler_nanos_spent(void) { return __atomic_load_n(&nanos_spent, __ATOMIC_RELAXED); }

static uint8_t declined_bit(int32_t entry_bci) { return entry_bci == CODE_METHOD_ENTRY ? DECLINED : LOOPS_DECLINED; }

bool compile_is_worth_asking(const Method *method, int32_t entry_bci) {
    return !(method->compile_state & declined_bit(entry_bci)) && method->deopt_count < MOST_WRONG_GUESSES;
}

static bool decline(Method *method, int32_t entry_bci, const char *why) {
    __atomic_fetch_or(&method->compile_state, declined_bit(entry_bci), __ATOMIC_RELAXED);
    if (why) log_declined(method, why);
    return false;
}

// The method is interpreted meanwhile, and so asks again.
static bool is_put_off(const Graph *graph) {
    uint8_t *state = &graph->method->compile_state;
    if (*state & PUT_OFF_TWICE || !sampler_gather_profiles(graph)) return false;
    __atomic_fetch_or(state, *state & PUT_OFF ? PUT_OFF_TWICE : PUT_OFF, __ATOMIC_RELAXED);
    return true;
}

// The back end touches no object, so no safepoint has to wait for it.
static const Code *generate_safely(Thread *t, Graph *graph) {
    thread_enter_safe(t);
    const Code *code = generate_code(graph);
    thread_leave_safe(t);
    return code;
}

static bool compile(Thread *t, Method *method, CodeUse use, int32_t entry_bci) {
    if (!method->info || !method->info->code || method->elementary) return decline(method, entry_bci, NULL);
    if (options.compile_only && !method_matches(method, options.compile_only)) return decline(method, entry_bci, NULL);
    int64_t start = monotonic_nanos();
    SCRATCH_ARENA(arena);
    Graph *graph = graph_build_optimized(t, &arena, method, use, entry_bci == CODE_METHOD_ENTRY ? NO_OSR : entry_bci);
    if (!graph) return decline(method, entry_bci, "its bytecode");
    if (is_put_off(graph)) return false;
    const Code *code = generate_safely(t, graph);
    if (!code) return decline(method, entry_bci, "too large");
    int64_t nanos = monotonic_nanos() - start;
    __atomic_fetch_add(&nanos_spent, nanos, __ATOMIC_RELAXED);
    log_compiled(code, nanos);
    if (!code_install(code, graph->assumed_final.items, graph->assumed_final.count)) return false;
    sampler_follow_calls(t, graph);
    return true;
}

void compile_for_job(Thread *t, Method *method, int32_t entry_bci) {
    const Code *code = entry_bci == CODE_METHOD_ENTRY ? LOAD_ACQUIRE(&method->code) : code_for_loop(method, entry_bci);
    bool has_code = code && !address_is_layered(code);
    if (!has_code && compile_is_worth_asking(method, entry_bci)) compile(t, method, CODE_FOR_JOB, entry_bci);
}

bool compiler_compile(Thread *t, Method *method, CodeUse use) { return compile(t, method, use, CODE_METHOD_ENTRY); }

void compiler_freeze(void) { code_freeze(); }
