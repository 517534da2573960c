// jsr and ret, of class files before version 51. A subroutine is translated anew for each jsr, as if it were inlined,
// so that variables which it leaves alone keep their callers' types and its return address is a constant.
#include "compiler/translate/translator.h"

enum { MAX_NESTING = 3 };

typedef struct Subroutine {
    struct Subroutine *outer;
    uint32_t start, return_address;
    Path **callers_arrivals;
} Subroutine;

// A path that leaves a subroutine by a jump or an exception still counts as being inside, and may get to it again.
static bool may_enter(const Subroutine *active, uint32_t start) {
    for (uint32_t depth = 1; active; active = active->outer, depth++) {
        if (active->start == start || depth == MAX_NESTING) return false;
    }
    return true;
}

void translate_jsr(Translator *tr) {
    Scope *caller = tr->scope;
    uint32_t start = (uint32_t)bytecode_branch_target(caller->code, caller->bci);
    if (!may_enter(caller->subroutine, start)) {
        leave_to_interpreter(tr);
        return;
    }
    Subroutine subroutine = {caller->subroutine, start, next_bci(caller), caller->arrivals};
    Scope inside = *caller;
    uint32_t slot_count = frame_first_operand(caller->method) + caller->method->info->max_stack;
    inside.slots = arena_copy(tr->graph->arena, caller->slots, slot_count * sizeof(Node *));
    inside.arrivals = ARENA_ARRAY(tr->graph->arena, Path *, caller->flow->block_count);
    inside.subroutine = &subroutine;
    tr->scope = &inside;
    push(tr, int_constant(tr, (int32_t)subroutine.return_address));
    jump_to(tr, start);
    translate_scope(tr);
    caller->wrote_final = inside.wrote_final;
    tr->scope = caller;
}

// The address may be that of an outer subroutine. In a loop that has a jsr in it, it is not known.
void translate_ret(Translator *tr) {
    Scope *scope = tr->scope;
    const Node *address = scope->slots[bytecode_local(instruction(tr))];
    const Subroutine *left = scope->subroutine;
    while (left && !node_is(address, left->return_address)) left = left->outer;
    if (!left) {
        leave_to_interpreter(tr);
        return;
    }
    Scope caller = *scope;
    caller.arrivals = left->callers_arrivals;
    tr->scope = &caller;
    jump_to(tr, left->return_address);
    tr->scope = scope;
}
