// Which calls are inlined. A job's code is hot by definition and spends size on speed. Shared code is mostly run a few
// times from cold caches, so it grows only where a profile says that this pays.
#include "compiler/translate/translator.h"

#include "method_area/code.h"
#include "runtime/resolve.h"

// Bytes of bytecode. A trivial method is no larger inlined than its call.
enum { TRIVIAL_BYTES = 10, TINY_BYTES = 26, SMALL_BYTES = 35, WARM_BYTES = 100, HOT_BYTES = 280, MAX_ERROR_BYTES = 48 };

// A method whose own machine code is larger than this has inlined enough to be worth a call.
enum { LARGE_FOR_JOB_BYTES = 4000, LARGE_FOR_SHARED_BYTES = 2000 };

enum { MAX_SHARED_DEPTH = 10, MAX_JOB_DEPTH = 15, MAX_FORCED_DEPTH = 40 };

// Nodes made so far, past which only trivial methods, and then none at all, are inlined.
enum { JOB_BUDGET = 3500, SHARED_BUDGET = 1500, FORCED_BUDGET = 12000 };

// How often a call in shared code must have run for a small and a warm method to be inlined. Counting stops when a
// job compiles the method, so a few hundred stand for any number.
enum { SMALL_AFTER_CALLS = 40, WARM_AFTER_CALLS = 250 };

static const float RARE_FREQUENCY = 0.005F;

float call_frequency(const Translator *tr) {
    const Scope *scope = tr->scope;
    uint32_t count = scope->profile ? profile_cells(scope)[PROFILE_COUNT] & ~PROFILE_MANY_CLASSES : 0;
    if (!count && !has_whole_profile(scope)) return scope->frequency * (tr->loop_depth ? 1 : 0.5F);
    return scope->frequency * (float)count / (float)MAX(profile_total(scope, PROFILE_CALLS), 1);
}

static uint32_t shared_size_limit(const Translator *tr, float frequency) {
    const Scope *root = tr->scope;
    while (root->caller) root = root->caller;
    if (!has_whole_profile(root)) return tr->loop_depth ? SMALL_BYTES : TINY_BYTES;
    float calls = frequency * (float)profile_total(root, PROFILE_CALLS);
    return calls >= WARM_AFTER_CALLS ? WARM_BYTES : calls >= SMALL_AFTER_CALLS ? SMALL_BYTES : TINY_BYTES;
}

static uint32_t size_limit(const Translator *tr, const Method *target) {
    const Graph *graph = tr->graph;
    bool is_for_job = graph->use == CODE_FOR_JOB;
    if (tr->s.block->cold || graph->node_count > (is_for_job ? JOB_BUDGET : SHARED_BUDGET)) return TRIVIAL_BYTES;
    float frequency = call_frequency(tr);
    const Code *code = LOAD_ACQUIRE(&target->code);
    if (code && code->size > (is_for_job ? LARGE_FOR_JOB_BYTES : LARGE_FOR_SHARED_BYTES)) return TRIVIAL_BYTES;
    if (!is_for_job) return shared_size_limit(tr, frequency);
    if (frequency < RARE_FREQUENCY) return TRIVIAL_BYTES;
    return frequency < HOT_FREQUENCY ? SMALL_BYTES : method_has_profile(target) ? HOT_BYTES : WARM_BYTES;
}

static uint32_t activations(const Scope *scope, const Method *method) {
    uint32_t count = 0;
    for (; scope; scope = scope->caller) count += scope->method == method;
    return count;
}

static bool names_unresolved_entry(const Class *holder, const uint8_t *at) {
    bool names_entry = (*at >= OP_getstatic && *at <= OP_invokeinterface) || *at == OP_new || *at == OP_anewarray;
    return names_entry && !resolved_entry(holder, read_u16(at + 1));
}

// Whether the inlined method might leave the caller's whole frame to the interpreter as a matter of course.
static bool is_unresolved(const Flow *flow) {
    const uint8_t *code = flow->method->info->code;
    for (const FlowBlock *block = flow->blocks; block < flow->blocks + flow->block_count; block++) {
        if (block->only_throws) continue;
        BYTECODE_EACH (bci, code, block->start, block->end) {
            if (names_unresolved_entry(flow->method->holder, code + bci)) return true;
        }
    }
    return false;
}

// The most bytes that `target` may have, its error paths aside.
static uint32_t allowed_size(const Translator *tr, const Method *target) {
    const Scope *scope = tr->scope;
    if (tr->graph->node_count > FORCED_BUDGET || scope->depth >= MAX_FORCED_DEPTH) return 0;
    if (target->info->hints & (HINT_FORCE_INLINE | HINT_LAMBDA_FORM) && !tr->s.block->cold) return UINT16_MAX;
    if (activations(scope, target) > (tr->graph->use == CODE_FOR_JOB)) return 0;
    uint32_t depth = 0;
    for (; scope; scope = scope->caller) depth += !(scope->method->info->hints & (HINT_FORCE_INLINE | HINT_HIDDEN));
    return depth <= (tr->graph->use == CODE_FOR_JOB ? MAX_JOB_DEPTH : MAX_SHARED_DEPTH) ? size_limit(tr, target)
                                                                                        : TRIVIAL_BYTES;
}

bool is_worth_inlining(Translator *tr, Method *target) {
    if (!is_reachable(tr) || target->access & (ACC_NATIVE | ACC_ABSTRACT) || !target->holder->verified) return false;
    if (target->info->hints & (HINT_DONT_INLINE | HINT_RESERVED_STACK)) return false;
    if (target->access & ACC_SYNCHRONIZED && tr->graph->use != CODE_FOR_JOB) return false;
    uint32_t allowed = allowed_size(tr, target);
    const Flow *flow = target->info->code_length <= allowed + MAX_ERROR_BYTES ? flow_of(tr, target) : NULL;
    if (!flow || flow->blocks->only_throws || flow->ordinary_size > allowed) return false;
    return (method_has_profile(target) && graph_may_guess(tr->graph)) || !is_unresolved(flow);
}
