// Resolves ahead of time what the compiler would otherwise have to leave to the interpreter.
#include "compiler/compiler.h"

#include "base/options.h"
#include "compiler/translate/flow.h"
#include "method_area/call_site.h"
#include "method_area/loader.h"
#include "runtime/dynamic.h"
#include "runtime/loading.h"
#include "runtime/resolve.h"

enum { MAX_ARRAY_DIMENSIONS = 255 };

// Whether the class was linked or not, the method can be compiled; linking only lets it inline more.
static void link_if_possible(Thread *t, Class *klass) {
    if (!class_link(t, klass)) t->exception = 0;
}

static void prepare_constant(Thread *t, Class *from, uint32_t index) {
    if (from->file->tags[index] == CONSTANT_CLASS) resolve_class(t, from, index);
    if (from->file->tags[index] == CONSTANT_STRING) resolve_object(t, from, index);
}

static void prepare_call(Thread *t, Method *caller, uint32_t bci, uint32_t index) {
    Method *callee = resolve_method(t, caller->holder, index);
    if (!callee) return;
    if (method_needs_call_site(callee)) method_call_site(caller, bci);
    if (options.building_layer) link_if_possible(t, callee->holder);
}

static void prepare_call_site(Thread *t, Method *caller, uint32_t bci) {
    CallSite *site = method_call_site(caller, bci);
    if (!site->target && call_site_link_directly(t, caller, site)) link_if_possible(t, site->target->holder);
}

static void prepare_array(Thread *t, Class *from, uint32_t index) {
    Class *component = resolve_class(t, from, index);
    uint32_t dimensions = 0;
    while (component && component->name->text[dimensions] == '[') dimensions++;
    if (component && dimensions < MAX_ARRAY_DIMENSIONS) class_array_of(component);
}

static void prepare_instruction(Thread *t, Method *method, uint32_t bci) {
    const uint8_t *at = method->info->code + bci;
    Class *from = method->holder;
    switch (*at) {
    case OP_ldc: prepare_constant(t, from, at[1]); break;
    case OP_ldc_w: prepare_constant(t, from, read_u16(at + 1)); break;
    case OP_getstatic ... OP_putfield: resolve_field(t, from, read_u16(at + 1)); break;
    case OP_invokevirtual ... OP_invokeinterface: prepare_call(t, method, bci, read_u16(at + 1)); break;
    case OP_invokedynamic: prepare_call_site(t, method, bci); break;
    case OP_anewarray: prepare_array(t, from, read_u16(at + 1)); break;
    case OP_new:
    case OP_checkcast:
    case OP_instanceof:
    case OP_multianewarray: resolve_class(t, from, read_u16(at + 1)); break;
    default: break;
    }
}

void compiler_prepare(Thread *t, Method *method) {
    const MethodInfo *info = method->info;
    // What a program's own loader is asked for, and when, is the program's business.
    if (!info->code || (method->holder->loader->kind == LOADER_CUSTOM && !options.building_layer)) return;
    BYTECODE_EACH (bci, info->code, 0, info->code_length) {
        prepare_instruction(t, method, bci);
        t->exception = 0;
    }
    for (uint32_t i = 0; i < info->handler_count; i++) {
        if (info->handlers[i].catch_type) resolve_class(t, method->holder, info->handlers[i].catch_type);
        t->exception = 0;
    }
}
