// The intrinsics for objects, classes, references and strings.
#include "compiler/intrinsics/expanders.h"

#include "compiler/intrinsics/kernels.h"
#include "method_area/loader.h"
#include "runtime/boxing.h"
#include "runtime/known.h"
#include <string.h>

static Node *class_of_mirror(Translator *tr, Node *mirror) {
    check_not_null(tr, mirror);
    return emit_immutable(&tr->s, TYPE_INT, mirror, MIRROR_CLASS_OFFSET);
}

static Node *kind_of(Translator *tr, Node *klass) {
    return emit_immutable(&tr->s, TYPE_BYTE, klass, offsetof(Class, kind));
}

static Node *call_quietly(Translator *tr, RuntimeCall function, Node *const *arguments) {
    Node *result = call_runtime(tr, function, NULL, arguments);
    result->flags |= NODE_READS_ONLY;
    return result;
}

// For what the intrinsic does not handle itself: goes on in `block` with the call as it was.
static bool call_method_itself(Translator *tr, Call *call, Method *method, Block *block, uint16_t flags) {
    simplifier_enter(&tr->s, block);
    if (block) call_out_of_line(tr, call, DISPATCH_DIRECT, method)->flags |= flags;
    return true;
}

bool expand_get_class(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    return expanded(tr, call, emit_mirror(&tr->s, emit_class_of(&tr->s, call->arguments[0])));
}

bool expand_identity_hash(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    Simplifier *s = &tr->s;
    Node *object = call->arguments[0];
    Path *hashed = NULL;
    Block *is_null = branch_on(tr, COND_NE, object, graph_null(tr->graph), 0.99F);
    Node *status = load_fresh(tr, TYPE_INT, object, offsetof(Object, status));
    Node *hash = emit_with_constant(s, IR_USHR, status, STATUS_PAYLOAD_SHIFT);
    Node *tag = emit_with_constant(s, IR_AND, status, STATUS_TAG_MASK);
    hash = emit_select(s, COND_EQ, tag, int_constant(tr, STATUS_UNLOCKED), hash, int_constant(tr, 0));
    Block *is_elsewhere = branch_on(tr, COND_NE, hash, int_constant(tr, 0), 1);
    path_yield(tr, &hashed, hash);
    simplifier_enter(s, is_elsewhere);
    path_yield(tr, &hashed, call_quietly(tr, RUNTIME_IDENTITY_HASH, &object));
    simplifier_enter(s, is_null);
    path_yield(tr, &hashed, int_constant(tr, 0));
    return expanded(tr, call, paths_merge_value(tr, hashed, IR_I32));
}

// The kernel has no reason to decline this.
static Node *copy_array(Translator *tr, Node *array, Class *klass) {
    Node *length = emit_array_length(&tr->s, array), *start = int_constant(tr, 0);
    Node *copy = new_array(tr, klass, length);
    call_runtime(tr, RUNTIME_ARRAY_COPY, NULL, (Node *[]){array, start, copy, start, length})->flags |=
        NODE_KEEPS_FIELDS;
    return copy;
}

bool expand_clone(Translator *tr, Call *call, Method *method, UNUSED int variant) {
    Node *object = call->arguments[0];
    KnownType type = known_type(&tr->s, object);
    if (type.exact && class_is_array(type.bound) && tr->graph->use == CODE_FOR_JOB)
        return expanded(tr, call, copy_array(tr, object, type.bound));
    Node *cloneable = graph_metadata(tr->graph, KNOWN_CLASS("java/lang/Cloneable"));
    Block *refuses = branch_on(tr, COND_INSTANCE, object, cloneable, 1);
    Node *copy = call_runtime(tr, RUNTIME_CLONE, state_after_call(tr), &object);
    copy->bound = type.bound;
    copy->flags |= NODE_NOT_NULL | (type.exact ? NODE_EXACT : 0);
    call_returns(tr, call, copy);
    return call_method_itself(tr, call, method, refuses, 0);
}

