// Reads the arguments of LambdaMetafactory's bootstrap methods, and checks what their specification requires.
#include "runtime/direct/lambda.h"

#include "method_area/call_site.h"
#include "runtime/resolve.h"

enum { FLAG_SERIALIZABLE = 1 << 0, FLAG_MARKERS = 1 << 1, FLAG_BRIDGES = 1 << 2 };

static bool take_type(Generator *g, LoadedType *type) {
    uint16_t index = generator_take(g, CONSTANT_METHOD_TYPE);
    return index && generator_load_type(g, constant_symbol(g->host->file, index), type);
}

static bool take_method_type(Generator *g, Lambda *lambda) {
    LoadedType type;
    if (!take_type(g, &type)) return false;
    VECTOR_PUSH(g->arena, &lambda->method_types, type);
    return true;
}

static bool take_marker(Generator *g, Lambda *lambda) {
    uint16_t index = generator_take(g, CONSTANT_CLASS);
    Class *marker = index ? generator_note_loaded(g, resolve_class(g->thread, g->host, index)) : NULL;
    if (marker) VECTOR_PUSH(g->arena, &lambda->interfaces, marker);
    return marker != NULL;
}

static bool take_int(Generator *g, uint32_t *value) {
    uint16_t index = generator_take(g, CONSTANT_INTEGER);
    *value = g->host->file->constants[index].bits32;
    return index != 0;
}

static bool take_list(Generator *g, Lambda *lambda, bool (*take_item)(Generator *, Lambda *)) {
    uint32_t count;
    if (!take_int(g, &count)) return false;
    for (; count; count--) {
        if (!take_item(g, lambda)) return false;
    }
    return true;
}

static bool is_inherited_protected(const Generator *g, const Method *method) {
    return (method->access & ACC_PROTECTED) && method->holder->package != g->host->package;
}

// No compiler names a superclass's method with invokespecial here, and the lambda's class could not make that call.
static bool kind_fits(const Generator *g, const Lambda *lambda) {
    const Method *method = lambda->implementation;
    if (method_needs_call_site(method) || method->linker != LINKER_NONE) return false;
    if ((lambda->kind == REF_INVOKE_STATIC) != !!(method->access & ACC_STATIC)) return false;
    if (lambda->kind == REF_NEW_INVOKE_SPECIAL)
        return method->holder == lambda->owner && !is_inherited_protected(g, method);
    if (lambda->kind == REF_INVOKE_SPECIAL) return method->holder == g->host && (method->access & ACC_PRIVATE);
    return method->name->text[0] != '<' && !class_is_array(lambda->owner);
}

static bool has_receiver(const Lambda *lambda) {
    return lambda->kind != REF_INVOKE_STATIC && lambda->kind != REF_NEW_INVOKE_SPECIAL;
}

static void add_receiver(Generator *g, Lambda *lambda) {
    LoadedType declared = lambda->implementation_type, *type = &lambda->implementation_type;
    bool only_on_host = lambda->kind == REF_INVOKE_SPECIAL || (is_inherited_protected(g, lambda->implementation) &&
                                                               !class_is_subtype(lambda->owner, g->host));
    *type = (LoadedType){.descriptor = declared.descriptor, .result = declared.result};
    VECTOR_PUSH(g->arena, &type->parameters, only_on_host ? g->host : lambda->owner);
    VECTOR_EACH (parameter, &declared.parameters) VECTOR_PUSH(g->arena, &type->parameters, *parameter);
}

static bool take_implementation(Generator *g, Lambda *lambda) {
    const ClassFile *file = g->host->file;
    uint16_t index = generator_take(g, CONSTANT_METHOD_HANDLE);
    if (!index || file->constants[index].handle.kind < REF_INVOKE_VIRTUAL) return false;
    uint16_t member = file->constants[index].handle.member;
    lambda->kind = (ReferenceKind)file->constants[index].handle.kind;
    lambda->owner = generator_note_loaded(g, resolve_class(g->thread, g->host, file->constants[member].member.owner));
    lambda->implementation = lambda->owner ? resolve_method(g->thread, g->host, member) : NULL;
    if (!lambda->implementation || !kind_fits(g, lambda)) return false;
    if ((lambda->implementation->access & ACC_PRIVATE) && lambda->implementation->holder != g->host)
        generator_note_loaded(g, g->host->nest_host);
    if (!generator_load_type(g, lambda->implementation->descriptor, &lambda->implementation_type)) return false;
    if (lambda->kind == REF_NEW_INVOKE_SPECIAL) lambda->implementation_type.result = lambda->owner;
    if (has_receiver(lambda)) add_receiver(g, lambda);
    return true;
}

static bool take_common_arguments(Generator *g, Lambda *lambda) {
    VECTOR_PUSH(g->arena, &lambda->interfaces, g->site_type.result);
    return take_method_type(g, lambda) && take_implementation(g, lambda) && take_type(g, &lambda->dynamic_type);
}

static bool implementation_fits(const Generator *g, const Lambda *lambda) {
    const LoadedType *wanted = &lambda->implementation_type, *dynamic = &lambda->dynamic_type;
    uint32_t captured = g->site_type.parameters.count;
    if (wanted->parameters.count != captured + dynamic->parameters.count) return false;
    for (uint32_t i = 0; i < wanted->parameters.count; i++) {
        const Class *from = i < captured ? g->site_type.parameters.items[i] : dynamic->parameters.items[i - captured];
        const Class *to = wanted->parameters.items[i];
        bool is_receiver = i == 0 && has_receiver(lambda);
        if (!(is_receiver ? class_is_subtype(from, to) : i < captured ? from == to : is_adaptable(from, to, true)))
            return false;
    }
    return dynamic->result->type == TYPE_VOID || is_adaptable(wanted->result, dynamic->result, false);
}

static bool method_type_fits(const LoadedType *type, const LoadedType *dynamic) {
    if (type->parameters.count != dynamic->parameters.count) return false;
    for (uint32_t i = 0; i < type->parameters.count; i++) {
        if (!class_is_subtype(dynamic->parameters.items[i], type->parameters.items[i])) return false;
    }
    return is_adaptable(dynamic->result, type->result, true);
}

static bool check_and_write(Generator *g, Lambda *lambda) {
    if (!generator_took_all(g) || !implementation_fits(g, lambda)) return false;
    VECTOR_EACH (interface, &lambda->interfaces) {
        if (!class_is_interface(*interface) || class_is_array(*interface)) return false;
    }
    VECTOR_EACH (type, &lambda->method_types) {
        if (!method_type_fits(type, &lambda->dynamic_type)) return false;
    }
    lambda_write_class(g, lambda);
    return true;
}

bool generate_lambda(Generator *g) {
    Lambda lambda = {0};
    return take_common_arguments(g, &lambda) && check_and_write(g, &lambda);
}

bool generate_alternate_lambda(Generator *g) {
    Lambda lambda = {0};
    uint32_t flags;
    if (!take_common_arguments(g, &lambda) || !take_int(g, &flags)) return false;
    if ((flags & FLAG_MARKERS) && !take_list(g, &lambda, take_marker)) return false;
    if ((flags & FLAG_BRIDGES) && !take_list(g, &lambda, take_method_type)) return false;
    lambda.is_serializable = flags & FLAG_SERIALIZABLE;
    return check_and_write(g, &lambda);
}
