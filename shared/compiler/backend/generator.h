// What the parts of the back end share.
//
// Registers are allocated by one linear scan over the blocks, while their code is written (second-chance binpacking:
// Traub, Holloway and Smith, 1998). The code for a node asks for its inputs and its result where it needs them. When
// registers run out, the value whose next use is farthest gives up its own, and gets another when it is next wanted.
// A live value that is in no register is in its slot of the frame. Where paths meet, the likeliest one says which
// values are where, and the others get moves on their edges: so neither cold blocks nor slow paths disturb the hot
// ones.
#pragma once

#include "compiler/ir.h"
#include "compiler/runtime_calls.h"
#include "compiler/safepoint_map.h"

#ifdef __x86_64__
#include "compiler/x86_64/assembler.h"
#endif

// On a node that has no code of its own, because the instruction of a later one does its work too.
enum { NODE_FUSED = 1 << 15 };

enum { NEVER = UINT32_MAX };  // As a position.

// A position outside cold blocks at which a value is wanted in a register.
typedef struct Use {
    uint32_t position;
    struct Use *next;
} Use;

// A node with a result. Its id is its index among these.
typedef struct Lifetime {
    Node *node;
    Node *phi;            // One that it flows into, or NULL.
    Use *uses;            // Those that the scan has not passed.
    uint32_t passed_use;  // The last one that it has.
    uint32_t start, end;  // It is live at no position outside these.
    float calls_weight;   // How often a call happens while it is live.
    uint32_t calls;
    Location slot;  // Or LOCATION_NONE, until it first needs one.
    uint8_t reg;    // Where the scan has it now, or NO_REGISTER.
    uint8_t hint;   // Where it had best be, or NO_REGISTER.
} Lifetime;

// A node that has code. Its position is its index among these.
typedef struct Step {
    Node *node;
    uint32_t next_call;  // The first call outside cold blocks from here on, or NEVER.

    // In Generator.deaths: the values that only its state still needed, then the inputs of which this is the last use.
    uint32_t first_death, first_input_death, end_of_deaths;
    bool result_is_unused;
} Step;

typedef struct RegisterFile {
    Lifetime *holders[REGISTER_COUNT];  // Of the registers in `used`.
    RegisterSet used;
    RegisterSet dirty;  // Those whose value is not in its slot too.
} RegisterFile;

typedef uint64_t *ValueSet;

typedef struct BlockPlan {
    uint32_t start, end;   // Its positions.
    ValueSet live_in;      // Without its phis.
    uint32_t pressure[2];  // The most integer and floating-point values that are live at once.
    Label label;
    Label
        edge;  // If it ends in a JUMP: the moves, which are written once it is known where the successor wants things.
    RegisterFile *at_entry, *at_exit;
} BlockPlan;

typedef struct FrameSlot {
    Location location;
    uint32_t busy_until;
} FrameSlot;

typedef struct PendingSafepoint {
    CodePosition position;
    uint32_t map;
    Label landing_pad;
} PendingSafepoint;

typedef struct Generator {
    Graph *graph;
    Arena *arena;
    Assembler assembler;
    uint64_t cpu_features;

    VECTOR(Lifetime) lifetimes;
    VECTOR(Step) steps;
    VECTOR(Lifetime *) deaths;
    BlockPlan *plans;  // By block id.
    uint32_t set_words;
    ValueSet refs;  // The values that are references.

    // Where the scan is.
    Block *block;
    uint32_t position;
    ValueSet live;
    RegisterFile file;
    RegisterSet locked;  // What the node under way has been given.
    Register result;     // Its result's, or NO_REGISTER.

    VECTOR(FrameSlot) slots[2];  // Narrow and wide.
    int32_t slots_bottom;        // The offset of the lowest.
    uint32_t outgoing_bytes;     // Of arguments on the stack.
    bool needs_frame, calls_java;
    Label prologue;
    VECTOR(Label) epilogues;

    MapWriter maps;
    VECTOR(PendingSafepoint) safepoints;
    VECTOR(Location) ref_locations;
    Label last_trap;  // The latest call of STUB_DEOPTIMIZE for a check, and its map.
    uint32_t last_trap_map;
} Generator;

static inline bool node_is_fused(const Node *node) { return node->flags & NODE_FUSED; }
static inline bool node_is_variable(const Node *node) { return node->op > IR_VIRTUAL; }
static inline Lifetime *lifetime_of(const Generator *g, const Node *node) { return &g->lifetimes.items[node->id]; }
static inline BlockPlan *plan_of(const Generator *g, const Block *block) { return &g->plans[block->id]; }
static inline Zone zone_of(const Block *block) { return block->cold ? ZONE_COLD : ZONE_HOT; }
static inline bool node_is_call(const Node *node) { return node->op == IR_CALL || node->op == IR_CALL_RUNTIME; }

static inline bool set_has(const uint64_t *set, uint32_t id) { return set[id / 64] >> id % 64 & 1; }
static inline void set_add(ValueSet set, uint32_t id) { set[id / 64] |= (uint64_t)1 << id % 64; }
static inline void set_remove(ValueSet set, uint32_t id) { set[id / 64] &= ~((uint64_t)1 << id % 64); }

