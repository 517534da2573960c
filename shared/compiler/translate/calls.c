// The invoke instructions, and finding out which method a call runs.
#include "compiler/translate/translator.h"

#include "method_area/call_site.h"
#include "method_area/loader.h"
#include "runtime/known.h"
#include "runtime/resolve.h"

// How often a call must have run before its receivers say anything, and before they are taken to be all.
enum { MIN_RECEIVER_COUNT = 8, MIN_SURE_COUNT = 100 };

Node *call_out_of_line(Translator *tr, Call *call, Dispatch dispatch, Method *method) {
    Node *node = node_new(tr->graph, IR_CALL, call->result, call->count, call->arguments);
    tr->warm_calls += is_reachable(tr) && !tr->s.block->cold;
    node->dispatch = dispatch;
    node->method = method;
    if (method) declare_type(node, method->holder, descriptor_return_type(method->descriptor));
    add_throwing(tr, node, state_after_call(tr));
    catch_exceptions(tr, node);
    call_returns(tr, call, node);
    return node;
}

void call_exactly(Translator *tr, Call *call, Method *target) {
    if (!is_reachable(tr) || expand_intrinsic(tr, call, target)) return;
    if (target->linker != LINKER_NONE) {
        call_through_linker(tr, call, target);
    } else if (is_worth_inlining(tr, target)) {
        translate_inlined(tr, target, call->arguments, call_frequency(tr), &call->returns);
    } else {
        call_out_of_line(tr, call, DISPATCH_DIRECT, target);
    }
}

// What a call of `resolved` runs on an instance of `klass`, or NULL if that is not known or is an error.
static Method *select_method(const Class *klass, Method *resolved) {
    if (class_is_interface(klass) || !class_is_subtype(klass, resolved->holder)) return NULL;
    // Only a class that can have instances has interface tables.
    if (class_is_interface(resolved->holder) && klass->access & ACC_ABSTRACT) return NULL;
    Method *selected = class_select_method(klass, resolved);
    return selected && !(selected->access & ACC_ABSTRACT) ? selected : NULL;
}

static bool is_open_to_applications(const Method *method) {
    const Class *holder = method->holder;
    if (!(method->access & (ACC_PUBLIC | ACC_PROTECTED)) || !(holder->access & ACC_PUBLIC)) return false;
    return holder->package->exported_to_all || !holder->package->module;
}

// Code for the JDK's layer would not last if it assumed that applications override nothing that they can reach.
static bool assume_final(Translator *tr, Method *method) {
    Graph *graph = tr->graph;
    if (method->access & ACC_FINAL) return true;
    if (LOAD_ACQUIRE(&method->overridden)) return false;
    if (graph->use == CODE_FOR_JDK && is_open_to_applications(method)) return false;
    // A dependency is worth its risk only for a call that it removes, or in a job, which can compile again.
    if (graph->use != CODE_FOR_JOB && !method_is_intrinsic(method) && !is_worth_inlining(tr, method)) return false;
    VECTOR_EACH (assumed, &graph->assumed_final) {
        if (*assumed == method) return true;
    }
    VECTOR_PUSH(graph->arena, &graph->assumed_final, method);
    return true;
}

// The one method that the call can run, or NULL.
static Method *find_only_target(Translator *tr, const Node *receiver, Method *resolved, Class *named) {
    if (resolved->dispatch_index == NO_DISPATCH_INDEX) return resolved;
    KnownType type = known_type(&tr->s, receiver);
    if (!class_is_interface(named) && (!type.bound || !class_is_subtype(type.bound, named)))
        type = (KnownType){.bound = named, .exact = class_is_leaf(named)};
    Method *selected = type.bound ? select_method(type.bound, resolved) : NULL;
    if (!selected) return NULL;
    if (type.exact || class_is_array(type.bound)) return selected;
    return !class_is_interface(selected->holder) && assume_final(tr, selected) ? selected : NULL;
}

static Node *load_selected(Translator *tr, Node *receiver, const Method *resolved) {
    size_t slot = offsetof(Class, vtable) + (size_t)resolved->dispatch_index * sizeof(Narrow);
    return emit_immutable(&tr->s, TYPE_INT, emit_class_of(&tr->s, receiver), slot);
}

// Calls `likely` exactly if the receiver's vtable selects it. Goes on where it does not.
static void call_if_selected(Translator *tr, Call *call, Method *resolved, Method *likely, float probability) {
    Node *selected = load_selected(tr, call->arguments[0], resolved);
    Block *otherwise = branch_with_state(tr, COND_EQ, selected, graph_metadata(tr->graph, likely), probability);
    call_exactly(tr, call, likely);
    simplifier_enter(&tr->s, otherwise);
}

