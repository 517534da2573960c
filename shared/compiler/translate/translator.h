// Translates bytecode to a graph in one abstract run, inlining as it goes. For the files of this folder only;
// compiler/translate/translate.h is the way in.
//
// The instruction under way pops its operands, makes its checks, and only then pushes: popping leaves a slot as it
// was, so until the first push the frame can still be described as it was before the instruction.
#pragma once

#include "compiler/runtime_calls.h"
#include "compiler/simplify/simplifier.h"
#include "compiler/translate/flow.h"
#include "method_area/profile.h"

// A path that is waiting to go on: the block that it has got to, which has no last node yet, and its values.
typedef struct Path {
    struct Path *next;
    Block *block;
    uint32_t count;
    Node *values[];
} Path;

// One method under translation: the graph's own, or one that is being inlined.
typedef struct Scope {
    struct Scope *caller;
    Method *method;
    const Flow *flow;
    const uint8_t *code;
    const ProfileCell *profile;  // Or NULL.
    FrameState *caller_state;

    Node **slots;  // As a FrameState has them.
    uint32_t top, top_before;
    uint32_t bci;

    Path **arrivals;  // By the position of the bytecode block that they wait at.
    Path **returns;   // Where an inlined method leaves the paths that return, each with its result if it has one.
    float frequency;  // How often it is entered for each entry to the graph.
    uint32_t depth;
    Node *receiver;                 // Or NULL.
    bool wrote_final;               // Then `receiver` is NULL unless it was always one of that.
    struct Subroutine *subroutine;  // The innermost that has been entered by jsr, or NULL.
} Scope;

typedef struct Translator {
    Simplifier s;
    Graph *graph;
    Scope *scope;
    Flow *flows;   // Of the methods met so far.
    Node *thread;  // The THREAD, once there is one.

    // A state earlier in `checkpoint_block`, with no side effect since: failing checks may go back to it.
    FrameState *checkpoint;
    Block *checkpoint_block;

    uint32_t loop_depth, loops_started;
    uint32_t warm_calls;   // Made out of line so far, outside cold blocks.
    bool polls_on_return;  // So that a sample that a loop without polls has kept waiting is counted for this code.
    bool is_peeling, has_allocated;
    bool declined;
} Translator;

static inline bool is_reachable(const Translator *tr) { return tr->s.block != NULL; }
static inline Node *int_constant(Translator *tr, int32_t value) { return graph_int(tr->graph, value); }
static inline const uint8_t *instruction(const Translator *tr) { return tr->scope->code + tr->scope->bci; }
static inline uint32_t next_bci(const Scope *scope) { return scope->bci + bytecode_length(scope->code, scope->bci); }

static inline bool only_throws(const Scope *scope, uint32_t bci) {
    return scope->flow->blocks[flow_position(scope->flow, bci)].only_throws;
}

// The profile's cells for the instruction under way, or NULL.
static inline const ProfileCell *profile_cells(const Scope *scope) {
    return scope->profile ? scope->profile + scope->bci : NULL;
}

static inline uint32_t profile_total(const Scope *scope, uint32_t cell) {
    return scope->profile ? scope->profile[scope->method->info->code_length + cell] : 0;
}

// Whether the interpreter has run the method from its start, and not only what compiled code left to it.
static inline bool has_whole_profile(const Scope *scope) { return profile_total(scope, PROFILE_CALLS) > 0; }

static inline void push(Translator *tr, Node *value) {
    Scope *scope = tr->scope;
    scope->slots[scope->top++] = value;
    if (ir_type_is_wide(value->type)) scope->slots[scope->top++] = NULL;
}

static inline Node *pop(Translator *tr) {
    Scope *scope = tr->scope;
    Node *value = scope->slots[--scope->top];
    return value ? value : scope->slots[--scope->top];
}

// ---- States and checks (states.c).

// The frame with its first `top` slots, at `bci`.
FrameState *state_at(Translator *tr, uint32_t bci, uint32_t top, ResumeMode mode);
FrameState *state_before(Translator *tr);
FrameState *state_after_call(Translator *tr);

// A state from which the interpreter gets to the instruction under way with nothing done twice.
FrameState *state_checkpoint(Translator *tr);

// As emit_node does; every node with a side effect comes this way.
Node *add_node(Translator *tr, Node *node);

// The same for a node that is a safepoint and may throw.
Node *add_throwing(Translator *tr, Node *node, FrameState *state);

// Checks that leave it to the interpreter to throw. A guess invalidates the code as well.
void check_that(Translator *tr, Condition condition, Node *a, Node *b);
void guess_that(Translator *tr, Condition condition, Node *a, Node *b);
void check_not_null(Translator *tr, Node *object);
void check_cast(Translator *tr, Node *object, Node *klass);

// Ends the path, leaving the instruction to the interpreter: because it fails, or because it names something that is
// not resolved yet.
void leave_to_interpreter(Translator *tr);
void leave_unresolved(Translator *tr);

// The flags for a check that fails because something is not resolved yet.
uint16_t unresolved_flags(const Translator *tr);
void check_with_flags(Translator *tr, Condition condition, Node *a, Node *b, uint16_t flags);

void add_poll(Translator *tr);

// `object`, unless it is NULL, is the only one whose accesses the fence has to order.
void add_fence_for(Translator *tr, Fence fence, Node *object);
static inline void add_fence(Translator *tr, Fence fence) { add_fence_for(tr, fence, NULL); }

// `state` is NULL unless the function collects. The arguments are as many as it has parameters.
Node *call_runtime(Translator *tr, RuntimeCall function, FrameState *state, Node *const *arguments);

// ---- Paths (paths.c).

