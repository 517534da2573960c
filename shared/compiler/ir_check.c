#include "compiler/ir_check.h"

#include "compiler/graph.h"
#include "compiler/pipeline.h"
#include "compiler/virtual_object.h"

typedef struct Checker {
    const Graph *graph;
    const char *step;
    const Block *block;
    const Node *node;
    bool *is_defined;  // By node.
} Checker;

static COLD void fail(const Checker *checker, const char *rule) {
    graph_print(checker->graph, checker->step);
    fatal("bad IR after \"%s\", in B%u at v%d: not so that %s", checker->step, checker->block->id,
          checker->node ? (int)checker->node->id : -1, rule);
}

#define REQUIRE(condition) ((condition) ? (void)0 : fail(checker, #condition))

// `value` is used at the current node of `block`, or for a phi at its end.
static void check_use(const Checker *checker, const Node *value, const Block *block) {
    REQUIRE(value && !value->replacement && value->type != IR_VOID);
    if (node_is_constant(value) || value->op == IR_THREAD) return;
    REQUIRE(value->block && checker->graph->blocks.items[value->block->id] == value->block);
    REQUIRE(block_dominates(value->block, block));
    REQUIRE(checker->node->op == IR_PHI || checker->is_defined[value->id]);
}

static void check_slot(const Checker *checker, const Node *value) {
    if (value->op != IR_VIRTUAL) {
        check_use(checker, value, checker->block);
        return;
    }
    const FrameState *described = checker->node->state;
    while (!described->method && described->slots[0] != value) described = described->caller;
    REQUIRE(!described->method);
}

static void check_state(const Checker *checker, const FrameState *state) {
    for (; state && !state->method; state = state->caller) {
        const VirtualObject *object = node_virtual_object(state->slots[0]);
        REQUIRE(state->slot_count == 1 + object->places.count);
        for (uint32_t i = 1; i < state->slot_count; i++) {
            check_slot(checker, state->slots[i]);
            REQUIRE(state->slots[i]->type == ir_type_of(object->places.items[i - 1].access));
        }
    }
    for (; state; state = state->caller) {
        const MethodInfo *info = state->method->info;
        uint32_t first_operand = frame_first_operand(state->method);
        REQUIRE(state->bci < info->code_length);
        REQUIRE(state->slot_count >= first_operand && state->slot_count <= first_operand + info->max_stack);
        REQUIRE(state->caller || state->method == checker->graph->method);
        for (uint32_t i = 0; i < state->slot_count; i++) {
            if (!state->slots[i]) continue;
            check_slot(checker, state->slots[i]);
            REQUIRE(!ir_type_is_wide(state->slots[i]->type) || (i + 1 < state->slot_count && !state->slots[i + 1]));
        }
    }
}

static void check_condition(const Checker *checker, const Node *node) {
    IrType a = node->inputs[0]->type;
    IrType b = node->inputs[1]->type;
    REQUIRE(node->condition >= COND_INSTANCE ? a == IR_REF && b == IR_I32 : a == b);
    REQUIRE(a != IR_REF || node->condition <= COND_NE || node->condition >= COND_INSTANCE);
}

static void check_types(const Checker *checker, const Node *node) {
    Node *const *inputs = node->inputs;
    switch (node->op) {
    case IR_PHI:
    case IR_ADD ... IR_XOR:
        for (uint32_t i = 0; i < node->input_count; i++) REQUIRE(inputs[i]->type == node->type);
        break;
    case IR_SHL ... IR_ROTATE_LEFT: REQUIRE(inputs[0]->type == node->type && inputs[1]->type == IR_I32); break;
    case IR_SELECT:
        REQUIRE(inputs[2]->type == node->type && inputs[3]->type == node->type && !ir_type_is_float(node->type));
        REQUIRE(!ir_type_is_float(inputs[0]->type) && node->condition < COND_INSTANCE);
        check_condition(checker, node);
        break;
    case IR_COMPARE:
    case IR_CHECK:
    case IR_BRANCH: check_condition(checker, node); break;
    case IR_LOAD: REQUIRE(node->type == ir_type_of(node->access)); break;
    case IR_STORE: REQUIRE(inputs[0]->type == ir_type_of(node->access)); break;
    case IR_CHECK_NULL:
    case IR_CHECK_CAST:
    case IR_MONITOR_ENTER:
    case IR_MONITOR_EXIT:
    case IR_THROW: REQUIRE(inputs[0]->type == IR_REF); break;
    case IR_RETURN:
        REQUIRE((node->input_count ? inputs[0]->type : IR_VOID) == ir_type_of(checker->graph->method->return_type));
        break;
    case IR_TRY: REQUIRE(node->previous && node->previous->op == IR_CALL); break;
    default: break;
    }
}

static void check_node(const Checker *checker, const Node *node) {
    const Block *block = checker->block;
    REQUIRE(node->block == block && (node->next ? node->next->previous : block->last) == node);
    REQUIRE(node_has(node, IRF_ENDS_BLOCK) == (node == block->last));
    REQUIRE(node->state || !node_has(node, IRF_STATE));
    if (node->op == IR_PHI) {
        REQUIRE(node->input_count == block->predecessors.count);
        REQUIRE(!node->previous || node->previous->op == IR_PHI);
    }
    for (uint32_t i = 0; i < node->input_count; i++) check_use(checker, node->inputs[i], block_of_use(node, i));
    check_state(checker, node->state);
    check_types(checker, node);
}

static void check_edges(const Checker *checker, const Block *block) {
    IrOp last = block->last->op;
    uint32_t count = block->successors.count;
    REQUIRE(last == IR_SWITCH ? count > 0
                              : count == (last == IR_JUMP                       ? 1U
                                          : last == IR_BRANCH || last == IR_TRY ? 2U
                                                                                : 0U));
    REQUIRE(!block->is_loop_header || block->predecessors.count == 2);
    VECTOR_EACH (successor, &block->successors) {
        uint32_t index = block_predecessor_index(*successor, block);
        REQUIRE(count == 1 || (*successor)->predecessors.count == 1);
        REQUIRE(((*successor)->id <= block->id) == ((*successor)->is_loop_header && index == 1));
        REQUIRE(block_dominates((*successor)->dominator, block));
    }
}

void graph_check(const Graph *graph, const char *step) {
    Checker state = {graph, step, .is_defined = ARENA_ARRAY(graph->arena, bool, graph->node_count)};
    Checker *checker = &state;
    GRAPH_EACH (block, graph) {
        checker->block = block;
        checker->node = NULL;
        REQUIRE(block->last != NULL);
        check_edges(checker, block);
        BLOCK_EACH (node, block) {
            checker->node = node;
            check_node(checker, node);
            checker->is_defined[node->id] = true;
        }
    }
}
