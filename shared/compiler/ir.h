// The compiler's intermediate form: a control-flow graph of blocks, each an ordered list of nodes in SSA form.
// A graph lives in one scratch arena and belongs to one thread. compiler/ir_ops.def explains each operation.
#pragma once

#include "base/vector.h"
#include "compiler/compiler.h"
#include "compiler/guess.h"
#include "interpreter/interpreter.h"

typedef enum __attribute__((packed)) IrOp {
#define IR_OP(name, flags) IR_##name,
#include "compiler/ir_ops.def"
#undef IR_OP
    IR_OP_COUNT
} IrOp;

enum {
    IRF_PURE = 1 << 0,  // The result depends on the inputs alone.
    IRF_COMMUTES = 1 << 1,
    IRF_ADDRESS = 1 << 2,
    IRF_EFFECT = 1 << 3,  // Stays even if nothing uses its result.
    IRF_STATE = 1 << 4,   // Always has a frame state.
    IRF_ENDS_BLOCK = 1 << 5,
};

typedef struct IrOpInfo {
    const char *name;
    uint8_t flags;
} IrOpInfo;

extern const IrOpInfo ir_op_info[IR_OP_COUNT];

// A REF is a Ref, compressed as in the heap. A pointer to metadata is an I32, since it lies below 2 GiB.
typedef enum __attribute__((packed)) IrType { IR_VOID, IR_I32, IR_I64, IR_F32, IR_F64, IR_REF } IrType;

// How two operands of one type are compared. On floats, the signed conditions and COND_EQ are false if either is NaN,
// and the unsigned ones and COND_NE true: COND_BELOW is "less or unordered". Only COND_EQ and COND_NE apply to REFs.
typedef enum __attribute__((packed)) Condition {
    COND_EQ,
    COND_NE,
    COND_LT,
    COND_GE,
    COND_GT,
    COND_LE,
    COND_BELOW,
    COND_ABOVE_EQUAL,
    COND_ABOVE,
    COND_BELOW_EQUAL,
    COND_INSTANCE,  // a is a REF that is not null, and an instance of b: an I32 Class, perhaps not constant.
    COND_NOT_INSTANCE,
} Condition;

// The condition that holds exactly when `condition` does not, on operands of `type`.
Condition condition_negate(Condition condition, IrType type);

// The condition that says the same of the operands in the other order. Not for the two that take a class.
Condition condition_swap(Condition condition);

typedef enum __attribute__((packed)) Dispatch {
    DISPATCH_DIRECT,     // To `method`.
    DISPATCH_VIRTUAL,    // Through slot method->dispatch_index of the receiver's vtable.
    DISPATCH_INTERFACE,  // Likewise, through the receiver's entry for method->holder. If it has none, the call throws
                         // IncompatibleClassChangeError.
    DISPATCH_COMPUTED,  // To the Method in the last input (I32), which is no argument. `method` is NULL. The callee may
                        // take fewer arguments than are passed.
} Dispatch;

typedef enum Rounding { ROUND_NEAREST_EVEN, ROUND_DOWN, ROUND_UP } Rounding;

// Only FENCE_FULL, which also keeps earlier stores before later loads, needs an instruction on x86-64.
typedef enum Fence { FENCE_ACQUIRE, FENCE_RELEASE, FENCE_FULL } Fence;

enum {
    // On a check or DEOPTIMIZE: a guess of the compiler's was wrong. Invalidate the code and note that in the graph's
    // method, so that the next compilation guesses better or less. See node_guess for which kind it is.
    NODE_INVALIDATES = 1 << 0,

    // On a node that may throw and that no TRY follows: a method in its state may have a handler there, or holds its
    // monitor. So an exception must deoptimize the frame with RESUME_THROW, which leaves the code valid. Without this
    // flag the frame is just dropped.
    NODE_THROW_DEOPTIMIZES = 1 << 1,

    // On CHECK_CAST, and wherever the condition takes a class: the object is known not to be null.
    NODE_OBJECT_NOT_NULL = 1 << 2,

