// Calls through call sites and through the VM's linker methods. Where the method handle or member is a known object,
// the loads that lead to the target fold, and the call is like any other.
#include "compiler/translate/translator.h"

#include "base/options.h"
#include "method_area/call_site.h"
#include "method_area/loader.h"
#include "runtime/known.h"

static void call_computed(Translator *tr, Call *call, Node *target) {
    call->arguments[call->count++] = target;
    call_out_of_line(tr, call, DISPATCH_COMPUTED, NULL);
}

// The site's target, once it is linked and its class initialized.
static Node *linked_target(Translator *tr, Node *site) {
    Path *ready = NULL;
    Path *unready = NULL;
    Node *target = load_fresh(tr, TYPE_INT, site, offsetof(CallSite, target));
    add_fence(tr, FENCE_ACQUIRE);
    Block *unlinked = branch_on(tr, COND_NE, target, int_constant(tr, 0), 1);
    Node *holder = emit_immutable(&tr->s, TYPE_INT, target, offsetof(Method, holder));
    Node *state = load_fresh(tr, TYPE_BYTE, emit_immutable(&tr->s, TYPE_INT, holder, offsetof(Class, state)), 0);
    Block *uninitialized = branch_on(tr, COND_EQ, state, int_constant(tr, CLASS_INITIALIZED), 1);
    path_yield(tr, &ready, target);
    simplifier_enter(&tr->s, unlinked);
    path_yield(tr, &unready, NULL);
    simplifier_enter(&tr->s, uninitialized);
    path_yield(tr, &unready, NULL);
    paths_merge(tr, unready, NULL);
    Node *caller = graph_metadata(tr->graph, tr->scope->method);
    path_yield(tr, &ready, call_runtime(tr, RUNTIME_LINK_CALL_SITE, state_before(tr), (Node *[]){caller, site}));
    return paths_merge_value(tr, ready, IR_I32);
}

// The appendix is always passed: a target that takes none ignores it.
static void call_unlinked_site(Translator *tr, Call *call, const CallSite *site) {
    Node *address = graph_metadata(tr->graph, site);
    Node *target = linked_target(tr, address);
    Node *root = load_fresh(tr, TYPE_LONG, address, offsetof(CallSite, appendix));
    Path *paths = NULL;
    Block *absent = branch_on(tr, COND_NE, root, graph_constant(tr->graph, IR_I64, 0), 0.9F);
    path_yield(tr, &paths, load_fresh(tr, TYPE_REFERENCE, root, 0));
    simplifier_enter(&tr->s, absent);
    path_yield(tr, &paths, graph_null(tr->graph));
    call->arguments[call->count++] = paths_merge_value(tr, paths, IR_REF);
    call_computed(tr, call, target);
}

void call_through_site(Translator *tr, Call *call) {
    if (!is_reachable(tr)) return;
    const CallSite *site = method_call_site(tr->scope->method, tr->scope->bci);
    Method *target = LOAD_ACQUIRE(&site->target);
    // Only shared code is invalidated if a slot's site turns out not to link as predicted.
    if (target && tr->graph->use == CODE_FOR_JOB && target->holder->loader->slot &&
        class_state(target->holder) == CLASS_CACHED)
        target = NULL;
    if (target) {
        ensure_initialized(tr, target->holder);
        if (site->appendix) call->arguments[call->count++] = emit_root(&tr->s, site->appendix);
        call_exactly(tr, call, target);
    } else if (graph_may_guess(tr->graph) && options.execution != EXECUTE_COMPILED) {
        leave_unresolved(tr);
    } else {
        call_unlinked_site(tr, call, site);
    }
}

// A handle's form and a form's entry are only ever replaced by ones that do the same.
static Node *member_of_handle(Translator *tr, Node *handle) {
    Node *form = load_field(tr, handle, KNOWN_FIELD("java/lang/invoke/MethodHandle", "form"), NODE_STABLE);
    return load_field(tr, form, KNOWN_FIELD("java/lang/invoke/LambdaForm", "vmentry"), NODE_STABLE);
}

static bool takes_arguments_of(const Method *target, const Call *call) {
    if (target->shape->length != call->count) return false;
    for (uint32_t i = 0; i < call->count; i++) {
        if (ir_type_of((BasicType)target->shape->text[i]) != call->arguments[i]->type) return false;
    }
    return call->result == IR_VOID || call->result == ir_type_of(target->return_type);
}

// Makes the call if the target is known and fits.
static bool call_known_member(Translator *tr, Call *call, Linker linker, const Node *target) {
    Method *method = node_is_constant(target) ? node_metadata(target) : NULL;
    if (!method || !takes_arguments_of(method, call) || (call->result == IR_VOID) != (method->return_type == TYPE_VOID))
        return false;
    if (linker == LINKER_TO_VIRTUAL || linker == LINKER_TO_INTERFACE) {
        call_virtually(tr, call, method, method->holder, NULL);
    } else {
        call_exactly(tr, call, method);
    }
    return true;
}

void call_through_linker(Translator *tr, Call *call, Method *linker) {
    Linker kind = linker->linker;
    Node *member =
        kind == LINKER_INVOKE_BASIC ? member_of_handle(tr, call->arguments[0]) : call->arguments[--call->count];
    check_not_null(tr, member);
    if (kind != LINKER_INVOKE_BASIC && kind != LINKER_TO_STATIC) check_not_null(tr, call->arguments[0]);
    Node *target = load_field(tr, member, KNOWN_FIELD("java/lang/invoke/MemberName", "vmtarget"), NODE_STABLE);
    if (call_known_member(tr, call, kind, target)) return;
    if (kind == LINKER_TO_VIRTUAL || kind == LINKER_TO_INTERFACE) {
        target = call_runtime(tr, RUNTIME_SELECT_METHOD, NULL,
                              (Node *[]){emit_class_of(&tr->s, call->arguments[0]), target});
        check_that(tr, COND_NE, target, int_constant(tr, 0));
    }
    call_computed(tr, call, target);
}