// Object.hashCode is native, and a call that got to it through the vtable would go all the way through the VM.
static void call_with_dispatch(Translator *tr, Call *call, Method *resolved) {
    if (resolved == KNOWN_METHOD("java/lang/Object", "hashCode", "()I") && !tr->s.block->cold)
        call_if_selected(tr, call, resolved, resolved, 0.25F);
    if (!is_reachable(tr)) return;
    call_out_of_line(tr, call, class_is_interface(resolved->holder) ? DISPATCH_INTERFACE : DISPATCH_VIRTUAL, resolved);
}

typedef struct Receiver {
    Class *klass;
    Method *target;
} Receiver;

// A layer's profile may name a slot's class that has no mirror in this job, yet or any more.
static bool may_name(const Translator *tr, const Class *klass) {
    const Loader *loader = klass->loader;
    if (tr->graph->use != CODE_FOR_JOB || !loader->slot) return true;
    return !loader->is_dead && class_state(class_element(klass)) != CLASS_CACHED;
}

// Fills in the one or two classes that are all that the call has seen, if testing for them pays. Returns how many.
// The profile is of all callers of the method, so it may have classes that the receiver's `bound` rules out.
static uint32_t predict_receivers(Translator *tr, const ProfileCell *cells, Method *resolved, const Class *bound,
                                  Receiver *receivers) {
    if (!cells || cells[PROFILE_COUNT] < MIN_RECEIVER_COUNT || cells[PROFILE_COUNT] & PROFILE_MANY_CLASSES) return 0;
    bool pays = graph_may_guess(tr->graph) && class_is_interface(resolved->holder);
    uint32_t count = 0;
    for (uint32_t cell = PROFILE_FIRST_CLASS; cell <= PROFILE_SECOND_CLASS && cells[cell]; cell++) {
        Class *klass = widen(cells[cell]);
        if (bound && !class_is_subtype(klass, bound)) continue;
        Method *target = may_name(tr, klass) ? select_method(klass, resolved) : NULL;
        if (!target) return 0;
        loader_depend_on(tr->graph->method->holder->loader, klass->loader);
        receivers[count++] = (Receiver){klass, target};
        pays = pays || method_is_intrinsic(target) || is_worth_inlining(tr, target);
    }
    return pays ? count : 0;
}

// Many classes often share one method. Returns that of the first two that the call saw, if testing for it pays.
static Method *predict_method(Translator *tr, const ProfileCell *cells, Method *resolved) {
    if (tr->graph->use != CODE_FOR_JOB || class_is_interface(resolved->holder) || !cells ||
        !(cells[PROFILE_COUNT] & PROFILE_MANY_CLASSES))
        return NULL;
    Class *first = widen(cells[PROFILE_FIRST_CLASS]), *second = widen(cells[PROFILE_SECOND_CLASS]);
    if (!first || !second || !may_name(tr, first) || !may_name(tr, second)) return NULL;
    Method *target = select_method(first, resolved);
    if (!target || target != select_method(second, resolved) || !is_worth_inlining(tr, target)) return NULL;
    loader_depend_on(tr->graph->method->holder->loader, target->holder->loader);
    return target;
}

// The profile is of all callers, and may say nothing of a receiver that is known to be of a narrower class. What that
// class selects is then likely, unless the profile has a subclass that selects something else. Returns it, or NULL.
static Method *predict_from_bound(Translator *tr, const ProfileCell *cells, Method *resolved, const Class *named,
                                  const Class *bound) {
    if (tr->graph->use != CODE_FOR_JOB || class_is_interface(resolved->holder) || !cells ||
        cells[PROFILE_COUNT] < MIN_RECEIVER_COUNT)
        return NULL;
    if (!bound || bound == named || !class_is_subtype(bound, named) || bound->access & ACC_ABSTRACT) return NULL;
    Method *target = select_method(bound, resolved);
    for (uint32_t cell = PROFILE_FIRST_CLASS; cell <= PROFILE_SECOND_CLASS && cells[cell]; cell++) {
        const Class *klass = widen(cells[cell]);
        if (!class_is_subtype(klass, bound)) continue;
        if (!(cells[PROFILE_COUNT] & PROFILE_MANY_CLASSES) || !may_name(tr, klass) ||
            select_method(klass, resolved) != target)
            return NULL;
    }
    return target && is_worth_inlining(tr, target) ? target : NULL;
}

