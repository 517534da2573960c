// The class of a lambda: what the JDK would generate, and a static method that gives the site its instance.
#include "runtime/direct/lambda.h"

#include "runtime/known.h"

#define INSTANCE_NAME "LAMBDA_INSTANCE$"

static LAYERED uint32_t lambda_count;

// A value that the lambda captures, which is an argument of the site and a field of the instance.
typedef struct Capture {
    Class *type;
    uint16_t field;
} Capture;

typedef struct LambdaClass {
    Generator *generator;
    ClassWriter *writer;
    const Lambda *lambda;
    VECTOR(Capture) captures;
    const Symbol *constructor_descriptor;
} LambdaClass;

static uint16_t add_field(ClassWriter *w, uint16_t access, const char *name, const char *descriptor) {
    writer_add_field(w, access, name, descriptor);
    return writer_member(w, CONSTANT_FIELD, w->this_class, name, descriptor);
}

static void add_captures(LambdaClass *c) {
    Generator *g = c->generator;
    const char *start = g->site_type.descriptor->text, *type = start + 1;
    for (uint32_t i = 0; *type != ')'; i++, type = descriptor_skip(type)) {
        const char *descriptor = arena_format(g->arena, "%.*s", (int)(descriptor_skip(type) - type), type);
        uint16_t field =
            add_field(c->writer, ACC_PRIVATE | ACC_FINAL, arena_format(g->arena, "arg$%u", i + 1), descriptor);
        VECTOR_PUSH(g->arena, &c->captures, (Capture){g->site_type.parameters.items[i], field});
    }
    c->constructor_descriptor = symbol_of(arena_format(g->arena, "%.*s)V", (int)(type - start), start));
}

static void load_capture(const LambdaClass *c, const Capture *capture) {
    emit_load(c->writer, TYPE_REFERENCE, 0);
    emit_field(c->writer, OP_getfield, capture->field, capture->type->type);
}

static void end_with_return(ClassWriter *w, BasicType type) {
    emit_return(w, type);
    writer_end_method(w);
}

static void begin_new(Generator *g, Class *klass) {
    emit_indexed(&g->writer, OP_new, generator_class(g, klass));
    emit_dup(&g->writer);
}

// Object's constructor does nothing, and is not called.
static void write_constructor(const LambdaClass *c) {
    ClassWriter *w = c->writer;
    writer_begin_method(w, ACC_PRIVATE, "<init>", c->constructor_descriptor);
    uint32_t local = 1;
    VECTOR_EACH (capture, &c->captures) {
        emit_load(w, TYPE_REFERENCE, 0);
        emit_load(w, capture->type->type, local);
        emit_field(w, OP_putfield, capture->field, capture->type->type);
        local += type_slots(capture->type->type);
    }
    end_with_return(w, TYPE_VOID);
}

// In a static method whose arguments are the captured values.
static void new_instance(const LambdaClass *c) {
    ClassWriter *w = c->writer;
    emit_indexed(w, OP_new, w->this_class);
    emit_dup(w);
    uint32_t local = 0;
    VECTOR_EACH (capture, &c->captures) {
        emit_load(w, capture->type->type, local);
        local += type_slots(capture->type->type);
    }
    uint16_t constructor = writer_member(w, CONSTANT_METHOD, w->this_class, "<init>", c->constructor_descriptor->text);
    emit_invoke(w, OP_invokespecial, constructor, c->constructor_descriptor);
}

// An interface's initializer runs before the lambda's, and may reach the site while there is no instance yet.
static void return_instance_if_early(const LambdaClass *c, uint16_t instance) {
    bool may_be_early = false;
    VECTOR_EACH (interface, &c->lambda->interfaces)
        may_be_early |= (*interface)->initialized_by_implementers || (*interface)->has_interfaces_to_initialize;
    if (!may_be_early) return;
    emit_field(c->writer, OP_getstatic, instance, TYPE_REFERENCE);
    Label ready = emit_branch(c->writer, OP_ifnonnull);
    new_instance(c);
    emit_return(c->writer, TYPE_REFERENCE);
    emit_label(c->writer, ready);
}

static void write_constant_target(const LambdaClass *c) {
    ClassWriter *w = c->writer;
    uint16_t instance = add_field(w, ACC_PRIVATE | ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC, INSTANCE_NAME, OBJECT_TYPE);
    writer_begin_method(w, ACC_STATIC, "<clinit>", SYMBOL("()V"));
    new_instance(c);
    emit_field(w, OP_putstatic, instance, TYPE_REFERENCE);
    end_with_return(w, TYPE_VOID);

    generator_begin_target(c->generator);
    return_instance_if_early(c, instance);
    emit_field(w, OP_getstatic, instance, TYPE_REFERENCE);
    end_with_return(w, TYPE_REFERENCE);
}

static void write_capturing_target(const LambdaClass *c) {
    generator_begin_target(c->generator);
    new_instance(c);
    end_with_return(c->writer, TYPE_REFERENCE);
}

static void call_implementation(Generator *g, const Lambda *lambda) {
    Class *owner = lambda->kind == REF_INVOKE_SPECIAL ? g->host : lambda->owner;
    Opcode opcode = class_is_interface(owner) ? OP_invokeinterface : OP_invokevirtual;
    if (lambda->kind == REF_INVOKE_STATIC) opcode = OP_invokestatic;
    if (lambda->kind == REF_NEW_INVOKE_SPECIAL) opcode = OP_invokespecial;
    generator_invoke(g, opcode, owner, lambda->implementation);
}

