// Recognizes the bootstrap methods that the VM stands in for, and defines the class that a generator writes.
#include "runtime/direct/generator.h"

#include "base/options.h"
#include "runtime/class_mirror.h"
#include "runtime/dynamic.h"
#include "runtime/exception.h"
#include "runtime/loading.h"
#include "runtime/package_access.h"
#include "runtime/prediction.h"
#include "runtime/resolve.h"
#include <string.h>

#define INVOKE_TYPE(name) "Ljava/lang/invoke/" name ";"
#define METHOD_TYPE INVOKE_TYPE("MethodType")
#define LOOKUP_AND_NAME "(" INVOKE_TYPE("MethodHandles$Lookup") STRING_TYPE
#define SITE_BOOTSTRAP(arguments) LOOKUP_AND_NAME METHOD_TYPE arguments ")" INVOKE_TYPE("CallSite")

typedef struct KnownBootstrap {
    const char *class_name, *name, *descriptor;
    bool (*generate)(Generator *g);
} KnownBootstrap;

static const KnownBootstrap known_bootstraps[] = {
    {"java/lang/invoke/LambdaMetafactory", "metafactory",
     SITE_BOOTSTRAP(METHOD_TYPE INVOKE_TYPE("MethodHandle") METHOD_TYPE), generate_lambda},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory", SITE_BOOTSTRAP("[" OBJECT_TYPE),
     generate_alternate_lambda},
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", SITE_BOOTSTRAP(STRING_TYPE "[" OBJECT_TYPE),
     generate_concat},
    {"java/lang/invoke/StringConcatFactory", "makeConcat", SITE_BOOTSTRAP(""), generate_plain_concat},
    {"java/lang/runtime/ObjectMethods", "bootstrap",
     LOOKUP_AND_NAME INVOKE_TYPE("TypeDescriptor") CLASS_TYPE STRING_TYPE
     "[" INVOKE_TYPE("MethodHandle") ")" OBJECT_TYPE,
     generate_record_method},
};

// Only the JDK can define a class whose name starts with java/, so the name tells enough.
static const KnownBootstrap *recognize(const ClassFile *file, const BootstrapMethod *bootstrap) {
    const Constant *handle = &file->constants[bootstrap->handle];
    uint32_t member = handle->handle.member;
    if (handle->handle.kind != REF_INVOKE_STATIC || constant_tag(file, member) != CONSTANT_METHOD) return NULL;
    for (const KnownBootstrap *known = known_bootstraps; known < known_bootstraps + COUNT_OF(known_bootstraps);
         known++) {
        if (strcmp(constant_member_name(file, member)->text, known->name) == 0 &&
            strcmp(constant_symbol(file, file->constants[member].member.owner)->text, known->class_name) == 0 &&
            strcmp(constant_member_descriptor(file, member)->text, known->descriptor) == 0)
            return known;
    }
    return NULL;
}

static void keep_prerequisites(Generator *g, Class *generated) {
    generator_note_loaded(g, generated->nest_host);
    for (uint32_t i = 0; i < generated->interface_count; i++) generator_note_loaded(g, generated->interfaces[i]);
    generator_note_loaded(g, generated->super);
    prediction_set_prerequisites(generated, g->loaded.items, g->loaded.count);
}

static bool names_restricted_class(const Generator *g) {
    VECTOR_EACH (klass, &g->loaded) {
        if (class_is_restricted(g->host, *klass)) return true;
    }
    return false;
}

static Class *define_generated(Generator *g) {
    if (options.building_layer && names_restricted_class(g)) return NULL;
    Thread *t = g->thread;
    Bytes bytes = writer_finish(&g->writer);
    if (!bytes.data) return NULL;
    Class *nest_host = class_nest_host(t, g->host);
    if (t->exception) return NULL;
    HANDLE_SCOPE(t);
    ClassDefinition definition = {
        .loader = g->host->loader,
        .bytes = bytes,
        .protection_domain = handle_new(t, mirror_protection_domain(g->host)),
        .hidden = true,
        .trusted = true,
        .nest_host = nest_host,
        .generated_for = g->host,
    };
    Class *generated = class_define(t, &definition);
    if (!generated) return NULL;
    if (options.building_layer && generated->loader->slot) keep_prerequisites(g, generated);
    VECTOR_EACH (constant, &g->resolved) resolve_preset(generated, constant->index, constant->target);
    return class_link(t, generated) ? generated : NULL;
}

bool call_site_link_directly(Thread *t, Method *caller, CallSite *site) {
    const ClassFile *file = caller->holder->file;
    const uint8_t *instruction = caller->info->code + site->bci;
    if (*instruction != OP_invokedynamic) return false;
    uint32_t index = read_u16(instruction + 1);
    SCRATCH_ARENA(arena);
    Generator g = {
        .thread = t,
        .arena = &arena,
        .host = caller->holder,
        .site_name = constant_member_name(file, index),
        .bootstrap = &file->bootstraps[file->constants[index].member.owner],
    };
    const KnownBootstrap *known = recognize(file, g.bootstrap);
    bool written =
        known && generator_load_type(&g, constant_member_descriptor(file, index), &g.site_type) && known->generate(&g);
    Class *generated = written ? define_generated(&g) : NULL;
    if (!generated) {
        if (!g.load_failed || options.building_layer) exception_take(t);
        return false;
    }
    return call_site_publish(site, generator_target(&g, generated));
}