void call_virtually(Translator *tr, Call *call, Method *resolved, Class *named, const ProfileCell *cells) {
    if (!is_reachable(tr)) return;
    Node *receiver = call->arguments[0];
    // The verifier lets anything pass for an interface. Dispatch finds that out only for the method's own.
    if (class_is_interface(named) && (named != resolved->holder || resolved->dispatch_index == NO_DISPATCH_INDEX))
        check_cast(tr, receiver, graph_metadata(tr->graph, named));
    Method *target = find_only_target(tr, receiver, resolved, named);
    if (target) {
        call_exactly(tr, call, target);
        return;
    }
    const Class *bound = known_type(&tr->s, receiver).bound;
    target = predict_from_bound(tr, cells, resolved, named, bound);
    // No profile would correct this guess, so a method makes it only until any has failed.
    if (target && !tr->graph->method->deopt_count) {
        guess_that(tr, COND_EQ, load_selected(tr, receiver, resolved), graph_metadata(tr->graph, target));
        call_exactly(tr, call, target);
        return;
    }
    if (!target) target = predict_method(tr, cells, resolved);
    if (target) call_if_selected(tr, call, resolved, target, 0.8F);
    Receiver receivers[2];
    uint32_t count = predict_receivers(tr, cells, resolved, bound, receivers);
    for (uint32_t i = 0; i < count && is_reachable(tr); i++) {
        Node *actual = emit_class_of(&tr->s, receiver);
        Node *expected = graph_metadata(tr->graph, receivers[i].klass);
        Block *otherwise = NULL;
        if (i + 1 == count && graph_may_guess(tr->graph) && cells[PROFILE_COUNT] >= MIN_SURE_COUNT) {
            guess_that(tr, COND_EQ, actual, expected);
        } else {
            otherwise = branch_with_state(tr, COND_EQ, actual, expected, 1 / (float)(count - i));
        }
        call_exactly(tr, call, receivers[i].target);
        simplifier_enter(&tr->s, otherwise);
    }
    if (is_reachable(tr)) call_with_dispatch(tr, call, resolved);
}

static Call pop_arguments(Translator *tr, const Symbol *descriptor, bool has_receiver) {
    Call call = {.count = has_receiver};
    const char *type = descriptor->text + 1;
    for (; *type != ')'; type = descriptor_skip(type)) call.count++;
    call.result = ir_type_of(type_of_descriptor(type + 1));
    call.arguments = ARENA_ARRAY(tr->graph->arena, Node *, call.count + 2);
    for (uint32_t i = call.count; i-- > 0;) call.arguments[i] = pop(tr);
    if (has_receiver) check_not_null(tr, call.arguments[0]);
    return call;
}

static void invoke_special(Translator *tr, Call *call, uint32_t index, Method *resolved) {
    Class *caller = tr->scope->method->holder;
    if (resolved->name->text[0] != '<') {
        if (class_is_interface(caller)) check_cast(tr, call->arguments[0], graph_metadata(tr->graph, caller));
        resolved = resolve_special_target(caller, index, resolved);
    }
    call_exactly(tr, call, resolved);
}

static void invoke_resolved(Translator *tr, Call *call, Opcode opcode, uint32_t index) {
    Class *caller = tr->scope->method->holder;
    Method *resolved = resolved_entry(caller, index);
    if (!resolved) {
        leave_unresolved(tr);
    } else if ((opcode == OP_invokestatic) != ((resolved->access & ACC_STATIC) != 0)) {
        leave_to_interpreter(tr);
    } else if (opcode == OP_invokestatic) {
        ensure_initialized(tr, resolved->holder);
        call_exactly(tr, call, resolved);
    } else if (method_needs_call_site(resolved)) {
        call_through_site(tr, call);
    } else if (opcode == OP_invokespecial) {
        invoke_special(tr, call, index, resolved);
    } else {
        Class *named = resolved_entry(caller, caller->file->constants[index].member.owner);
        call_virtually(tr, call, resolved, named ? named : resolved->holder, profile_cells(tr->scope));
    }
}

static bool tests_or_returns(const Scope *scope, uint32_t bci) {
    Opcode opcode = scope->code[bci];
    if (opcode_info[opcode].flags & OPF_RETURN) return !(scope->method->access & ACC_SYNCHRONIZED);
    return opcode_info[opcode].flags & OPF_BRANCH;
}

// If the next instruction ends the block, each returning path gets its own copy of that: most inlined predicates
// return constants, which then decide the branch.
static void continue_after(Translator *tr, const Call *call) {
    Scope *scope = tr->scope;
    uint32_t next = next_bci(scope);
    uint32_t top = scope->top;
    if (!scope->flow->starts[next] && !tests_or_returns(scope, next)) {
        Node *result = paths_merge_value(tr, call->returns, call->result);
        if (result) push(tr, result);
        return;
    }
    for (const Path *path = call->returns; path; path = path->next) {
        simplifier_enter(&tr->s, path->block);
        scope->top = top;
        if (path->count) push(tr, path->values[0]);
        if (scope->flow->starts[next]) {
            jump_to(tr, next);
        } else {
            translate_instruction(tr, next);
        }
    }
}

void translate_invoke(Translator *tr) {
    Opcode opcode = *instruction(tr);
    uint32_t index = read_u16(instruction(tr) + 1);
    const Symbol *descriptor = constant_member_descriptor(tr->scope->method->holder->file, index);
    Call call = pop_arguments(tr, descriptor, opcode != OP_invokestatic && opcode != OP_invokedynamic);
    if (opcode == OP_invokedynamic) {
        call_through_site(tr, &call);
    } else {
        invoke_resolved(tr, &call, opcode, index);
    }
    continue_after(tr, &call);
}
