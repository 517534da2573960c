#include "runtime/direct/generator.h"

#include "runtime/access.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "runtime/package_access.h"

// No Java method has this name, so it cannot clash with a lambda's.
#define TARGET_NAME "call-site"

uint16_t generator_take(Generator *g, ConstantTag tag) {
    if (generator_took_all(g)) return 0;
    uint16_t index = g->bootstrap->arguments[g->next_argument++];
    return constant_tag(g->host->file, index) == tag ? index : 0;
}

bool generator_took_all(const Generator *g) { return g->next_argument == g->bootstrap->argument_count; }

Class *generator_note_loaded(Generator *g, Class *klass) {
    if (klass) VECTOR_PUSH(g->arena, &g->loaded, klass);
    g->load_failed |= !klass;
    return klass;
}

Class *generator_load_accessible(Generator *g, const char *type) {
    Class *klass = generator_note_loaded(g, class_load_descriptor(g->thread, g->host->loader, type));
    if (!klass || !class_check_package_access(g->thread, g->host, g->host->loader, klass)) return NULL;
    return access_allows_class(g->host, klass) ? klass : NULL;
}

bool generator_load_type(Generator *g, const Symbol *descriptor, LoadedType *type) {
    enum { MAX_HANDLE_SLOTS = 253 };
    if (descriptor_parameter_slots(descriptor) > MAX_HANDLE_SLOTS) return false;
    *type = (LoadedType){.descriptor = descriptor};
    const char *at = descriptor->text + 1;
    for (; *at != ')'; at = descriptor_skip(at)) {
        Class *parameter = generator_load_accessible(g, at);
        if (!parameter) return false;
        VECTOR_PUSH(g->arena, &type->parameters, parameter);
    }
    type->result = generator_load_accessible(g, at + 1);
    return type->result != NULL;
}

void generator_start(Generator *g, const char *suffix) {
    const char *name = arena_format(g->arena, "%s$$%s", g->host->file->name->text, suffix);
    writer_start(&g->writer, g->arena, ACC_SUPER | ACC_FINAL | ACC_SYNTHETIC, name);
}

void generator_begin_target(Generator *g) {
    writer_begin_method(&g->writer, ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, TARGET_NAME, g->site_type.descriptor);
}

Method *generator_target(const Generator *g, const Class *generated) {
    return class_declared_method(generated, SYMBOL(TARGET_NAME), g->site_type.descriptor);
}

static uint16_t note_resolved(Generator *g, uint16_t index, void *target) {
    VECTOR_PUSH(g->arena, &g->resolved, (ResolvedConstant){index, target});
    return index;
}

uint16_t generator_class(Generator *g, Class *klass) {
    return note_resolved(g, writer_class(&g->writer, klass->name->text), klass);
}

void generator_get_field(Generator *g, Field *field) {
    uint16_t owner = generator_class(g, field->holder);
    uint16_t index = writer_member(&g->writer, CONSTANT_FIELD, owner, field->name->text, field->descriptor->text);
    emit_field(&g->writer, OP_getfield, note_resolved(g, index, field), field->type);
}

void generator_invoke(Generator *g, Opcode opcode, Class *owner, Method *method) {
    if (!method) {
        g->writer.failed = true;
        return;
    }
    ConstantTag tag = class_is_interface(owner) ? CONSTANT_INTERFACE_METHOD : CONSTANT_METHOD;
    uint16_t index =
        writer_member(&g->writer, tag, generator_class(g, owner), method->name->text, method->descriptor->text);
    emit_invoke(&g->writer, opcode, note_resolved(g, index, method), method->descriptor);
}

void generator_call(Generator *g, const char *class_name, const char *name, const char *descriptor) {
    Method *method = known_method(class_name, name, descriptor);
    generator_invoke(g, OP_invokestatic, method->holder, method);
}