// Ends the block with a branch, goes on where the condition holds, and returns the block where it does not. Either may
// be unreachable. A `probability` of 0 or 1 makes the other side cold.
Block *branch_on(Translator *tr, Condition condition, Node *a, Node *b, float probability);

// The same, for an instruction that has had no effect so far: allocations may be moved past the branch.
Block *branch_with_state(Translator *tr, Condition condition, Node *a, Node *b, float probability);

// A new successor of `block`, its only predecessor.
Block *successor_new(Translator *tr, Block *block, float probability);

// Puts the current path, if it is reachable, on `list` with `count` values. Control is unreachable afterwards.
void path_suspend(Translator *tr, Path **list, Node *const *values, uint32_t count);
static inline void path_yield(Translator *tr, Path **list, Node *value) {
    path_suspend(tr, list, &value, value != NULL);
}

// Goes on where all of `paths` meet, and writes their values to `values`. Without any, control is unreachable.
void paths_merge(Translator *tr, Path *paths, Node **values);

// The same for paths with one value of `type`, which it returns.
Node *paths_merge_value(Translator *tr, Path *paths, IrType type);

// ---- Blocks and loops (blocks.c).

// Translates whatever can be reached from the paths that have arrived in the current scope.
void translate_scope(Translator *tr);

// Ends the path with a jump to the block at `bci`.
void jump_to(Translator *tr, uint32_t bci);

// ---- Methods (methods.c).

// NULL if the method cannot be compiled.
const Flow *flow_of(Translator *tr, Method *method);

// Translates `method` in place. Its paths that return are added to `returns`.
void translate_inlined(Translator *tr, Method *method, Node *const *arguments, float frequency, Path **returns);
void translate_return(Translator *tr, Node *result);

// ---- Instructions.

void translate_instruction(Translator *tr, uint32_t bci);             // instructions.c
void translate_branch(Translator *tr, Condition condition, Node *b);  // branches.c; pops the other operand.
void translate_switch(Translator *tr);                                // switches.c
void translate_jsr(Translator *tr);                                   // subroutines.c
void translate_ret(Translator *tr);

// objects.c
void translate_constant(Translator *tr, uint32_t index);
void translate_field_access(Translator *tr);
void translate_array_load(Translator *tr, BasicType element);
void translate_array_store(Translator *tr, BasicType element);
void translate_allocation(Translator *tr);
void translate_type_check(Translator *tr);
void unlock_object(Translator *tr, Node *object);
Node *new_instance(Translator *tr, Class *klass);
Node *new_array(Translator *tr, Class *array_class, Node *length);
void ensure_initialized(Translator *tr, Class *klass);

// The parts of an address, as a Node has them.
typedef struct Address {
    Node *base, *index;
    uint8_t scale;
    size_t offset;
    const void *location;
} Address;

Address element_address(BasicType element, Node *array, Node *index);

// A node that accesses a `type` at `address`, still to be added. `value` is NULL for a LOAD.
Node *access_new(Translator *tr, IrOp op, BasicType type, Node *value, Address address);
void mark_card(Translator *tr, const Node *stored, Address address);
// A load that is made anew each time.
Node *load_fresh(Translator *tr, BasicType type, Node *base, size_t offset);
Node *load_field(Translator *tr, Node *object, const Field *field, uint16_t flags);

// Gives `node` the bound that the field type at `type` promises in a member of `holder`.
void declare_type(Node *node, const Class *holder, const char *type);

// predictions.c: whether all entries of the current method's class are only predictions; guarding the predictions that
// the instruction under way names, before it pops; and going on only if the class entry `index` is known to hold, which
// returns the block where it is not, or NULL.
bool scope_is_predicted(const Translator *tr);
void guard_predictions(Translator *tr);
Block *branch_on_prediction(Translator *tr, uint32_t index);

// Shared code leaves no resolved entries behind. This fills in those of `method` that are as predicted and whose
// resolution would have no effect by now.
void adopt_predictions(const Method *method);

// exceptions.c
bool exception_deoptimizes(const Scope *scope);
void translate_throw(Translator *tr, Node *exception);

// After a CALL: leads its exceptions to the handlers, if those are worth compiling.
void catch_exceptions(Translator *tr, Node *call);

// ---- Calls (calls.c, inlining.c, method_handles.c).

typedef struct Call {
    Node **arguments;  // One for each, the receiver included; with room for two more.
    uint32_t count;
    IrType result;
    Path *returns;  // The paths on which it has returned, with the result unless it is void.
} Call;

static inline void call_returns(Translator *tr, Call *call, Node *result) {
    path_yield(tr, &call->returns, call->result == IR_VOID ? NULL : result);
}

void translate_invoke(Translator *tr);

// Each of these ends the current path by adding to `call->returns`. A receiver has been checked.
void call_exactly(Translator *tr, Call *call, Method *target);  // Inlined, if that is worth it.
void call_virtually(Translator *tr, Call *call, Method *resolved, Class *named, const ProfileCell *cells);
Node *call_out_of_line(Translator *tr, Call *call, Dispatch dispatch, Method *method);  // Returns the CALL.
void call_through_site(Translator *tr, Call *call);
void call_through_linker(Translator *tr, Call *call, Method *linker);

// How often the instruction under way, an invoke, runs for each entry to the graph.
float call_frequency(const Translator *tr);
#define HOT_FREQUENCY 0.25F
bool is_worth_inlining(Translator *tr, Method *target);

// intrinsics/: whether `method` has an intrinsic; and expanding it, which returns false if it declines this call.
bool method_is_intrinsic(const Method *method);
bool expand_intrinsic(Translator *tr, Call *call, Method *method);