bool expand_current_thread(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    if (!tr->thread) tr->thread = node_new(tr->graph, IR_THREAD, IR_I64, 0, NULL);
    return expanded(tr, call, emit_immutable(&tr->s, TYPE_REFERENCE, tr->thread, offsetof(Thread, object)));
}

// The stack walk skips the frames of reflection and of method handles, so those are left to it.
bool expand_caller_class(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    const Scope *caller = tr->scope->caller;
    if (!caller || !(tr->scope->method->info->hints & HINT_CALLER_SENSITIVE)) return false;
    Class *holder = caller->method->holder;
    if (holder->hidden || caller->method->info->hints & HINT_LAMBDA_FORM || strstr(holder->name->text, "/reflect/"))
        return false;
    return expanded(tr, call, emit_mirror(&tr->s, graph_metadata(tr->graph, holder)));
}

bool expand_is_instance(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    Node *klass = class_of_mirror(tr, call->arguments[0]);
    return expanded(tr, call, emit_compare(&tr->s, COND_INSTANCE, call->arguments[1], klass));
}

bool expand_is_assignable_from(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    Node *to = class_of_mirror(tr, call->arguments[0]);
    Node *from = class_of_mirror(tr, call->arguments[1]);
    if (node_is_constant(to) && node_is_constant(from) && is_reachable(tr))
        return expanded(tr, call, int_constant(tr, class_is_subtype(node_metadata(from), node_metadata(to))));
    return expanded(tr, call, call_quietly(tr, RUNTIME_IS_ASSIGNABLE, (Node *[]){to, from}));
}

bool expand_is_array(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    Node *kind = kind_of(tr, class_of_mirror(tr, call->arguments[0]));
    return expanded(tr, call, emit_compare(&tr->s, COND_GE, kind, int_constant(tr, KIND_PRIMITIVE_ARRAY)));
}

bool expand_is_primitive(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    Node *kind = kind_of(tr, class_of_mirror(tr, call->arguments[0]));
    return expanded(tr, call, emit_compare(&tr->s, COND_EQ, kind, int_constant(tr, KIND_PRIMITIVE)));
}

static Node *interface_bit(Translator *tr, Node *klass) {
    Node *access = emit_immutable(&tr->s, TYPE_CHAR, klass, offsetof(Class, access));
    return emit_with_constant(&tr->s, IR_AND, access, ACC_INTERFACE);
}

bool expand_is_interface(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    Node *bit = interface_bit(tr, class_of_mirror(tr, call->arguments[0]));
    return expanded(tr, call, emit_compare(&tr->s, COND_NE, bit, int_constant(tr, 0)));
}

bool expand_get_superclass(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    Node *klass = class_of_mirror(tr, call->arguments[0]);
    Node *none = int_constant(tr, 0);
    Node *super = emit_immutable(&tr->s, TYPE_INT, klass, offsetof(Class, super));
    super = emit_select(&tr->s, COND_EQ, interface_bit(tr, klass), none, super, none);
    Block *has_none = branch_on(tr, COND_NE, super, none, 0.75F);
    call_returns(tr, call, emit_mirror(&tr->s, super));
    simplifier_enter(&tr->s, has_none);
    return expanded(tr, call, graph_null(tr->graph));
}

bool expand_get_modifiers(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    Node *klass = class_of_mirror(tr, call->arguments[0]);
    return expanded(tr, call, call_quietly(tr, RUNTIME_CLASS_MODIFIERS, &klass));
}

bool expand_new_array(Translator *tr, Call *call, Method *method, UNUSED int variant) {
    Node *component = class_of_mirror(tr, call->arguments[0]);
    Node *length = call->arguments[1];
    check_that(tr, COND_GE, length, int_constant(tr, 0));
    Class *known = node_is_constant(component) ? LOAD_ACQUIRE(&((Class *)node_metadata(component))->array) : NULL;
    if (known) return expanded(tr, call, new_array(tr, known, length));
    Node *array_class = load_fresh(tr, TYPE_INT, component, offsetof(Class, array));
    Block *has_none = branch_on(tr, COND_NE, array_class, int_constant(tr, 0), 1);
    call_returns(tr, call, call_runtime(tr, RUNTIME_NEW_ARRAY, state_after_call(tr), (Node *[]){array_class, length}));
    return call_method_itself(tr, call, method, has_none, 0);
}

