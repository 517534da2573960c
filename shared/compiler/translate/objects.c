// The instructions that name a constant, field or class, and those that work on arrays.
#include "compiler/translate/translator.h"

#include "method_area/loader.h"
#include "runtime/known.h"
#include "runtime/reflection.h"
#include "runtime/resolve.h"
#include <string.h>

static bool starts_with(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

// What the instruction's index has resolved to. If nothing, the path ends.
static void *resolved_or_leave(Translator *tr, uint32_t index) {
    void *entry = resolved_entry(tr->scope->method->holder, index);
    if (!entry) leave_unresolved(tr);
    return entry;
}

// The class that a field type means to `holder`, if that is settled.
static Class *find_declared_class(const Class *holder, const char *type) {
    if (*type == '[') {
        Class *component = find_declared_class(holder, type + 1);
        return component ? LOAD_ACQUIRE(&component->array) : NULL;
    }
    if (*type != 'L') return primitive_class((BasicType)*type);
    const Symbol *name = symbol_find(type + 1, (size_t)(descriptor_skip(type) - type) - 2);
    if (!name) return NULL;
    Class *klass = table_get(&holder->loader->classes, name);
    if (!klass && starts_with(name->text, "java/")) klass = table_get(&loader_builtin(LOADER_BOOT)->classes, name);
    return klass;
}

void declare_type(Node *node, const Class *holder, const char *type) {
    if (node->type != IR_REF || starts_with(type, "Ljava/lang/Object;")) return;
    node_declare_class(node, find_declared_class(holder, type));
}

// ---- Guards on the state of classes.

static bool is_running_code_of(const Scope *scope, const Class *klass, bool needs_initialization) {
    for (; scope; scope = scope->caller) {
        const Method *method = scope->method;
        // An instance may have got to this thread while another still initializes its class.
        if (needs_initialization && !(method->access & ACC_STATIC) && method->name->text[0] != '<') continue;
        if (method->holder == klass) return true;
        if (!class_is_interface(klass) && class_is_subtype(method->holder, klass)) return true;
    }
    return false;
}

static void add_guard(Translator *tr, IrOp op, Class *klass) {
    Node *guard = node_new(tr->graph, op, IR_VOID, 0, NULL);
    guard->klass = klass;
    add_throwing(tr, guard, state_before(tr));
}

void ensure_initialized(Translator *tr, Class *klass) {
    if (!class_is_initialized(klass) && !is_running_code_of(tr->scope, klass, true))
        add_guard(tr, IR_INITIALIZE, klass);
}

static void ensure_loaded(Translator *tr, Class *klass) {
    klass = (Class *)class_element(klass);
    if (class_state(klass) == CLASS_CACHED && !klass->loader->slot && !is_running_code_of(tr->scope, klass, false))
        add_guard(tr, IR_DEMAND, klass);
}

// ---- Constants.

static Node *object_constant(Translator *tr, uint32_t index, Handle root) {
    const ClassFile *file = tr->scope->method->holder->file;
    Node *object = emit_root(&tr->s, root);
    if (file->tags[index] != CONSTANT_DYNAMIC) return object;
    BasicType type = type_of_descriptor(constant_member_descriptor(file, index)->text);
    if (type == TYPE_REFERENCE) return object;
    Value value = field_load(*root, class_declared_field(object_class(*root), SYMBOL("value"), NULL));
    return graph_constant(tr->graph, ir_type_of(type), value.j);
}

void translate_constant(Translator *tr, uint32_t index) {
    const ClassFile *file = tr->scope->method->holder->file;
    const Constant *constant = &file->constants[index];
    switch (file->tags[index]) {
    case CONSTANT_INTEGER: push(tr, graph_constant(tr->graph, IR_I32, constant->bits32)); return;
    case CONSTANT_FLOAT: push(tr, graph_constant(tr->graph, IR_F32, constant->bits32)); return;
    case CONSTANT_LONG: push(tr, graph_constant(tr->graph, IR_I64, (int64_t)constant->bits64)); return;
    case CONSTANT_DOUBLE: push(tr, graph_constant(tr->graph, IR_F64, (int64_t)constant->bits64)); return;
    default: break;
    }
    void *entry = resolved_or_leave(tr, index);
    if (!entry) return;
    if (file->tags[index] == CONSTANT_CLASS) {
        ensure_loaded(tr, entry);
        push(tr, emit_mirror(&tr->s, graph_metadata(tr->graph, entry)));
    } else {
        push(tr, object_constant(tr, index, entry));
    }
}

// ---- Fields and elements.

Node *access_new(Translator *tr, IrOp op, BasicType type, Node *value, Address address) {
    Node *inputs[] = {value, address.base, address.index};
    uint32_t count = (value ? 2 : 1) + (address.index != NULL);
    Node *node = node_new(tr->graph, op, op == IR_STORE ? IR_VOID : ir_type_of(type), count, inputs + !value);
    node->access = type;
    node->scale = address.scale;
    node->offset = (int64_t)address.offset;
    node->location = address.location;
    if (address.location && !address.index) node->flags = NODE_FIELD;
    return node;
}

Node *load_fresh(Translator *tr, BasicType type, Node *base, size_t offset) {
    Node *load = access_new(tr, IR_LOAD, type, NULL, (Address){base, .offset = offset});
    load->flags = NODE_ORDERED;
    return emit_node(&tr->s, load);
}

void mark_card(Translator *tr, const Node *stored, Address address) {
    // A constant is null or pinned, so the collector need not hear of it.
    if (!node_is_constant(stored)) add_node(tr, access_new(tr, IR_MARK_CARD, TYPE_VOID, NULL, address));
}

// Whether some bytes of the method's code, which need not be an instruction, read as a putstatic to that name.
static bool seems_to_put_static(const ClassFile *file, const MethodInfo *method, const Symbol *name) {
    if (method->code_length < 3) return false;
    const uint8_t *end = method->code + method->code_length - 2;
    for (const uint8_t *at = method->code; (at = memchr(at, OP_putstatic, (size_t)(end - at))); at++) {
        uint16_t index = read_u16(at + 1);
        if (constant_tag(file, index) == CONSTANT_FIELD && constant_member_name(file, index) == name) return true;
    }
    return false;
}

// Before Java 9, any method of a class may write its final fields.
static bool is_rewritten_static(const Field *field) {
    const ClassFile *file = field->holder->file;
    if (!(field->access & ACC_STATIC) || file->major_version >= JAVA_9) return false;
    for (const MethodInfo *method = file->methods; method < file->methods + file->method_count; method++) {
        if (method->name != SYMBOL("<clinit>") && seems_to_put_static(file, method, field->name)) return true;
    }
    return false;
}

// Whether a final field is safe from reflection, or belongs to a part of the JDK that relies on its being folded.
static bool never_changes(const Field *field) {
    const Class *holder = field->holder;
    if (!(field->access & ACC_FINAL)) return false;
    if (holder->loader->kind != LOADER_BOOT) return field_is_trusted_final(field) && !is_rewritten_static(field);
    if (holder->name == SYMBOL("java/lang/System")) return false;           // setIn, setOut and setErr.
    if (holder->name == SYMBOL("java/lang/invoke/CallSite")) return false;  // setTarget.
    return field_is_trusted_final(field) || holder->package->name == SYMBOL("java/lang/invoke") ||
           holder->package->name == SYMBOL("java/lang");
}

// Whether a final instance field has the value that it keeps, in whichever object the code under way reads it.
static bool is_settled(const Scope *scope, const Field *field) {
    if (field->holder != KNOWN_CLASS("java/lang/String") && !field_is_trusted_final(field)) return false;
    for (; scope; scope = scope->caller) {
        if (scope->method->holder == field->holder && scope->method->name->text[0] == '<') return false;
    }
    return field->holder->file->major_version >= JAVA_9;  // Before that, any method of the class may write it.
}

static uint16_t flags_of_field(const Scope *scope, const Field *field) {
    bool is_static = field->access & ACC_STATIC;
    if (field->access & ACC_VOLATILE) return NODE_ORDERED;
    if (is_static && !class_is_initialized(field->holder)) return 0;
    uint16_t flags = never_changes(field) ? (is_static || is_settled(scope, field) ? NODE_IMMUTABLE : NODE_STABLE) : 0;
    if (field == KNOWN_FIELD("java/lang/String", "value") && flags & NODE_IMMUTABLE) flags |= NODE_NOT_NULL;
    if (!field->info || !(field->info->hints & HINT_STABLE)) return flags;
    return flags | NODE_STABLE | (field->descriptor->text[0] == '[' ? NODE_STABLE_ELEMENTS : 0);
}

Node *load_field(Translator *tr, Node *object, const Field *field, uint16_t flags) {
    Node *load =
        access_new(tr, IR_LOAD, field->type, NULL, (Address){object, .offset = field->offset, .location = field});
    load->flags |= flags;
    declare_type(load, field->holder, field->descriptor->text);
    load->flags |= flags_of_field(tr->scope, field);
    Node *value = emit_node(&tr->s, load);
    if (field->access & ACC_VOLATILE) add_fence_for(tr, FENCE_ACQUIRE, object);
    return value;
}

static void store_field(Translator *tr, Node *object, const Field *field, Node *value) {
    if (field->type == TYPE_BOOLEAN) value = emit_narrow(&tr->s, TYPE_BOOLEAN, value);
    if (field->access & ACC_VOLATILE) add_fence_for(tr, FENCE_RELEASE, object);
    add_node(tr, access_new(tr, IR_STORE, field->type, value,
                            (Address){object, .offset = field->offset, .location = field}));
    if (field->type == TYPE_REFERENCE) mark_card(tr, value, (Address){.base = object});
    if (field->access & ACC_VOLATILE) add_fence_for(tr, FENCE_FULL, object);
    if ((field->access & (ACC_FINAL | ACC_STATIC)) != ACC_FINAL) return;
    tr->scope->wrote_final = true;
    if (object != tr->scope->receiver) tr->scope->receiver = NULL;
}

void translate_field_access(Translator *tr) {
    Opcode opcode = *instruction(tr);
    bool is_static = opcode == OP_getstatic || opcode == OP_putstatic;
    bool is_write = opcode == OP_putstatic || opcode == OP_putfield;
    const Field *field = resolved_or_leave(tr, read_u16(instruction(tr) + 1));
    if (!field) return;
    if (is_static != ((field->access & ACC_STATIC) != 0) || (is_write && !method_may_write(tr->scope->method, field))) {
        leave_to_interpreter(tr);
        return;
    }
    if (is_static) ensure_initialized(tr, field->holder);
    Node *value = is_write ? pop(tr) : NULL;
    Node *object = is_static ? emit_mirror(&tr->s, graph_metadata(tr->graph, field->holder)) : pop(tr);
    check_not_null(tr, object);
    if (is_write) {
        store_field(tr, object, field, value);
    } else {
        push(tr, load_field(tr, object, field, 0));
    }
}

Address element_address(BasicType element, Node *array, Node *index) {
    static const char locations['Z' + 1];
    uint8_t scale = (uint8_t)__builtin_ctz(type_size(element));
    return (Address){array, index, scale, ARRAY_DATA_OFFSET, &locations[element]};
}

static Address pop_element(Translator *tr, BasicType element) {
    Node *index = pop(tr);
    Node *array = pop(tr);
    check_not_null(tr, array);
    check_that(tr, COND_BELOW, index, emit_array_length(&tr->s, array));
    return element_address(element, array, index);
}

void translate_array_load(Translator *tr, BasicType element) {
    Address address = pop_element(tr, element);
    Node *load = access_new(tr, IR_LOAD, element, NULL, address);
    const Class *array_class = element == TYPE_REFERENCE ? known_type(&tr->s, address.base).bound : NULL;
    if (array_class && array_class->kind == KIND_REFERENCE_ARRAY) node_declare_class(load, array_class->component);
    push(tr, emit_node(&tr->s, load));
}

static void check_array_store(Translator *tr, Node *array, Node *value) {
    bool is_from_same_array = value->op == IR_LOAD && node_base(value) == array && value->location;
    if (is_from_same_array || node_is(value, 0)) return;
    check_cast(tr, value, emit_immutable(&tr->s, TYPE_INT, emit_class_of(&tr->s, array), offsetof(Class, component)));
}

// bastore serves arrays of booleans too, which keep only the lowest bit.
static Node *byte_to_store(Translator *tr, Node *array, Node *value) {
    Node *booleans = graph_metadata(tr->graph, primitive_array_class(TYPE_BOOLEAN));
    Node *bit = emit_narrow(&tr->s, TYPE_BOOLEAN, value);
    return emit_select(&tr->s, COND_EQ, emit_class_of(&tr->s, array), booleans, bit, value);
}

void translate_array_store(Translator *tr, BasicType element) {
    Node *value = pop(tr);
    Address address = pop_element(tr, element);
    if (element == TYPE_REFERENCE) check_array_store(tr, address.base, value);
    if (value->op == IR_NARROW && type_size(value->access) >= type_size(element)) value = value->inputs[0];
    if (element == TYPE_BYTE) value = byte_to_store(tr, address.base, value);
    add_node(tr, access_new(tr, IR_STORE, element, value, address));
    if (element == TYPE_REFERENCE) mark_card(tr, value, address);
}

// ---- Allocation.

static Node *allocate(Translator *tr, Node *node, Class *klass) {
    node->klass = node->bound = klass;
    node->flags = NODE_NOT_NULL | NODE_EXACT;
    tr->has_allocated = true;
    if (klass->has_finalizer) tr->checkpoint = NULL;
    return add_throwing(tr, node, state_before(tr));
}

Node *new_array(Translator *tr, Class *array_class, Node *length) {
    ensure_loaded(tr, array_class);
    return allocate(tr, NODE(tr->graph, IR_NEW_ARRAY, IR_REF, length), array_class);
}

Node *new_instance(Translator *tr, Class *klass) {
    if (klass->access & (ACC_ABSTRACT | ACC_INTERFACE)) leave_to_interpreter(tr);
    ensure_initialized(tr, klass);
    return allocate(tr, node_new(tr->graph, IR_NEW, IR_REF, 0, NULL), klass);
}

static Node *new_multi_array(Translator *tr, Class *klass, int32_t dimensions) {
    ensure_loaded(tr, klass);
    Node *lengths = new_array(tr, primitive_array_class(TYPE_INT), int_constant(tr, dimensions));
    for (int32_t i = dimensions - 1; i >= 0; i--)
        add_node(tr,
                 access_new(tr, IR_STORE, TYPE_INT, pop(tr), element_address(TYPE_INT, lengths, int_constant(tr, i))));
    Node *array = call_runtime(tr, RUNTIME_NEW_MULTI_ARRAY, state_before(tr),
                               (Node *[]){graph_metadata(tr->graph, klass), lengths});
    array->bound = klass;
    array->flags |= NODE_NOT_NULL | NODE_EXACT;
    return array;
}

void translate_allocation(Translator *tr) {
    const uint8_t *at = instruction(tr);
    Class *klass =
        *at == OP_newarray ? primitive_class(type_of_array_code(at[1])) : resolved_or_leave(tr, read_u16(at + 1));
    if (!klass) return;
    if (*at == OP_new) {
        push(tr, new_instance(tr, klass));
    } else if (*at == OP_multianewarray) {
        push(tr, new_multi_array(tr, klass, at[3]));
    } else if (LOAD_ACQUIRE(&klass->array)) {
        push(tr, new_array(tr, klass->array, pop(tr)));
    } else {
        leave_unresolved(tr);
    }
}

// ---- Types and monitors.

void translate_type_check(Translator *tr) {
    const uint8_t *at = instruction(tr);
    Class *klass = resolved_entry(tr->scope->method->holder, read_u16(at + 1));
    Node *object = pop(tr);
    if (!klass) {
        // The interpreter resolves the class only for an object that is not null.
        check_with_flags(tr, COND_EQ, object, graph_null(tr->graph), unresolved_flags(tr));
        push(tr, *at == OP_checkcast ? graph_null(tr->graph) : int_constant(tr, 0));
    } else if (*at == OP_checkcast) {
        check_cast(tr, object, graph_metadata(tr->graph, klass));
        push(tr, object);
    } else {
        state_checkpoint(tr);  // The branch that follows should not need the result in its state.
        push(tr, emit_compare(&tr->s, COND_INSTANCE, object, graph_metadata(tr->graph, klass)));
    }
}

void unlock_object(Translator *tr, Node *object) {
    add_throwing(tr, NODE(tr->graph, IR_MONITOR_EXIT, IR_VOID, object), state_before(tr));
}
