#include "compiler/simplify/simplifier.h"

void simplifier_enter(Simplifier *s, Block *block) {
    s->block = block;
    if (!block) return;
    uint32_t valid = s->dominators.count;
    while (s->dominators.count <= block->dominator_depth) VECTOR_PUSH(s->graph->arena, &s->dominators, (Block *)NULL);
    s->dominators.count = block->dominator_depth + 1;
    for (Block *up = block; up; up = up->dominator) {
        if (up->dominator_depth < valid && s->dominators.items[up->dominator_depth] == up) break;
        s->dominators.items[up->dominator_depth] = up;
    }
}

static Node *append(Simplifier *s, Node *node) {
    block_append(s->block, node);
    return node;
}

void emit_end(Simplifier *s, Node *node) {
    if (s->block) append(s, node);
    s->block = NULL;
}

static Node *reuse_or_append(Simplifier *s, Node *node) {
    Node **place = node_set_place(s->graph->arena, &s->values, node);
    if (!*place || !simplifier_is_dominated_by(s, (*place)->block)) *place = append(s, node);
    return *place;
}

static Node *emit_check(Simplifier *s, Node *check, Truth passes) {
    if (passes == TRUTH_UNKNOWN) {
        facts_add_check(s, s->block, check);
        return append(s, check);
    }
    if (passes == TRUTH_NEVER) {
        check->op = IR_DEOPTIMIZE;
        check->input_count = 0;
        emit_end(s, check);
    }
    return check;
}

static Node *emit_null_check(Simplifier *s, Node *check) {
    KnownType type = known_type(s, check->inputs[0]);
    return emit_check(s, check, type.not_null ? TRUTH_ALWAYS : type.is_null ? TRUTH_NEVER : TRUTH_UNKNOWN);
}

static Node *emit_cast_check(Simplifier *s, Node *check) {
    Node *object = check->inputs[0];
    KnownType type = known_type(s, object);
    Truth passes = type.is_null ? TRUTH_ALWAYS : known_instance(s, object, check->inputs[1]);
    if (passes == TRUTH_NEVER && !type.not_null) passes = TRUTH_UNKNOWN;
    if (type.not_null) check->flags |= NODE_OBJECT_NOT_NULL;
    return emit_check(s, check, passes);
}

static Node *emit_unless_implied(Simplifier *s, Node *guard, const Node *stronger) {
    Node *earlier = *node_set_place(s->graph->arena, &s->values, stronger);
    return earlier && simplifier_is_dominated_by(s, earlier->block) ? earlier : reuse_or_append(s, guard);
}

// A class that has been through its initialization guard needs no other.
static Node *emit_demand(Simplifier *s, Node *demand) {
    return emit_unless_implied(s, demand, &(Node){.op = IR_INITIALIZE, .klass = demand->klass});
}

static Node *emit_resolve(Simplifier *s, Node *guard) {
    return emit_unless_implied(s, guard, &(Node){.op = IR_RESOLVE, .constant = guard->constant});
}

static Node *fold_choice(Simplifier *s, Node *node) {
    Truth truth = fold_condition(s, node);
    if (node->op == IR_SELECT) {
        if (node->inputs[2] == node->inputs[3]) return node->inputs[2];
        return truth == TRUTH_UNKNOWN ? NULL : node->inputs[truth == TRUTH_ALWAYS ? 2 : 3];
    }
    return truth == TRUTH_UNKNOWN ? NULL : graph_int(s->graph, truth == TRUTH_ALWAYS);
}

static Node *emit_value(Simplifier *s, Node *node) {
    Node *simpler = node->op == IR_COMPARE || node->op == IR_SELECT ? fold_choice(s, node) : fold_arithmetic(s, node);
    return simpler ? simpler : reuse_or_append(s, node);
}

static Node *emit_load(Simplifier *s, Node *load) {
    Node *simpler = fold_load(s, load);
    if (simpler) return simpler;
    return load->flags & NODE_IMMUTABLE ? reuse_or_append(s, load) : append(s, load);
}

