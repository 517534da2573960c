// Shared code counts nothing, so it is found to be hot by sampling. A sample is a poll that the thread is asked to
// make: unlike a signal, that interrupts no system call of the program's.
#include "compiler/sampler.h"

#include "base/options.h"
#include "compiler/compile.h"
#include "compiler/frames.h"
#include "compiler/policy.h"
#include "method_area/profile.h"
#include "runtime/safepoint.h"
#include "runtime/upcalls.h"

// While samples find no shared code, each interval is an eighth longer than the last.
enum { SHORTEST_INTERVAL = 500 * 1000, LONGEST_INTERVAL = 250 * 1000 * 1000, SLOWDOWN = 8 };

// How many samples make code worth compiling again, and a frame that stays in it worth moving.
enum { HOT_SAMPLES = 2, STUCK_SAMPLES = 16 };

// For each entry to the caller.
#define FREQUENT_CALL 0.25F

// By a hash of the Code, so as to dirty no page of the layer. A collision or a race only shifts a compilation in time.
enum { COUNTER_BITS = 16 };
static uint8_t counters[1 << COUNTER_BITS];
static bool is_long_job, found_shared_code;

int64_t compiler_ask_for_samples(void) {
    static int64_t interval = SHORTEST_INTERVAL;
    if (options.execution != EXECUTE_MIXED || options.share == SHARE_OFF || options.waits_for_code) return 0;
    // A short job that is waiting, for input or for a processor, is still a short job.
    if (!is_long_job && process_cpu_nanos() < FIRST_SAMPLE_NANOS * 3 / 4) return FIRST_SAMPLE_NANOS;
    STORE_RELEASE(&is_long_job, true);
    WORLD_SCOPE(NULL);
    for (Thread *thread = threads_first(); thread; thread = thread->next) {
        if (LOAD_ACQUIRE(&thread->state) != THREAD_RUNNING || !thread->object) continue;
        STORE_RELEASE(&thread->sample_wanted, true);
        thread_request_poll(thread);
    }
    bool is_useful = __atomic_exchange_n(&found_shared_code, false, __ATOMIC_RELAXED);
    interval = is_useful ? SHORTEST_INTERVAL : MIN(interval + interval / SLOWDOWN, LONGEST_INTERVAL);
    return interval;
}

static void replace_shared_code(Thread *t, Method *method) {
    if (profile_is_thinner_than(method, UINT32_MAX)) {
        compiler_needs_profile(method);
    } else {
        policy_ask_for_code(t, method, CODE_METHOD_ENTRY);
    }
}

// Returns whether `code` is shared, has been replaced, and is still being run.
static bool count_sample(Thread *t, const Code *code) {
    if (!code || !address_is_layered(code) || !compile_is_worth_asking(code->method, CODE_METHOD_ENTRY)) return false;
    STORE_RELEASE(&found_shared_code, true);
    uint8_t *counter = &counters[narrow(code) * 0x9e3779b9U >> (32 - COUNTER_BITS)];
    if (*counter < STUCK_SAMPLES) ++*counter;
    if (*counter < HOT_SAMPLES) return false;
    Method *method = code->method;
    if (LOAD_ACQUIRE(&method->code) != code) return *counter == STUCK_SAMPLES;
    replace_shared_code(t, method);
    return false;
}

// A poll is in a loop or at a method's entry. In the second case the time has gone into the caller, but the callee is
// evidently called often. A stuck frame goes by way of the interpreter, which moves its loop to new code as usual.
void compiler_take_sample(Thread *t) {
    t->sample_wanted = false;
    FrameRecord *record = t->top_frame;
    if (record && record->kind == FRAME_INTERPRETED) {
        const MethodFrame *frame = (const MethodFrame *)record;
        if (frame->pc != frame->method->info->code) return;
        count_sample(t, LOAD_ACQUIRE(&frame->method->code));
        record = record->older;
    }
    CompiledCursor cursor;
    if (!record || record->kind != FRAME_COMPILED_EXIT || !cursor_first(&cursor, (ExitFrame *)record)) return;
    if (count_sample(t, cursor.code)) cursor_mark_for_deoptimization(&cursor);
}

static bool has_shared_loop(const Method *method) {
    const Code *code = LOAD_ACQUIRE(&method->code);
    return code && address_is_layered(code) && code->has_loop && method_has_profile(method);
}

bool sampler_gather_profiles(const Graph *graph) {
    if (!LOAD_ACQUIRE(&is_long_job)) return false;
    VECTOR_EACH (method, &graph->to_profile) compiler_needs_profile(*method);
    return graph->to_profile.count;
}

void sampler_follow_calls(Thread *t, const Graph *graph) {
    if (!LOAD_ACQUIRE(&is_long_job)) return;
    GRAPH_EACH (block, graph) {
        if (block->cold || block->frequency < FREQUENT_CALL) continue;
        BLOCK_EACH (node, block) {
            if (node->op == IR_CALL && node->dispatch == DISPATCH_DIRECT && has_shared_loop(node->method))
                policy_ask_for_code(t, node->method, CODE_METHOD_ENTRY);
        }
    }
}
