// Puts a vector loop before a loop that only does arithmetic on element i of some arrays. The loop itself stays, for
// the elements that are left over. No iteration touches another's elements, so it does not matter which arrays are the
// same.
#include "compiler/passes/passes.h"

#include "compiler/vector_loop.h"

enum { MOST_ARRAYS = 4, FIRST_INPUTS = 2 };

typedef struct Plan {
    const Block *header, *body;
    Node *counter;
    VectorProgram program;
    const Node *values[MOST_VECTOR_STEPS];  // What each step stands for.
    Node *inputs[FIRST_INPUTS + MOST_ARRAYS + MOST_VECTOR_STEPS];
    uint32_t input_count, array_count;
    bool is_hopeless;
} Plan;

static bool is_invariant(const Plan *plan, const Node *node) {
    return node_is_constant(node) || (node->block && node->block->id < plan->header->id);
}

static void add_step(Plan *plan, const Node *value, VectorStep step) {
    plan->is_hopeless |= plan->program.count == MOST_VECTOR_STEPS;
    if (plan->is_hopeless) return;
    plan->values[plan->program.count] = value;
    plan->program.steps[plan->program.count++] = step;
}

// MOST_VECTOR_STEPS if there is none.
static uint8_t find_step(const Plan *plan, const Node *value) {
    for (uint32_t i = 0; i < plan->program.count; i++) {
        if (plan->values[i] == value) return (uint8_t)i;
    }
    return MOST_VECTOR_STEPS;
}

static uint8_t step_of(Plan *plan, const Node *value) {
    plan->is_hopeless |= find_step(plan, value) == MOST_VECTOR_STEPS || value->type != plan->program.type;
    return find_step(plan, value);
}

static uint8_t add_input(Plan *plan, Node *node) {
    if (!plan->is_hopeless) plan->inputs[plan->input_count++] = node;
    return (uint8_t)(plan->input_count - 1);
}

static uint8_t array_of(Plan *plan, const Node *access) {
    Node *array = node_base(access);
    uint32_t size = ir_type_is_wide(plan->program.type) ? 8 : 4;
    plan->is_hopeless |= array->type != IR_REF || !is_invariant(plan, array) || node_index(access) != plan->counter ||
                         access->offset != ARRAY_DATA_OFFSET || access->flags & NODE_ORDERED ||
                         ir_type_of(access->access) != plan->program.type || type_size(access->access) != size ||
                         1U << access->scale != size;
    for (uint32_t i = FIRST_INPUTS; i < plan->input_count; i++) {
        if (plan->inputs[i] == array) return (uint8_t)i;
    }
    plan->is_hopeless |= ++plan->array_count > MOST_ARRAYS;
    return add_input(plan, array);
}

static void add_invariants(Plan *plan, const Node *node) {
    uint32_t operands = node->op == IR_LOAD ? 0 : node->op == IR_STORE ? 1 : node->input_count;
    for (uint32_t i = 0; i < operands && !plan->is_hopeless; i++) {
        Node *input = node->inputs[i];
        if (is_invariant(plan, input) && find_step(plan, input) == MOST_VECTOR_STEPS)
            add_step(plan, input, (VectorStep){IR_PARAMETER, .a = add_input(plan, input)});
    }
}

static void add_node(Plan *plan, const Node *node) {
    VectorStep step = {.op = node->op};
    if (node->op == IR_LOAD || node->op == IR_STORE) {
        step.a = array_of(plan, node);
        if (node->op == IR_STORE) step.b = step_of(plan, node->inputs[0]);
    } else if (machine_has_vector_op(node->op, plan->program.type)) {
        step.a = step_of(plan, node->inputs[0]);
        step.b = step_of(plan, node->inputs[1]);
    } else {
        plan->is_hopeless = true;
    }
    add_step(plan, node, step);
}

static void plan_body(Plan *plan) {
    const Node *increment = plan->counter->inputs[1];
    BLOCK_EACH (node, plan->body) {
        if (node->op == IR_STORE) plan->program.type = node->inputs[0]->type;
        if (node != increment) add_invariants(plan, node);
    }
    plan->is_hopeless |= plan->program.type == IR_VOID || plan->program.type == IR_REF;
    BLOCK_EACH (node, plan->body) {
        if (node != increment && node->op != IR_JUMP && !plan->is_hopeless) add_node(plan, node);
    }
}

// Whether the loop is `for (; counter < limit; counter++) body`, with no other variable.
static bool is_simple_loop(const Block *header) {
    if (!header->is_loop_header || header->loop_end != header->id + 2 || header->cold) return false;
    const Node *counter = header->first, *test = header->last;
    if (counter->op != IR_PHI || counter->type != IR_I32 || counter->next != test || test->op != IR_BRANCH)
        return false;
    const Node *next = counter->inputs[1];
    Condition stays = header->successors.items[0] == header->predecessors.items[1] ? COND_LT : COND_GE;
    return test->inputs[0] == counter && test->condition == stays && next->op == IR_ADD && next->inputs[0] == counter &&
           node_is(next->inputs[1], 1);
}

static void vectorize(Graph *graph, const Block *header) {
    Node *counter = header->first, *limit = header->last->inputs[1];
    Plan plan = {header, header->predecessors.items[1], counter, .inputs = {counter->inputs[0], limit},
                 .input_count = FIRST_INPUTS};
    plan_body(&plan);
    if (plan.is_hopeless || !is_invariant(&plan, limit)) return;

    Node *loop = node_new(graph, IR_VECTOR_LOOP, IR_I32, plan.input_count, plan.inputs);
    loop->location = arena_copy(graph->arena, &plan.program, sizeof(plan.program));
    for (uint32_t i = 1; i < plan.input_count; i++) plan.inputs[i]->use_count++;
    loop->use_count = 1;
    counter->inputs[0] = loop;
    node_insert_before(header->predecessors.items[0]->last, loop);
}

void pass_vectorize(UNUSED Thread *t, Graph *graph) {
    GRAPH_EACH (block, graph) {
        if (is_simple_loop(block)) vectorize(graph, block);
    }
}
