// Choosing which nodes share one instruction.
#include "compiler/x86_64/emit.h"

// The first access of the object after a null check does the check by faulting, if only arithmetic comes between.
static void fold_null_check(Node *check) {
    Node *access = check->next;
    while (node_has(access, IRF_PURE)) access = access->next;
    if ((access->op != IR_LOAD && access->op != IR_STORE) || access->state) return;
    if (node_base(access) != check->inputs[0] || node_index(access)) return;
    if (access->offset < 0 || access->offset >= PINNED_START) return;
    access->state = check->state;
    access->flags |= check->flags & NODE_GUESS_FLAGS;
    check->flags |= NODE_FUSED;
}

static bool may_fuse(const Node *input, const Node *user) { return input == user->previous && input->use_count == 1; }

static bool is_whole_load(const Node *node) { return node->op == IR_LOAD && type_size(node->access) >= 4; }

// Whether comparing the byte in memory with `constant` tells as much as comparing its extension would.
static bool is_byte_test(const Node *load, const Node *user, const Node *constant) {
    return load->op == IR_LOAD && type_size(load->access) == 1 && node_is_constant(constant) &&
           constant->constant >= 0 && constant->constant <= INT8_MAX && user->condition <= COND_NE;
}

static void fuse_into_comparison(Node *node) {
    Node *a = node->inputs[0], *b = node->inputs[1];
    if (node->condition >= COND_INSTANCE || ir_type_is_float(a->type)) return;
    bool tests_bits = a->op == IR_AND && node_is_constant(b) && !b->constant && node->condition <= COND_NE &&
                      !node_is_fused(a->inputs[0]) && !node_is_fused(a->inputs[1]);
    if (may_fuse(a, node) && (tests_bits || is_whole_load(a) || is_byte_test(a, node, b))) a->flags |= NODE_FUSED;
    if (may_fuse(b, node) && is_whole_load(b)) b->flags |= NODE_FUSED;
}

// Whether `node` only takes the sign off the byte or short that `load` gives.
static bool is_unsigned_load(const Node *node, const Node *load) {
    if (node->op != IR_AND || load->op != IR_LOAD || !node_is_constant(node->inputs[1])) return false;
    return type_size(load->access) <= 2 && node->inputs[1]->constant == (1 << 8 * type_size(load->access)) - 1;
}

static void fuse_into_arithmetic(Node *node) {
    Node **inputs = node->inputs;
    if (may_fuse(inputs[0], node) && is_unsigned_load(node, inputs[0])) inputs[0]->flags |= NODE_FUSED;
    if (node_is_constant(inputs[0]) || node_is_constant(inputs[1])) return;
    if (node_has(node, IRF_COMMUTES) && may_fuse(inputs[0], node) && is_whole_load(inputs[0])) {
        Node *load = inputs[0];
        inputs[0] = inputs[1];
        inputs[1] = load;
    }
    if (may_fuse(inputs[1], node) && is_whole_load(inputs[1])) inputs[1]->flags |= NODE_FUSED;
}

static void fuse_inputs(Node *node) {
    switch (node->op) {
    case IR_BRANCH:
    case IR_CHECK:
    case IR_COMPARE: fuse_into_comparison(node); break;
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_AND:
    case IR_OR:
    case IR_XOR: fuse_into_arithmetic(node); break;
    default: break;
    }
}

void machine_select(Generator *g) {
    GRAPH_EACH (block, g->graph) {
        BLOCK_EACH (node, block) {
            if (node->op == IR_CHECK_NULL) {
                fold_null_check(node);
            } else {
                fuse_inputs(node);
            }
        }
    }
}

Register machine_hint(UNUSED const Generator *g, const Node *node, uint32_t index) {
    if (node_is_call(node)) return call_argument_register(node, index);
    return node->op == IR_RETURN ? result_register(ir_type_is_float(node->inputs[0]->type)) : NO_REGISTER;
}