    // The rest say what is known of a node's value, for the optimizer.
    NODE_NOT_NULL = 1 << 3,
    NODE_EXACT = 1 << 4,            // If not null, its class is `bound` itself.
    NODE_IMMUTABLE = 1 << 5,        // A load from a place that never changes.
    NODE_ORDERED = 1 << 6,          // A load or store that may touch any place, and is never merged with another.
    NODE_STABLE = 1 << 7,           // A load from a place that never changes once it is not zero.
    NODE_STABLE_ELEMENTS = 1 << 8,  // An array whose elements are such places.
    NODE_ASCENDS = 1 << 9,          // A loop's phi that is never below its first value.
    NODE_DESCENDS = 1 << 10,        // One that is never above it.
    NODE_ARRAY_LENGTH = 1 << 11,    // A load of that.
    NODE_MIRROR = 1 << 12,          // A load of a class's mirror.
    NODE_READS_ONLY = 1 << 13,      // A call of the runtime that changes nothing that Java code can load.
    NODE_KEEPS_FIELDS = 1 << 14,    // A call that changes only the elements of arrays.
    // 1 << 15 is the back end's.
    NODE_FIELD = 1 << 16,  // A load or store of a field.

    NODE_GUESSES_INVARIANT = 1 << 17,
    NODE_GUESSES_RANGE = 1 << 18,
    NODE_GUESS_FLAGS = NODE_INVALIDATES | NODE_GUESSES_INVARIANT | NODE_GUESSES_RANGE,
};

typedef struct Node Node;
typedef struct Block Block;

// What the interpreter needs to go on with one activation. Many nodes may share a state, and many states a caller.
typedef struct FrameState {
    struct FrameState *caller;  // Of the method that this one is inlined in, at the invoke, its arguments popped.
    Method *method;             // Or NULL: see compiler/virtual_object.h.
    uint32_t bci;

    // How to go on if the innermost frame is deoptimized here without an exception. RESUME_AFTER_CALL takes the result
    // of the node; with RESUME_EXECUTE, that result is dropped.
    ResumeMode mode;

    uint32_t id;    // Below Graph.state_count.
    uint32_t mark;  // Scratch for the pass under way.

    // As ResumeFrame has them. NULL is a dead slot, or the second half of the I64 or F64 before it.
    uint32_t slot_count;
    Node *slots[];
} FrameState;

struct Node {
    IrOp op;
    IrType type;  // Of the result.
    union {
        Condition condition;
        BasicType access;  // Of memory. TYPE_BOOLEAN loads as an unsigned byte.
        Dispatch dispatch;
    };
    uint8_t scale;  // Of an address: 0 to 3.
    uint32_t flags;
    uint16_t input_count;
    uint32_t id;         // Below Graph.node_count.
    uint32_t use_count;  // As an input, and once for each slot of a distinct state. Set when the graph is finished.
    Node **inputs;
    union {
        int64_t constant;  // An I32 is sign-extended; a REF, and the bits of an F32, are zero-extended.
        int64_t offset;    // Of an address; fits in 32 bits.
        Class *klass;
        Method *method;
    };
    FrameState *state;
    Block *block;
    Node *previous, *next;
    union {
        const uint32_t *table;  // Of a SWITCH.
        Class *bound;           // Of a REF: a class (never an interface) that it is null or an instance of, or NULL.
    };

    // Of a load or store: accesses with different locations never overlap. With NODE_FIELD it is the Field.
    // Of a loop's phi that holds the value of a field: a store of the phi to that.
    const void *location;

    Handle object;  // Of a REF that is no constant but always gives one object: that object, while the graph is made.
    struct Fact *facts;  // See compiler/simplify/simplifier.h.
    Node *replacement;   // What stands for it from now on, while a pass is under way.
};

typedef VECTOR(Block *) BlockList;

struct Block {
    uint32_t id;  // Its place in Graph.blocks.
    Node *first, *last;
    BlockList predecessors, successors;
    Block *dominator;   // The immediate one; NULL for the entry.
    Block *loop;        // The header of the innermost loop that it is in (itself, for a header), or NULL.
    Block *outer_loop;  // Of a header: the next header outwards, or NULL.
    uint32_t dominator_depth;
    uint32_t loop_depth;
    float frequency;    // An estimate of how often it runs for each entry to the graph.
    float probability;  // If its predecessor has several successors: that this is the one taken.
    uint32_t loop_end;  // Of a header: the id of the first block after its loop.
    bool is_loop_header;
    bool cold;         // Expected never to run.
    uint32_t mark;     // Scratch for the pass under way.
    Node *loop_entry;  // Of a loop header: its LOOP_ENTRY, if the code may guess.
};

enum { NO_OSR = -1 };

