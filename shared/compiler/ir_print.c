// The text form of a graph, for -XX:PrintIR.
#include "compiler/pipeline.h"

#include "base/options.h"
#include "compiler/runtime_calls.h"
#include "compiler/simplify/simplifier.h"
#include "compiler/virtual_object.h"
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>

static const char *const type_names[] = {"", "i32", "i64", "f32", "f64", "ref"};
static const char *const condition_names[] = {
    "==", "!=", "<", ">=", ">", "<=", "u<", "u>=", "u>", "u<=", "is", "is-not"};
static const char *const dispatch_names[] = {"direct", "virtual", "interface", "computed"};

bool graph_is_printed(const Graph *graph) {
    if (!options.print_ir) return false;
    const Method *method = graph->method;
    const char *name = arena_format(graph->arena, "%s.%s", method->holder->name->text, method->name->text);
    return fnmatch(options.print_ir, name, 0) == 0;
}

static void print_value(FILE *out, const Node *value) {
    if (!value) {
        fputs(" _", out);
    } else if (value->op == IR_THREAD) {
        fputs(" thread", out);
    } else if (value->op == IR_VIRTUAL) {
        fprintf(out, " o%u", value->id);
    } else if (!node_is_constant(value)) {
        fprintf(out, " v%u", value->id);
    } else if (ir_type_is_float(value->type)) {
        fprintf(out, " %#g", node_float_value(value));
    } else {
        fprintf(out, value->type == IR_REF ? " @%" PRId64 : " %" PRId64, value->constant);
    }
}

static void print_state(FILE *out, const FrameState *state) {
    for (; state; state = state->caller) {
        if (state->method) {
            fprintf(out, " [%s@%u", state->method->name->text, state->bci);
        } else {
            fprintf(out, " [virtual %s locks=%u", node_virtual_object(state->slots[0])->klass->name->text, state->bci);
        }
        for (uint32_t i = 0; i < state->slot_count; i++) print_value(out, state->slots[i]);
        fputc(']', out);
    }
}

static void print_details(FILE *out, const Node *node) {
    if (node_has(node, IRF_ADDRESS)) fprintf(out, " %c <<%u +%" PRId64, node->access, node->scale, node->offset);
    switch (node->op) {
    case IR_COMPARE:
    case IR_SELECT:
    case IR_CHECK:
    case IR_BRANCH: fprintf(out, " (%s)", condition_names[node->condition]); break;
    case IR_NARROW: fprintf(out, " %c", node->access); break;
    case IR_NEW ... IR_DEMAND: fprintf(out, " %s", node->klass->name->text); break;
    case IR_CALL_RUNTIME: fprintf(out, " %s", runtime_call_info[node->constant].name); break;
    case IR_CALL:
        fprintf(out, " %s", dispatch_names[node->dispatch]);
        if (node->method) fprintf(out, " %s.%s", node->method->holder->name->text, node->method->name->text);
        break;
    case IR_PARAMETER:
    case IR_ROUND:
    case IR_FENCE:
    case IR_SWITCH: fprintf(out, " #%" PRId64, node->constant); break;
    default: break;
    }
    if (node->flags & NODE_INVALIDATES) fputs(" invalidates", out);
    if (node->flags & NODE_THROW_DEOPTIMIZES) fputs(" throw-deoptimizes", out);
}

static void print_node(FILE *out, const Node *node) {
    fprintf(out, "  v%-4u %-3s %s", node->id, type_names[node->type], ir_op_info[node->op].name);
    for (uint32_t i = 0; i < node->input_count; i++) print_value(out, node->inputs[i]);
    print_details(out, node);
    print_state(out, node->state);
    if (!node->next) {
        VECTOR_EACH (successor, &node->block->successors) fprintf(out, " B%u", (*successor)->id);
    }
    fputc('\n', out);
}

void graph_print(const Graph *graph, const char *title) {
    FILE *out = stderr;
    const Method *method = graph->method;
    flockfile(out);
    fprintf(out, "== %s.%s%s", method->holder->name->text, method->name->text, method->descriptor->text);
    if (graph->osr_bci != NO_OSR) fprintf(out, " from %d", graph->osr_bci);
    fprintf(out, " after \"%s\"\n", title);
    GRAPH_EACH (block, graph) {
        fprintf(out, "B%u (%.3g%s%s)", block->id, block->frequency, block->cold ? ", cold" : "",
                block->is_loop_header ? ", loop"
                : block->loop         ? ", in loop"
                                      : "");
        VECTOR_EACH (predecessor, &block->predecessors) fprintf(out, " <- B%u", (*predecessor)->id);
        fputc('\n', out);
        BLOCK_EACH (node, block) print_node(out, node);
    }
    funlockfile(out);
}
