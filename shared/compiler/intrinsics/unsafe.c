// The intrinsics of jdk.internal.misc.Unsafe. After the receiver, their arguments are an object, an offset and values.
#include "compiler/intrinsics/expanders.h"

enum { OBJECT_ARGUMENT = 1, OFFSET_ARGUMENT, VALUE_ARGUMENT };

// With a null object, the offset is an absolute address. References are never kept at one.
static Address address_of(Translator *tr, const Call *call, BasicType type) {
    Node *object = call->arguments[OBJECT_ARGUMENT];
    Node *offset = call->arguments[OFFSET_ARGUMENT];
    if (type == TYPE_REFERENCE) return (Address){.base = object, .index = offset};
    if (node_is(object, 0)) return (Address){.base = offset};
    Node *from_heap = emit_with_constant(&tr->s, IR_SUB, offset, HEAP_BASE);
    return (Address){.base = object,
                     .index = emit_select(&tr->s, COND_EQ, object, graph_null(tr->graph), from_heap, offset)};
}

static Node *add_access(Translator *tr, Node *access) {
    access->flags |= NODE_ORDERED;
    return add_node(tr, access);
}

// The card is that of the header or of the place, as the object is an array or not; marking both does no harm.
static void mark_cards(Translator *tr, Node *stored, Address address) {
    if (stored->type != IR_REF) return;
    const Class *bound = is_reachable(tr) ? known_type(&tr->s, address.base).bound : NULL;
    bool is_array = bound && class_is_array(bound);
    if (!is_array) mark_card(tr, stored, (Address){.base = address.base});
    if (is_array || !bound || !bound->super) mark_card(tr, stored, address);
}

bool expand_unsafe_get(Translator *tr, Call *call, Method *method, int order) {
    BasicType type = method->return_type == TYPE_BOOLEAN ? TYPE_BYTE : method->return_type;
    Node *value = add_access(tr, access_new(tr, IR_LOAD, type, NULL, address_of(tr, call, type)));
    if (order == ORDER_VOLATILE) add_fence(tr, FENCE_ACQUIRE);
    if (method->return_type == TYPE_BOOLEAN) value = emit_compare(&tr->s, COND_NE, value, int_constant(tr, 0));
    return expanded(tr, call, value);
}

// So it is with the memory of every buffer, whose position and limit can then stay in registers.
static bool has_no_fields(Translator *tr, const Call *call) {
    const Node *object = call->arguments[OBJECT_ARGUMENT];
    const Class *bound = is_reachable(tr) ? known_type(&tr->s, object).bound : NULL;
    return node_is(object, 0) || (bound && class_is_array(bound));
}

bool expand_unsafe_put(Translator *tr, Call *call, Method *method, int order) {
    BasicType type = (BasicType)method->shape->text[VALUE_ARGUMENT];
    Node *value = call->arguments[VALUE_ARGUMENT];
    if (type == TYPE_BOOLEAN) value = emit_narrow(&tr->s, type, value);
    Address address = address_of(tr, call, type);
    if (order != ORDER_PLAIN) add_fence(tr, FENCE_RELEASE);
    Node *store = access_new(tr, IR_STORE, type, value, address);
    store->flags = order == ORDER_PLAIN && type != TYPE_REFERENCE && has_no_fields(tr, call) ? NODE_KEEPS_FIELDS : 0;
    add_access(tr, store);
    mark_cards(tr, value, address);
    if (order == ORDER_VOLATILE) add_fence(tr, FENCE_FULL);
    return expanded(tr, call, NULL);
}

bool expand_unsafe_atomic(Translator *tr, Call *call, Method *method, int op) {
    BasicType type = (BasicType)method->shape->text[VALUE_ARGUMENT];
    Address address = address_of(tr, call, type);
    Node *inputs[4];
    uint32_t count = 0;
    for (uint32_t i = VALUE_ARGUMENT; i < call->count; i++) inputs[count++] = call->arguments[i];
    inputs[count++] = address.base;
    if (address.index) inputs[count++] = address.index;
    Node *old = node_new(tr->graph, (IrOp)op, ir_type_of(type), count, inputs);
    old->access = type;
    add_access(tr, old);
    mark_cards(tr, call->arguments[call->count - 1], address);
    bool says_whether = method->return_type == TYPE_BOOLEAN;
    return expanded(tr, call, says_whether ? emit_compare(&tr->s, COND_EQ, old, call->arguments[VALUE_ARGUMENT]) : old);
}

bool expand_copy_memory(Translator *tr, Call *call, UNUSED Method *method, UNUSED int variant) {
    return expanded(tr, call, call_runtime(tr, RUNTIME_COPY_MEMORY, NULL, call->arguments + OBJECT_ARGUMENT));
}

bool expand_fence(Translator *tr, Call *call, UNUSED Method *method, int fence) {
    add_fence(tr, (Fence)fence);
    return expanded(tr, call, NULL);
}