bool expand_get_length(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    Node *array = call->arguments[0];
    check_not_null(tr, array);
    check_that(tr, COND_GE, kind_of(tr, emit_class_of(&tr->s, array)), int_constant(tr, KIND_PRIMITIVE_ARRAY));
    return expanded(tr, call, emit_array_length(&tr->s, array));
}

bool expand_allocate_instance(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    Node *klass = class_of_mirror(tr, call->arguments[1]);
    Class *known = node_is_constant(klass) ? node_metadata(klass) : NULL;
    return known && known->kind == KIND_INSTANCE && expanded(tr, call, new_instance(tr, known));
}

// The collector may clear it at any safepoint.
static Node *load_referent(Translator *tr, Node *reference) {
    return load_fresh(tr, TYPE_REFERENCE, reference, KNOWN_OFFSET("java/lang/ref/Reference", "referent"));
}

bool expand_reference_get(Translator *tr, Call *call, Method *method, UNUSED int variant) {
    bool is_own = method->holder == KNOWN_CLASS("java/lang/ref/Reference");
    return is_own && expanded(tr, call, load_referent(tr, call->arguments[0]));
}

bool expand_refers_to(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    return expanded(tr, call, emit_compare(&tr->s, COND_EQ, load_referent(tr, call->arguments[0]), call->arguments[1]));
}

bool expand_keep_alive(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    emit_node(&tr->s, NODE(tr->graph, IR_KEEP_ALIVE, IR_VOID, call->arguments[0]));
    return expanded(tr, call, NULL);
}

// The method's own code makes the box. If only states need that, it is dropped with all that led to it.
bool expand_value_of(Translator *tr, Call *call, Method *method, UNUSED int variant) {
    if (!is_worth_inlining(tr, method)) return false;
    Path *returns = NULL;
    translate_inlined(tr, method, call->arguments, call_frequency(tr), &returns);
    Node *box = NODE(tr->graph, IR_BOXED, IR_REF, paths_merge_value(tr, returns, IR_REF), call->arguments[0]);
    box->bound = method->holder;
    box->flags = NODE_NOT_NULL | NODE_EXACT;
    box->location = box_field(box_type(method->holder));
    return expanded(tr, call, emit_node(&tr->s, box));
}

// The JDK's callers of these two have checked the index.
static Node *char_access_new(Translator *tr, IrOp op, const Call *call, Node *value) {
    check_not_null(tr, call->arguments[0]);
    Address address = {call->arguments[0], call->arguments[1], 1, ARRAY_DATA_OFFSET, NULL};
    Node *access = access_new(tr, op, TYPE_CHAR, value, address);
    access->flags = NODE_ORDERED;
    return access;
}

bool expand_get_char(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    return expanded(tr, call, emit_node(&tr->s, char_access_new(tr, IR_LOAD, call, NULL)));
}

bool expand_put_char(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    Node *store = char_access_new(tr, IR_STORE, call, call->arguments[2]);
    store->flags |= NODE_KEEPS_FIELDS;
    return expanded(tr, call, add_node(tr, store));
}

// `array`, unless it is NULL, is the method's result in place of the kernel's.
static bool call_kernel(Translator *tr, Call *call, Method *method, int kernel, Node *const *arguments, Node *array) {
    if (tr->s.block && tr->s.block->cold) return false;
    Node *result = call_runtime(tr, (RuntimeCall)kernel, NULL, arguments);
    result->flags |= NODE_KEEPS_FIELDS;
    Block *declined = branch_on(tr, COND_NE, result, int_constant(tr, KERNEL_DECLINES), 1);
    call_returns(tr, call, array ? array : result);
    // What the JDK's own methods do instead may well change fields.
    return call_method_itself(tr, call, method, declined, method->access & ACC_STATIC ? NODE_KEEPS_FIELDS : 0);
}

