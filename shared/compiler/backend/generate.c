#include "compiler/backend/generate.h"

#include "compiler/backend/generator.h"

// A frame is made after the check for overflow, so it has to fit well within the stack's reserve.
enum { LARGEST_FRAME = 16 << 10, STACK_ALIGNMENT = 16 };

// Stacks are sized for the interpreter's large frames. With the smallest compiled ones, recursion would go eight times
// as deep as it does on HotSpot, and a runaway one would take that much longer to end.
enum { SMALLEST_CALLER_FRAME = 112 };

// An innermost loop without calls, in code that is known to be hot.
static bool starts_tight_loop(const Generator *g, const Block *block) {
    if (!block->is_loop_header || block->cold || g->graph->use != CODE_FOR_JOB) return false;
    for (uint32_t id = block->id; id < block->loop_end; id++) {
        if (g->graph->blocks.items[id]->loop != block) return false;
    }
    return g->steps.items[plan_of(g, block)->start].next_call >= g->plans[block->loop_end - 1].end;
}

static void emit_block(Generator *g, Block *block) {
    const BlockPlan *plan = plan_of(g, block);
    allocator_enter_block(g, block, edges_enter(g, block));
    asm_bind(&g->assembler, plan->label, zone_of(block));
    if (starts_tight_loop(g, block)) asm_mark_loop(&g->assembler);
    for (g->position = plan->start; g->position < plan->end; g->position++) {
        Node *node = g->steps.items[g->position].node;
        if (node->op != IR_PARAMETER && node->op != IR_PHI && node->op != IR_JUMP) machine_emit(g, node);
        allocator_finish_step(g);
    }
    edges_leave(g);
}

static void emit_blocks(Generator *g) {
    Assembler *a = &g->assembler;
    g->prologue = asm_label(a);
    asm_place(a, g->prologue, ZONE_HOT);
    GRAPH_EACH (block, g->graph) plan_of(g, block)->label = asm_label(a);
    GRAPH_EACH (block, g->graph) emit_block(g, block);
}

static const Narrow *list_inlined(const Graph *graph) {
    Narrow *inlined = code_allocate_data((graph->inlined.count + 1) * sizeof(Narrow));
    for (uint32_t i = 0; i < graph->inlined.count; i++) inlined[i] = narrow(graph->inlined.items[i]);
    return inlined;
}

static const Code *finish(Generator *g) {
    uint32_t frame_size = (uint32_t)align_up((uint32_t)-g->slots_bottom + g->outgoing_bytes, STACK_ALIGNMENT);
    if (g->calls_java) frame_size = MAX(frame_size, SMALLEST_CALLER_FRAME);
    if (frame_size > LARGEST_FRAME) return NULL;
    machine_emit_frame(g, frame_size);
    Code *code = code_allocate(asm_lay_out(&g->assembler), g->assembler.alignment);
    if (!code) return NULL;
    code->method = g->graph->method;
    code->entry_bci = g->graph->osr_bci == NO_OSR ? CODE_METHOD_ENTRY : g->graph->osr_bci;
    code->frame_size = frame_size;
    GRAPH_EACH (block, g->graph) code->has_loop |= block->is_loop_header && !block->cold;
    asm_copy_to(&g->assembler, (uint8_t *)code->start);
    safepoints_finish(g, code);
    code->inlined = list_inlined(g->graph);
    return code;
}

const Code *generate_code(Graph *graph) {
    Generator g = {.graph = graph,
                   .arena = graph->arena,
                   .assembler.arena = graph->arena,
                   .maps.arena = graph->arena,
                   .cpu_features = compiler_cpu_features(),
                   .plans = ARENA_ARRAY(graph->arena, BlockPlan, graph->blocks.count),
                   .result = NO_REGISTER,
                   .slots_bottom = FRAME_RETURN_ADDRESS_OFFSET,
                   .last_trap = NO_LABEL};
    machine_select(&g);
    liveness_analyze(&g);
    emit_blocks(&g);
    return finish(&g);
}
