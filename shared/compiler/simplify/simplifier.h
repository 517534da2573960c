// Appends nodes to blocks, simplifying them on the way: it folds constants, reuses equal values and drops what the
// checks and branches before have decided. The graph builder makes every node through it, and passes run the graph
// through it again. Blocks must be filled in an order in which dominators come first.
#pragma once

#include "compiler/graph.h"

typedef struct Simplifier {
    Graph *graph;
    Thread *thread;
    Block *block;  // Where nodes go. NULL where control cannot get: then they are dropped.
    NodeSet values;
    BlockList dominators;  // Of `block`, itself included, by depth.
} Simplifier;

// Goes on in `block`, which may be NULL, and whose dominator is set.
void simplifier_enter(Simplifier *s, Block *block);

static inline bool simplifier_is_dominated_by(const Simplifier *s, const Block *block) {
    return block->dominator_depth < s->dominators.count && s->dominators.items[block->dominator_depth] == block;
}

// Appends `node`, which ends no block, or something simpler or nothing. Returns what has its value. After a check that
// must fail, which becomes a DEOPTIMIZE, `s->block` is NULL.
Node *emit_node(Simplifier *s, Node *node);

// Appends the last node of the block as it is. `s->block` is NULL afterwards.
void emit_end(Simplifier *s, Node *node);

Node *emit_unary(Simplifier *s, IrOp op, IrType type, Node *a);
Node *emit_binary(Simplifier *s, IrOp op, Node *a, Node *b);
Node *emit_with_constant(Simplifier *s, IrOp op, Node *a, int64_t b);
Node *emit_narrow(Simplifier *s, BasicType type, Node *a);  // As int_narrow does.
Node *emit_compare(Simplifier *s, Condition condition, Node *a, Node *b);
Node *emit_select(Simplifier *s, Condition condition, Node *a, Node *b, Node *if_true, Node *if_false);

// A load of something that never changes. A pointer to metadata is read as TYPE_INT.
Node *emit_immutable(Simplifier *s, BasicType type, Node *base, size_t offset);
Node *emit_class_of(Simplifier *s, Node *object);
Node *emit_array_length(Simplifier *s, Node *array);

// The object in a root that never changes, and the mirror of a class (I32).
Node *emit_root(Simplifier *s, Handle root);
Node *emit_mirror(Simplifier *s, Node *klass);

static inline bool node_is_class_load(const Node *node) {
    return node->op == IR_LOAD && node->flags & NODE_IMMUTABLE && node->offset == offsetof(Object, klass) &&
           node->input_count == 1 && node_base(node)->type == IR_REF;
}

// The class from which emit_mirror made `node`, or NULL.
static inline Node *node_mirrored_class(const Node *node) {
    return node->flags & NODE_MIRROR && node_base(node)->op == IR_LOAD ? node_base(node_base(node)) : NULL;
}

// ---- What is known of values at the current place (facts.c, ranges.c).

// That `condition` holds between a value and `other`, in all of `block` that is still to come and whatever it
// dominates.
typedef struct Fact {
    struct Fact *next;
    Block *block;
    Node *other;
    Condition condition;
    bool is_exact;  // With COND_INSTANCE: of that very class.
    bool or_null;   // With COND_INSTANCE: unless it is null.
} Fact;

// The first fact from `fact` on that holds here. It gives up after a few, since a value may have very many.
static inline const Fact *facts_next_valid(const Simplifier *s, const Fact *fact) {
    for (int tries = 16; fact && tries > 0; fact = fact->next, tries--) {
        if (simplifier_is_dominated_by(s, fact->block)) return fact;
    }
    return NULL;
}

#define FACTS_EACH(fact, s, value)                                                                                     \
    for (const Fact *(fact) = facts_next_valid(s, (value)->facts); (fact); (fact) = facts_next_valid(s, (fact)->next))

void facts_add(Simplifier *s, Block *block, Condition condition, Node *a, Node *b);

// Notes in `block` what passing `check` shows.
void facts_add_check(Simplifier *s, Block *block, const Node *check);

// Notes in each successor of `block` what its BRANCH has shown.
void facts_add_branch(Simplifier *s, Block *block);

// Whether a fact about `a` says `condition` itself.
bool facts_include(const Simplifier *s, Condition condition, const Node *a, const Node *b);

// The least and greatest value of an integer.
typedef struct Range {
    int64_t low, high;
} Range;

Range known_range(const Simplifier *s, const Node *value);
bool known_less(const Simplifier *s, const Node *a, const Node *b, bool or_equal);

typedef struct KnownType {
    Class *bound;  // As in a Node.
    bool exact, not_null, is_null;
} KnownType;

KnownType known_type(const Simplifier *s, const Node *object);

typedef enum Truth { TRUTH_UNKNOWN, TRUTH_NEVER, TRUTH_ALWAYS } Truth;

// Whether `object`, if it is not null, is an instance of `klass` (I32).
Truth known_instance(const Simplifier *s, const Node *object, const Node *klass);

// Whether `klass` has no subtypes but itself.
bool class_is_leaf(const Class *klass);

// Gives a REF the bound that a verified declaration of `klass`, which may be NULL, promises.
void node_declare_class(Node *node, Class *klass);

// ---- The rules. Each returns what stands for the node, or NULL if it stays, perhaps rewritten.

Node *fold_constants(Simplifier *s, const Node *node);  // constants.c
Node *fold_arithmetic(Simplifier *s, Node *node);       // arithmetic.c
Node *fold_load(Simplifier *s, Node *load);             // loads.c
void fold_address(Simplifier *s, Node *access);

// Brings the condition of `node` and its first two inputs into their plainest form, and decides it (conditions.c).
Truth fold_condition(Simplifier *s, Node *node);

// The value of a constant F32 or F64.
double node_float_value(const Node *node);