Node *emit_node(Simplifier *s, Node *node) {
    if (!s->block) return node;
    if (node_has(node, IRF_PURE)) return emit_value(s, node);
    if (node_has(node, IRF_ADDRESS)) fold_address(s, node);
    switch (node->op) {
    case IR_LOAD: return emit_load(s, node);
    case IR_CHECK: return emit_check(s, node, fold_condition(s, node));
    case IR_CHECK_NULL: return emit_null_check(s, node);
    case IR_CHECK_CAST: return emit_cast_check(s, node);
    case IR_INITIALIZE: return reuse_or_append(s, node);
    case IR_RESOLVE: return emit_resolve(s, node);
    case IR_DEMAND: return emit_demand(s, node);
    case IR_NEW_ARRAY: facts_add(s, s->block, COND_GE, node->inputs[0], graph_int(s->graph, 0)); return append(s, node);
    default: return append(s, node);
    }
}

Node *emit_unary(Simplifier *s, IrOp op, IrType type, Node *a) { return emit_node(s, NODE(s->graph, op, type, a)); }

Node *emit_binary(Simplifier *s, IrOp op, Node *a, Node *b) { return emit_node(s, NODE(s->graph, op, a->type, a, b)); }

Node *emit_with_constant(Simplifier *s, IrOp op, Node *a, int64_t b) {
    bool is_count = op >= IR_SHL && op <= IR_ROTATE_LEFT;
    return emit_binary(s, op, a, graph_constant(s->graph, is_count ? IR_I32 : a->type, b));
}

Node *emit_narrow(Simplifier *s, BasicType type, Node *a) {
    if (type == TYPE_BOOLEAN) return emit_with_constant(s, IR_AND, a, 1);
    if (type != TYPE_BYTE && type != TYPE_CHAR && type != TYPE_SHORT) return a;
    Node *node = NODE(s->graph, IR_NARROW, IR_I32, a);
    node->access = type;
    return emit_node(s, node);
}

Node *emit_compare(Simplifier *s, Condition condition, Node *a, Node *b) {
    Node *node = NODE(s->graph, IR_COMPARE, IR_I32, a, b);
    node->condition = condition;
    return emit_node(s, node);
}

Node *emit_select(Simplifier *s, Condition condition, Node *a, Node *b, Node *if_true, Node *if_false) {
    Node *node = NODE(s->graph, IR_SELECT, if_true->type, a, b, if_true, if_false);
    node->condition = condition;
    return emit_node(s, node);
}

static Node *immutable_load(Simplifier *s, BasicType type, Node *base, size_t offset) {
    Node *load = NODE(s->graph, IR_LOAD, ir_type_of(type), base);
    load->access = type;
    load->offset = (int64_t)offset;
    load->flags = NODE_IMMUTABLE;
    return load;
}

Node *emit_immutable(Simplifier *s, BasicType type, Node *base, size_t offset) {
    return emit_node(s, immutable_load(s, type, base, offset));
}

Node *emit_class_of(Simplifier *s, Node *object) {
    return emit_immutable(s, TYPE_INT, object, offsetof(Object, klass));
}

Node *emit_array_length(Simplifier *s, Node *array) {
    Node *load = immutable_load(s, TYPE_INT, array, ARRAY_LENGTH_OFFSET);
    load->flags |= NODE_ARRAY_LENGTH;
    return emit_node(s, load);
}

Node *emit_root(Simplifier *s, Handle root) {
    bool is_metadata = widen(narrow(root)) == root;
    CHECK(is_metadata || s->graph->use == CODE_FOR_JOB);
    Node *address = graph_constant(s->graph, is_metadata ? IR_I32 : IR_I64, (int64_t)(uintptr_t)root);
    return emit_immutable(s, TYPE_REFERENCE, address, 0);
}

Node *emit_mirror(Simplifier *s, Node *klass) {
    Node *load = immutable_load(s, TYPE_REFERENCE, emit_immutable(s, TYPE_INT, klass, offsetof(Class, mirror)), 0);
    load->flags |= NODE_NOT_NULL | NODE_MIRROR;
    return emit_node(s, load);
}
