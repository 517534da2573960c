// The VM's own signature-polymorphic methods: invokeBasic, and the linkTo family that lambda forms end in.
#include "base/lock.h"
#include "method_area/loader.h"
#include "runtime/dynamic.h"
#include "runtime/exception.h"
#include "runtime/known.h"
#include "runtime/member_name.h"
#include <stdlib.h>
#include <string.h>

// For each linker, its Methods by erased descriptor.
static Table linker_methods[LINKER_TO_INTERFACE + 1] LAYERED;
static Lock linker_lock = LOCK_INITIALIZER;

static BasicType erased_type(const char *type) { return strchr("ZBCS", *type) ? TYPE_INT : type_of_descriptor(type); }

static char *append_erased(char *end, const char *type) {
    if (erased_type(type) == TYPE_REFERENCE) return stpcpy(end, "Ljava/lang/Object;");
    *end = (char)erased_type(type);
    return end + 1;
}

static const Symbol *erased_descriptor(const Symbol *descriptor) {
    AUTO_FREE char *text = checked_allocation(malloc(descriptor->length * sizeof "Ljava/lang/Object;"));
    char *end = stpcpy(text, "(");
    for (const char *type = descriptor->text + 1; *type != ')'; type = descriptor_skip(type))
        end = append_erased(end, type);
    end = append_erased(stpcpy(end, ")"), descriptor_return_type(descriptor));
    return symbol_intern(text, (size_t)(end - text));
}

static Method *linker_new(const Method *declared, const Symbol *erased) {
    Method *method = arena_copy(&declared->holder->loader->state, declared, sizeof *declared);
    method->access = ACC_NATIVE | ACC_SYNTHETIC | ACC_FINAL | (declared->access & ACC_STATIC);
    method_set_descriptor(method, erased);
    return method;
}

Method *linker_method(Method *declared, const Symbol *descriptor) {
    Linker linker = declared->linker;
    if (linker == LINKER_NONE) return declared;
    const Symbol *erased = erased_descriptor(descriptor);
    LOCK_SCOPE(&linker_lock);
    Method *method = table_get(&linker_methods[linker], erased);
    if (!method) {
        method = linker_new(declared, erased);
        table_put(&linker_methods[linker], &declared->holder->loader->state, erased, method);
    }
    return method;
}

static Method *handle_entry(Ref handle) {
    Ref form = FIELD(Ref, handle, KNOWN_OFFSET("java/lang/invoke/MethodHandle", "form"));
    return member_name_method(FIELD(Ref, form, KNOWN_OFFSET("java/lang/invoke/LambdaForm", "vmentry")));
}

Method *linker_target(Thread *t, const Method *linker, const Slot *arguments) {
    Ref receiver = slot_ref(arguments);
    if (linker->linker != LINKER_TO_STATIC && !receiver) {
        throw_null_pointer(t);
        return NULL;
    }
    if (linker->linker == LINKER_INVOKE_BASIC) return handle_entry(receiver);
    Method *named = member_name_method(slot_ref(&arguments[linker->argument_slots - 1]));
    if (linker->linker == LINKER_TO_STATIC || linker->linker == LINKER_TO_SPECIAL) return named;
    Method *selected = class_select_method(object_class(receiver), named);
    if (selected) return selected;
    SCRATCH_ARENA(arena);
    exception_throw(t, "java/lang/IncompatibleClassChangeError",
                    "Class %s does not implement the requested interface %s",
                    class_external_name(&arena, object_class(receiver)), class_external_name(&arena, named->holder));
    return NULL;
}