// Runs the following statement for each id in `set`, and for each register in `registers`. Not for `break`.
#define SET_EACH(id, g, set)                                                                                           \
    for (uint32_t id##_word = 0; id##_word < (g)->set_words; id##_word++)                                              \
        for (uint64_t id##_bits = (set)[id##_word], (id);                                                              \
             id##_bits && ((id) = id##_word * 64ULL + (uint32_t)__builtin_ctzll(id##_bits), true);                     \
             id##_bits &= id##_bits - 1)
#define REGISTERS_EACH(r, registers)                                                                                   \
    for (uint32_t r##_bits = (registers), (r); r##_bits && ((r) = (uint32_t)__builtin_ctz(r##_bits), true);            \
         r##_bits &= r##_bits - 1)

// liveness.c

// Numbers the values and steps, and fills in what can be known of them and of the blocks before the scan.
void liveness_analyze(Generator *g);

// Whether the frame could ever be deoptimized at `node`, which has a state. If not, only methods and bcis matter.
bool node_needs_state_values(const Node *node);

// allocator.c. What these give the node under way stays its own, and they write code: so a node must ask for everything
// before it branches. None changes the flags or SCRATCH, except to make a constant.

// `value` in a register, which must not be written.
Register use_register(Generator *g, Node *value);

// The same, unless it is in memory and not worth loading: then its slot.
Location use_anywhere(Generator *g, Node *value);

// Certain registers to work in. These must be asked for before any other.
void take_registers(Generator *g, RegisterSet registers);

// The register for the result. It is none of the inputs'; or may be one, if the node writes it last thing; or starts as
// a copy of `value`; or is one that the node has taken or that a call has freed.
Register define_apart(Generator *g);
Register define_last(Generator *g);
Register define_from(Generator *g, Node *value);
void define_in(Generator *g, Register r);

// Puts `value` in `to`, which holds nothing live.
void copy_value(Generator *g, Location to, const Node *value);

// Before a call, once it is known where the arguments are: lets go of those that die, and empties `registers`.
void release_for_call(Generator *g, RegisterSet registers);

bool value_dies_here(const Generator *g, const Node *value);
Location location_in(const RegisterFile *file, const Lifetime *lifetime);
Location location_of(const Generator *g, const Node *value);
Location slot_of(Generator *g, Lifetime *lifetime);
RegisterSet registers_for(IrType type);

// The first use from `position` on, or NEVER.
uint32_t next_use(Lifetime *lifetime, uint32_t position);

// Whether it is cheaper to store a value once, where it is made, than before the calls that it lives through.
bool spills_at_definition(const Lifetime *lifetime);

// The one among `allowed`, which is not empty, that suits `lifetime` best.
Register choose_register(const Generator *g, const Lifetime *lifetime, RegisterSet allowed);

void file_put(RegisterFile *file, Register r, Lifetime *lifetime, bool is_dirty);
void allocator_enter_block(Generator *g, Block *block, const RegisterFile *file);
void allocator_finish_step(Generator *g);

// edges.c

// Decides what is in which register at the start of `block`, and writes the moves on the edges from earlier blocks.
const RegisterFile *edges_enter(Generator *g, Block *block);

// After the last node of the current block.
void edges_leave(Generator *g);

// moves.c

typedef struct Move {
    Location to, from;
    const Node *value;  // For its type; or a constant, which has no `from`.
} Move;

typedef VECTOR(Move) MoveList;

// Writes moves that all seem to happen at once. Uses up the list.
void moves_emit(Generator *g, MoveList *moves);

// safepoints.c

// Each describes the frame as the allocator now has it, for the state of `node`, and returns the map.
// The first is for a check that has failed; the second for a call, whose result will be in `result`.
uint32_t describe_trap(Generator *g, const Node *node);
uint32_t describe_call(Generator *g, const Node *node, Location result);

// `position` is a return address.
void safepoint_add(Generator *g, CodePosition position, uint32_t map, Label landing_pad);

// Gives `code` its safepoints, once it is laid out.
void safepoints_finish(Generator *g, Code *code);

// What each machine defines.

// Marks the nodes that are to be NODE_FUSED, and hands the states of null checks to the accesses that can do them.
void machine_select(Generator *g);

// The register in which input `index` of `node` had best be, or NO_REGISTER.
Register machine_hint(const Generator *g, const Node *node, uint32_t index);

// All allocatable registers, the best first.
extern const uint8_t machine_register_order[REGISTER_COUNT];

// Writes the code of any node but a parameter, phi or jump.
void machine_emit(Generator *g, Node *node);

// These change SCRATCH only to make a constant.
void machine_move(Generator *g, Location to, Location from, IrType type);
void machine_load_constant(Generator *g, Location to, const Node *constant);

// Writes the prologue and the epilogues.
void machine_emit_frame(Generator *g, uint32_t frame_size);