// A finished graph has these properties:
// - Every block is reachable, and `blocks` is in reverse post-order with each loop contiguous. Where it can be, a block
//   is followed by its likeliest successor. Cold blocks are in their place in that order: the back end moves them away.
// - A loop is entered only at its header, whose predecessor 0 is the way in and 1 the only way back.
// - No edge goes from a block with several successors to one with several predecessors. Many of the blocks that
//   this takes hold only a JUMP.
// - Nodes run in their order: the back end moves no load or store past another, and puts no safepoint between a STORE
//   and the MARK_CARD after it.
typedef struct Graph {
    Arena *arena;
    Method *method;
    CodeUse use;

    // NO_OSR, or where the code starts. Then its one PARAMETER is the `slots` of a MethodFrame with no operands (I64),
    // which it reads before its first safepoint. A synchronized method's monitor is already held.
    int32_t osr_bci;

    BlockList blocks;  // The entry first; it has no predecessor.
    uint32_t node_count, state_count;
    VECTOR(Method *) assumed_final;  // The code is valid only while none of these is `overridden`. No duplicates.
    VECTOR(Method *) inlined;        // Whose bytecode it holds, `method` included. No duplicates.

    VECTOR(Method *)
    to_profile;  // Those with a thin profile that a job's code inlines in hot places, and their callers.

    struct NodeSet *constants;
    uint32_t last_mark;
} Graph;

static inline bool ir_type_is_float(IrType type) { return type == IR_F32 || type == IR_F64; }
static inline bool ir_type_is_wide(IrType type) { return type == IR_I64 || type == IR_F64; }

static inline IrType ir_type_of(BasicType type) {
    switch (type) {
    case TYPE_VOID: return IR_VOID;
    case TYPE_LONG: return IR_I64;
    case TYPE_FLOAT: return IR_F32;
    case TYPE_DOUBLE: return IR_F64;
    case TYPE_REFERENCE: return IR_REF;
    default: return IR_I32;
    }
}

static inline bool node_has(const Node *node, uint32_t op_flags) { return ir_op_info[node->op].flags & op_flags; }
static inline bool node_is_constant(const Node *node) { return node->op == IR_CONSTANT; }

static inline bool node_is_check(const Node *node) { return node->op >= IR_CHECK && node->op <= IR_CHECK_CAST; }

static inline bool node_has_condition(const Node *node) {
    return node->op == IR_COMPARE || node->op == IR_SELECT || node->op == IR_CHECK || node->op == IR_BRANCH;
}

// Whether a pure node relies on a check before it.
static inline bool node_may_trap(const Node *node) {
    return (node->op == IR_DIV || node->op == IR_REM) && !ir_type_is_float(node->type);
}

static inline Guess node_guess(const Node *node) {
    if (node->flags & NODE_GUESSES_INVARIANT) return GUESS_INVARIANT;
    if (node->flags & NODE_GUESSES_RANGE) return GUESS_RANGE;
    return node->flags & NODE_INVALIDATES ? GUESS_PROFILE : GUESS_NONE;
}

static inline void node_set_guess(Node *node, Guess guess) {
    node->flags &= ~NODE_GUESS_FLAGS;
    node->flags |= (guess != GUESS_NONE ? NODE_INVALIDATES : 0) |
                   (guess == GUESS_INVARIANT ? NODE_GUESSES_INVARIANT : 0) |
                   (guess == GUESS_RANGE ? NODE_GUESSES_RANGE : 0);
}

// An address is base + (index << scale) + offset. The base, which may be a constant, is a REF (for the object's first
// byte), an I32 that is not negative, or an I64. The index is an I32 that is not negative, an I64, or absent.
static inline uint32_t node_base_position(const Node *node) {
    return node->op == IR_LOAD || node->op == IR_MARK_CARD ? 0 : node->op == IR_COMPARE_EXCHANGE ? 2 : 1;
}
static inline Node *node_base(const Node *node) { return node->inputs[node_base_position(node)]; }
static inline Node *node_index(const Node *node) {
    uint32_t position = node_base_position(node) + 1;
    return position < node->input_count ? node->inputs[position] : NULL;
}

// Where `predecessor` is among those of `block`, and so which input of its phis comes from there.
uint32_t block_predecessor_index(const Block *block, const Block *predecessor);

// Runs the following statement for each node of `block`. It may remove that node, or insert before it.
#define BLOCK_EACH(node, block)                                                                                        \
    for (Node * (node) = (block)->first, *node##_next; (node) && (node##_next = (node)->next, true);                   \
         (node) = node##_next)

// The same for each block, in order. One that is added meanwhile is visited too.
#define GRAPH_EACH(block, graph)                                                                                       \
    for (Block * (block) = (graph)->blocks.items[0]; (block); (block) = graph_block_after(graph, block))

static inline Block *graph_block_after(const Graph *graph, const Block *block) {
    return block->id + 1 < graph->blocks.count ? graph->blocks.items[block->id + 1] : NULL;
}
