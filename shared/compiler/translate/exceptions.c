// Where exceptions go. Handlers are compiled only for methods that have been seen to catch something; for the others,
// an exception that may be caught deoptimizes the frame, and the interpreter looks for the handler.
#include "compiler/translate/translator.h"

#include "base/options.h"
#include "runtime/resolve.h"

static bool has_handler(const Scope *scope) {
    const MethodInfo *info = scope->method->info;
    for (uint32_t i = 0; i < info->handler_count; i++) {
        if (handler_covers(&info->handlers[i], scope->bci)) return true;
    }
    return false;
}

bool exception_deoptimizes(const Scope *scope) {
    for (; scope; scope = scope->caller) {
        if (scope->method->access & ACC_SYNCHRONIZED || has_handler(scope)) return true;
    }
    return false;
}

// Whether the first handlers that an exception in `scope` meets are compiled.
static bool meets_compiled_handlers(const Scope *scope) {
    while (scope && !has_handler(scope)) scope = scope->caller;
    return scope && (profile_total(scope, PROFILE_CATCHES) || options.execution == EXECUTE_COMPILED);
}

static void end_with_throw(Translator *tr, Node *exception, bool deoptimizes) {
    Node *node = NODE(tr->graph, IR_THROW, IR_VOID, exception);
    node->state = state_at(tr, tr->scope->bci, frame_first_operand(tr->scope->method), RESUME_THROW);
    if (deoptimizes) node->flags = NODE_THROW_DEOPTIMIZES;
    emit_end(&tr->s, node);
}

static void leave_unless_predicted(Translator *tr, uint32_t catch_type, Node *exception) {
    Block *unconfirmed = is_reachable(tr) ? branch_on_prediction(tr, catch_type) : NULL;
    if (!unconfirmed) return;
    Block *confirmed = tr->s.block;
    simplifier_enter(&tr->s, unconfirmed);
    end_with_throw(tr, exception, true);
    simplifier_enter(&tr->s, confirmed);
}

// Returns false if the exception gets as far as a handler whose class is not resolved.
static bool try_handlers(Translator *tr, Node *exception) {
    const Scope *scope = tr->scope;
    const MethodInfo *info = scope->method->info;
    for (const ExceptionHandler *entry = info->handlers; entry < info->handlers + info->handler_count; entry++) {
        if (!handler_covers(entry, scope->bci)) continue;
        Block *otherwise = NULL;
        if (entry->catch_type) {
            Class *caught = resolved_entry(scope->method->holder, entry->catch_type);
            if (!caught) return false;
            leave_unless_predicted(tr, entry->catch_type, exception);
            otherwise = branch_on(tr, COND_INSTANCE, exception, graph_metadata(tr->graph, caught), 0.5F);
        }
        jump_to(tr, entry->handler);
        simplifier_enter(&tr->s, otherwise);
    }
    return true;
}

// Works on a copy of `scope`, since the path on which nothing is thrown still needs its operands.
static void unwind(Translator *tr, const Scope *scope, Node *exception) {
    Scope throwing = *scope;
    uint32_t top = frame_first_operand(scope->method);
    throwing.slots = ARENA_ARRAY(tr->graph->arena, Node *, top + 1);
    for (uint32_t i = 0; i < top; i++) throwing.slots[i] = scope->slots[i];
    throwing.slots[top] = exception;
    throwing.top = top + 1;
    throwing.top_before = top;
    tr->scope = &throwing;
    bool is_uncaught = meets_compiled_handlers(scope) && try_handlers(tr, exception);
    if (!is_reachable(tr)) return;
    bool is_synchronized = scope->method->access & ACC_SYNCHRONIZED;
    if (is_uncaught && meets_compiled_handlers(scope->caller)) {
        if (is_synchronized) unlock_object(tr, scope->slots[frame_lock_slot(scope->method)]);
        unwind(tr, scope->caller, exception);
        return;
    }
    end_with_throw(tr, exception, exception_deoptimizes(is_uncaught && !is_synchronized ? scope->caller : scope));
}

void translate_throw(Translator *tr, Node *exception) {
    Scope *scope = tr->scope;
    unwind(tr, scope, exception);
    tr->scope = scope;
}

void catch_exceptions(Translator *tr, Node *call) {
    Block *block = tr->s.block;
    if (!block || !meets_compiled_handlers(tr->scope)) return;
    call->flags &= ~NODE_THROW_DEOPTIMIZES;
    emit_end(&tr->s, node_new(tr->graph, IR_TRY, IR_VOID, 0, NULL));
    Block *returned = successor_new(tr, block, 1);
    simplifier_enter(&tr->s, successor_new(tr, block, 0));
    Node *exception = add_node(tr, node_new(tr->graph, IR_EXCEPTION, IR_REF, 0, NULL));
    exception->flags = NODE_NOT_NULL;
    translate_throw(tr, exception);
    simplifier_enter(&tr->s, returned);
}