bool expand_kernel(Translator *tr, Call *call, Method *method, int kernel) {
    return call_kernel(tr, call, method, kernel, call->arguments, NULL);
}

bool expand_kernel_without_receiver(Translator *tr, Call *call, Method *method, int kernel) {
    return call_kernel(tr, call, method, kernel, call->arguments + 1, NULL);
}

bool expand_product_kernel(Translator *tr, Call *call, Method *method, int kernel) {
    Node **product = &call->arguments[call->count - 1];
    while ((*product)->type != IR_REF) product--;
    // Most callers of multiplyToLen leave it to make the array.
    if (kernel == RUNTIME_MULTIPLY && !tr->s.block->cold) {
        Path *paths = NULL;
        Block *is_given = branch_on(tr, COND_EQ, *product, graph_null(tr->graph), 0.75F);
        Node *length = emit_binary(&tr->s, IR_ADD, call->arguments[1], call->arguments[3]);
        path_yield(tr, &paths, new_array(tr, primitive_array_class(TYPE_INT), length));
        simplifier_enter(&tr->s, is_given);
        path_yield(tr, &paths, *product);
        *product = paths_merge_value(tr, paths, IR_REF);
    }
    return call_kernel(tr, call, method, kernel, call->arguments, *product);
}

bool expand_fill(Translator *tr, Call *call, Method *method, UNUSED int variant) {
    Node *array = call->arguments[0], *value = call->arguments[call->count - 1];
    if (tr->s.block->cold || value->type == IR_REF || ir_type_is_float(value->type)) return false;
    bool is_whole = call->count == 2;
    check_not_null(tr, array);
    Node *start = is_whole ? int_constant(tr, 0) : call->arguments[1];
    Node *end = is_whole ? emit_array_length(&tr->s, array) : call->arguments[2];
    if (value->type == IR_I32) value = emit_unary(&tr->s, IR_ZERO_EXTEND, IR_I64, value);
    return call_kernel(tr, call, method, RUNTIME_FILL, (Node *[]){array, start, end, value}, NULL);
}

bool expand_total_kernel(Translator *tr, Call *call, UNUSED Method *method, int kernel) {
    for (uint32_t i = 0; i < call->count; i++) check_not_null(tr, call->arguments[i]);
    return expanded(tr, call, call_quietly(tr, (RuntimeCall)kernel, call->arguments));
}

// The eight bytes up to the end of a byte[]. In a short one they start with its length and the padding after that.
static Node *load_last_word(Translator *tr, Node *bytes, Node *length) {
    Node *load = access_new(tr, IR_LOAD, TYPE_LONG, NULL, (Address){bytes, length, 0, ARRAY_LENGTH_OFFSET, NULL});
    load->flags = NODE_ORDERED;
    return emit_node(&tr->s, load);
}

// Most strings that are compared differ in length or are short, and a call would cost all registers.
bool expand_bytes_equal(Translator *tr, Call *call, Method *method, int kernel) {
    if (tr->graph->use != CODE_FOR_JOB || tr->s.block->cold) return expand_total_kernel(tr, call, method, kernel);
    Simplifier *s = &tr->s;
    Node *a = call->arguments[0], *b = call->arguments[1];
    check_not_null(tr, a);
    check_not_null(tr, b);
    Node *length = emit_array_length(s, a);
    Block *differs = branch_on(tr, COND_EQ, length, emit_array_length(s, b), 0.5F);
    Block *ends_differ = branch_on(tr, COND_EQ, load_last_word(tr, a, length), load_last_word(tr, b, length), 0.5F);
    Block *is_long = branch_on(tr, COND_LE, length, int_constant(tr, sizeof(int64_t)), 0.7F);
    call_returns(tr, call, int_constant(tr, true));
    simplifier_enter(s, is_long);
    call_returns(tr, call, call_quietly(tr, (RuntimeCall)kernel, call->arguments));
    simplifier_enter(s, differs);
    call_returns(tr, call, int_constant(tr, false));
    simplifier_enter(s, ends_differ);
    return expanded(tr, call, int_constant(tr, false));
}