static void write_forwarder(const LambdaClass *c, const LoadedType *type) {
    Generator *g = c->generator;
    const Lambda *lambda = c->lambda;
    writer_begin_method(c->writer, ACC_PUBLIC, g->site_name->text, type->descriptor);
    if (lambda->kind == REF_NEW_INVOKE_SPECIAL) begin_new(g, lambda->owner);
    VECTOR_EACH (capture, &c->captures) load_capture(c, capture);
    for (uint32_t i = 0, local = 1; i < type->parameters.count; i++) {
        Class *given = type->parameters.items[i];
        emit_load(c->writer, given->type, local);
        local += type_slots(given->type);
        generator_adapt(g, given, lambda->dynamic_type.parameters.items[i],
                        lambda->implementation_type.parameters.items[c->captures.count + i]);
    }
    call_implementation(g, lambda);
    generator_adapt(g, lambda->implementation_type.result, type->result, type->result);
    end_with_return(c->writer, type->result->type);
}

static void push_captures_array(const LambdaClass *c) {
    Class *object = KNOWN_CLASS("java/lang/Object");
    emit_int(c->writer, (int16_t)c->captures.count);
    emit_indexed(c->writer, OP_anewarray, generator_class(c->generator, object));
    VECTOR_EACH (capture, &c->captures) {
        emit_dup(c->writer);
        emit_int(c->writer, (int16_t)(capture - c->captures.items));
        load_capture(c, capture);
        generator_adapt(c->generator, capture->type, object, object);
        emit(c->writer, OP_aastore);
    }
}

// The kind as MethodHandleInfo gives it, which for a virtual call depends on where the method was found.
static ReferenceKind revealed_kind(const Lambda *lambda) {
    if (lambda->kind != REF_INVOKE_VIRTUAL && lambda->kind != REF_INVOKE_INTERFACE) return lambda->kind;
    return class_is_interface(lambda->implementation->holder) ? REF_INVOKE_INTERFACE : REF_INVOKE_VIRTUAL;
}

static void write_replacer(const LambdaClass *c) {
    Generator *g = c->generator;
    ClassWriter *w = c->writer;
    const Lambda *lambda = c->lambda;
    Method *constructor = KNOWN_METHOD("java/lang/invoke/SerializedLambda", "<init>",
                                       "(" CLASS_TYPE STRING_TYPE STRING_TYPE STRING_TYPE
                                       "I" STRING_TYPE STRING_TYPE STRING_TYPE STRING_TYPE "[" OBJECT_TYPE ")V");
    writer_begin_method(w, ACC_PRIVATE | ACC_FINAL, "writeReplace", SYMBOL("()" OBJECT_TYPE));
    begin_new(g, constructor->holder);
    emit_ldc(w, generator_class(g, g->host));
    emit_string(w, g->site_type.result->name->text);
    emit_string(w, g->site_name->text);
    emit_string(w, lambda->method_types.items[0].descriptor->text);
    emit_int(w, (int16_t)revealed_kind(lambda));
    emit_string(w, lambda->implementation->holder->name->text);
    emit_string(w, lambda->implementation->name->text);
    emit_string(w, lambda->implementation->descriptor->text);
    emit_string(w, lambda->dynamic_type.descriptor->text);
    push_captures_array(c);
    generator_invoke(g, OP_invokespecial, constructor->holder, constructor);
    end_with_return(w, TYPE_REFERENCE);
}

// For a lambda that inherits Serializable without having asked to be.
static void write_refuser(Generator *g, const char *name, const Symbol *descriptor) {
    Method *constructor = KNOWN_METHOD("java/io/NotSerializableException", "<init>", "(" STRING_TYPE ")V");
    writer_begin_method(&g->writer, ACC_PRIVATE | ACC_FINAL, name, descriptor);
    begin_new(g, constructor->holder);
    emit_string(&g->writer, "Non-serializable lambda");
    generator_invoke(g, OP_invokespecial, constructor->holder, constructor);
    emit(&g->writer, OP_athrow);
    writer_end_method(&g->writer);
}

static void write_serialization(const LambdaClass *c) {
    Class *serializable = KNOWN_CLASS("java/io/Serializable");
    bool inherits = false;
    VECTOR_EACH (interface, &c->lambda->interfaces) inherits |= class_is_subtype(*interface, serializable);
    if (c->lambda->is_serializable) {
        if (!inherits) writer_add_interface(c->writer, generator_class(c->generator, serializable));
        write_replacer(c);
    } else if (inherits) {
        write_refuser(c->generator, "writeObject", SYMBOL("(Ljava/io/ObjectOutputStream;)V"));
        write_refuser(c->generator, "readObject", SYMBOL("(Ljava/io/ObjectInputStream;)V"));
    }
}

void lambda_write_class(Generator *g, const Lambda *lambda) {
    generator_start(g, arena_format(g->arena, "Lambda$%u", __atomic_add_fetch(&lambda_count, 1, __ATOMIC_RELAXED)));
    LambdaClass c = {.generator = g, .writer = &g->writer, .lambda = lambda};
    VECTOR_EACH (interface, &lambda->interfaces) writer_add_interface(c.writer, generator_class(g, *interface));
    add_captures(&c);
    write_constructor(&c);
    VECTOR_EACH (type, &lambda->method_types) write_forwarder(&c, type);
    write_serialization(&c);
    (c.captures.count ? write_capturing_target : write_constant_target)(&c);
}
