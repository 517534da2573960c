// What checks and branches have shown about values, and what follows from that for references.
#include "compiler/simplify/simplifier.h"

static Fact *add_fact(Simplifier *s, Block *block, Condition condition, Node *subject, Node *other) {
    Fact *fact = ARENA_NEW(s->graph->arena, Fact);
    *fact = (Fact){.next = subject->facts, .block = block, .other = other, .condition = condition};
    if (!node_is_constant(subject)) subject->facts = fact;
    return fact;
}

void facts_add(Simplifier *s, Block *block, Condition condition, Node *a, Node *b) {
    if (ir_type_is_float(a->type)) return;
    add_fact(s, block, condition, a, b);
    if (condition < COND_INSTANCE && !node_is_constant(b)) add_fact(s, block, condition_swap(condition), b, a);
    if (condition == COND_EQ && node_is_class_load(a) && node_is_constant(b))
        add_fact(s, block, COND_INSTANCE, node_base(a), b)->is_exact = true;
}

void facts_add_check(Simplifier *s, Block *block, const Node *check) {
    Node *const *inputs = check->inputs;
    if (check->op == IR_CHECK) facts_add(s, block, check->condition, inputs[0], inputs[1]);
    if (check->op == IR_CHECK_NULL) facts_add(s, block, COND_NE, inputs[0], graph_null(s->graph));
    if (check->op == IR_CHECK_CAST) add_fact(s, block, COND_INSTANCE, inputs[0], inputs[1])->or_null = true;
}

void facts_add_branch(Simplifier *s, Block *block) {
    const Node *branch = block->last;
    Node *a = branch->inputs[0];
    facts_add(s, block->successors.items[0], branch->condition, a, branch->inputs[1]);
    facts_add(s, block->successors.items[1], condition_negate(branch->condition, a->type), a, branch->inputs[1]);
}

bool facts_include(const Simplifier *s, Condition condition, const Node *a, const Node *b) {
    FACTS_EACH (fact, s, a) {
        if (fact->other == b && fact->condition == condition) return true;
    }
    return false;
}

bool class_is_leaf(const Class *klass) {
    klass = class_element(klass);
    return klass->kind == KIND_PRIMITIVE || klass->access & ACC_FINAL;
}

// The verifier lets any reference pass for an interface.
void node_declare_class(Node *node, Class *klass) {
    if (!klass || class_is_interface(class_element(klass))) return;
    node->bound = klass;
    if (class_is_leaf(klass)) node->flags |= NODE_EXACT;
}

static void narrow_type(KnownType *type, const Fact *fact) {
    if (!fact->or_null) type->not_null = true;
    if (type->exact || !node_is_constant(fact->other)) return;
    Class *klass = node_metadata(fact->other);
    if (class_is_interface(klass) || (type->bound && !class_is_subtype(klass, type->bound))) return;
    type->bound = klass;
    type->exact = fact->is_exact || class_is_leaf(klass);
}

KnownType known_type(const Simplifier *s, const Node *object) {
    KnownType type = {object->bound, object->flags & NODE_EXACT, object->flags & NODE_NOT_NULL, node_is(object, 0)};
    FACTS_EACH (fact, s, object) {
        if (fact->condition == COND_INSTANCE) {
            narrow_type(&type, fact);
        } else if (fact->condition == COND_EQ) {
            type.is_null |= node_is(fact->other, 0);
            type.not_null |= (fact->other->flags & NODE_NOT_NULL) != 0;
        } else if (fact->condition == COND_NE) {
            type.not_null |= node_is(fact->other, 0);
        }
    }
    return type;
}

// Single inheritance: two classes share instances only if one is a subclass of the other.
static bool classes_are_disjoint(const Class *a, const Class *b) {
    return !class_is_interface(class_element(a)) && !class_is_interface(class_element(b)) && !class_is_subtype(a, b) &&
           !class_is_subtype(b, a);
}

Truth known_instance(const Simplifier *s, const Node *object, const Node *klass) {
    const Class *wanted = node_is_constant(klass) ? node_metadata(klass) : NULL;
    FACTS_EACH (fact, s, object) {
        if (fact->other == klass && fact->condition == COND_NOT_INSTANCE) return TRUTH_NEVER;
        if (fact->condition != COND_INSTANCE) continue;
        if (fact->other == klass) return TRUTH_ALWAYS;
        if (wanted && node_is_constant(fact->other) && class_is_subtype(node_metadata(fact->other), wanted))
            return TRUTH_ALWAYS;
    }
    if (!wanted) return TRUTH_UNKNOWN;
    if (!wanted->super) return wanted->kind == KIND_PRIMITIVE ? TRUTH_NEVER : TRUTH_ALWAYS;
    KnownType type = known_type(s, object);
    if (!type.bound) return TRUTH_UNKNOWN;
    if (class_is_subtype(type.bound, wanted)) return TRUTH_ALWAYS;
    return type.exact || classes_are_disjoint(type.bound, wanted) ? TRUTH_NEVER : TRUTH_UNKNOWN;
}
