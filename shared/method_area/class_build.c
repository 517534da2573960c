#include "method_area/class_build.h"

#include "classfile/opcodes.h"
#include "method_area/dispatch.h"
#include "method_area/elementary.h"
#include "method_area/field_layout.h"
#include "method_area/lookup.h"
#include "method_area/stubs.h"
#include "method_area/supertypes.h"
#include <string.h>

// A receiver and 255 parameters: the descriptor of a call of a linker method is not held to 255 in all.
enum { MAX_ARGUMENTS = 256 };

void method_set_descriptor(Method *method, const Symbol *descriptor) {
    char shape[MAX_ARGUMENTS];
    uint32_t count = 0, slots = 0;
    if (!(method->access & ACC_STATIC)) {
        shape[count++] = TYPE_REFERENCE;
        slots++;
    }
    const char *type = descriptor->text + 1;
    for (; *type != ')'; type = descriptor_skip(type)) {
        CHECK(count < MAX_ARGUMENTS);
        shape[count++] = (char)type_of_descriptor(type);
        slots += type_slots(type_of_descriptor(type));
    }
    method->descriptor = descriptor;
    method->shape = symbol_intern(shape, count);
    method->argument_slots = (uint16_t)slots;
    method->return_type = type_of_descriptor(type + 1);
}

static Method *make_methods(Loader *loader, const ClassFile *file) {
    Method *methods = ARENA_ARRAY(&loader->state, Method, file->method_count);
    for (uint32_t i = 0; i < file->method_count; i++) {
        const MethodInfo *info = &file->methods[i];
        Method *method = &methods[i];
        method->entry = STUB_INTERPRET;
        method->name = info->name;
        method->info = info;
        method->dispatch_index = NO_DISPATCH_INDEX;
        method->access = info->access;
        if (info->access & ACC_NATIVE) method->native = guards_allocate(sizeof(NativeBinding));
        method_set_descriptor(method, info->descriptor);
    }
    return methods;
}

static Class *class_new(Loader *loader, ClassState state, const Narrow *vtable, uint32_t vtable_length) {
    Class *klass = arena_allocate(&loader->state, sizeof(Class) + vtable_length * sizeof(Narrow));
    klass->loader = loader;
    klass->state = ARENA_NEW(&loader->guards, ClassState);
    *klass->state = state;
    klass->type = TYPE_REFERENCE;
    klass->verified = state == CLASS_INITIALIZED;
    klass->vtable_length = vtable_length;
    if (vtable_length) memcpy(klass->vtable, vtable, vtable_length * sizeof(Narrow));
    return klass;
}

static void mark_linkers(Class *method_handle) {
    static const char *const names[] = {[LINKER_INVOKE_BASIC] = "invokeBasic",
                                        [LINKER_TO_STATIC] = "linkToStatic",
                                        [LINKER_TO_SPECIAL] = "linkToSpecial",
                                        [LINKER_TO_VIRTUAL] = "linkToVirtual",
                                        [LINKER_TO_INTERFACE] = "linkToInterface"};
    for (size_t linker = LINKER_INVOKE_BASIC; linker < COUNT_OF(names); linker++) {
        Method *method = class_declared_method(method_handle, symbol_of(names[linker]), NULL);
        if (method) method->linker = (Linker)linker;
    }
}

// Marks the classes of java.base whose instances or subclasses the VM treats specially.
static void mark_special_class(Class *klass) {
    const Symbol *name = klass->name;
    if (name == SYMBOL("java/lang/Class")) klass->kind = KIND_MIRROR;
    if (name == SYMBOL("java/lang/ClassLoader")) klass->kind = KIND_LOADER;
    if (name == SYMBOL("java/lang/ref/Reference")) klass->kind = KIND_REFERENCE;
    if (name == SYMBOL("java/lang/ref/SoftReference")) klass->strength = STRENGTH_SOFT;
    if (name == SYMBOL("java/lang/ref/WeakReference")) klass->strength = STRENGTH_WEAK;
    if (name == SYMBOL("java/lang/ref/FinalReference")) klass->strength = STRENGTH_FINAL;
    if (name == SYMBOL("java/lang/ref/PhantomReference")) klass->strength = STRENGTH_PHANTOM;
    if (name == SYMBOL("jdk/internal/reflect/MagicAccessorImpl")) klass->is_magic_accessor = true;
    if (name == SYMBOL("java/lang/invoke/MethodHandle")) mark_linkers(klass);
    if (name == SYMBOL("java/lang/Math")) elementary_mark_methods(klass);
}

static void inherit_traits(Class *klass, const Class *super) {
    klass->kind = super->kind;
    klass->strength = super->strength;
    klass->has_finalizer = super->has_finalizer;
    klass->is_magic_accessor = super->is_magic_accessor;
    for (uint32_t i = 0; i < klass->interface_count; i++) {
        const Class *interface = klass->interfaces[i];
        if (interface->initialized_by_implementers || interface->has_interfaces_to_initialize)
            klass->has_interfaces_to_initialize = true;
    }
}

static bool is_empty(const MethodInfo *info) { return info->code_length == 1 && info->code[0] == OP_return; }

static void adopt_methods(Class *klass, Method *methods) {
    klass->methods = methods;
    klass->method_count = klass->file->method_count;
    bool has_instance_code = false;
    for (uint32_t i = 0; i < klass->method_count; i++) {
        Method *method = &methods[i];
        method->holder = klass;
        if (class_is_interface(klass) && method->dispatch_index != NO_DISPATCH_INDEX) klass->dispatched_count++;
        if (!(method->access & (ACC_STATIC | ACC_ABSTRACT))) has_instance_code = true;
        if (method->descriptor != SYMBOL("()V")) continue;
        if (method->name == SYMBOL("<clinit>") && (method->access & ACC_STATIC)) klass->initializer = method;
        if (method->name == SYMBOL("finalize") && method_is_virtual(method))
            klass->has_finalizer = !is_empty(method->info);
    }
    klass->initialized_by_implementers = class_is_interface(klass) && has_instance_code && klass->initializer;
    class_index_methods(klass);
}

// Makes the name unique with the class's address, and cuts it short if need be.
static const Symbol *hidden_name(Arena *scratch, const Symbol *name, const Class *klass) {
    enum { SUFFIX_LENGTH = 19 };
    return symbol_of(
        arena_format(scratch, "%.*s+0x%016x", SYMBOL_MAX_LENGTH - SUFFIX_LENGTH, name->text, narrow(klass)));
}

Class *class_build(const ClassParts *parts, const Method **overridden_final) {
    SCRATCH_ARENA(scratch);
    const ClassFile *file = parts->file;
    Package *package = loader_package_of(parts->loader, parts->name);
    Method *methods = make_methods(parts->loader, file);
    VtablePlan vtable = dispatch_plan_vtable(&scratch, file, methods, parts->super, package);
    *overridden_final = vtable.overridden_final;

    Class *klass = class_new(parts->loader, CLASS_LOADED, vtable.slots, vtable.length);
    klass->name = parts->hidden ? hidden_name(&scratch, parts->name, klass) : parts->name;
    klass->hidden = parts->hidden;
    klass->file = file;
    klass->access = file->access;
    klass->package = package;
    klass->super = parts->super;
    klass->interfaces = parts->interfaces;
    klass->interface_count = file->interface_count;
    if (klass->super) inherit_traits(klass, klass->super);
    adopt_methods(klass, methods);
    if (klass->loader->kind == LOADER_BOOT) mark_special_class(klass);
    fields_lay_out(klass);
    supertypes_list(klass);
    dispatch_build_supers(klass);
    return klass;
}

static const Symbol *array_name(const Class *component) {
    SCRATCH_ARENA(scratch);
    // The name of a class may be as long as a symbol can be, and then that of its arrays loses its end.
    enum { LONGEST = SYMBOL_MAX_LENGTH - 3 };
    if (component->kind == KIND_PRIMITIVE) return symbol_of(arena_format(&scratch, "[%c", component->type));
    if (class_is_array(component)) return symbol_of(arena_format(&scratch, "[%.*s", LONGEST, component->name->text));
    return symbol_of(arena_format(&scratch, "[L%.*s;", LONGEST, component->name->text));
}

Class *class_build_array(Class *component, Class *object, Class *const interfaces[2]) {
    Class *klass = class_new(component->loader, CLASS_INITIALIZED, object->vtable, object->vtable_length);
    klass->kind = component->kind == KIND_PRIMITIVE ? KIND_PRIMITIVE_ARRAY : KIND_REFERENCE_ARRAY;
    klass->name = array_name(component);
    klass->access = (component->access & ACC_PUBLIC) | ACC_ABSTRACT | ACC_FINAL;
    klass->package = component->package;
    klass->component = component;
    klass->element_shift = (uint8_t)__builtin_ctz(type_size(component->type));
    klass->nest_host = klass;
    klass->super = object;
    klass->interface_count = 2;
    klass->interfaces = arena_copy(&klass->loader->constant, (const void *)interfaces, 2 * sizeof(Class *));
    supertypes_list(klass);
    dispatch_build_supers(klass);
    return klass;
}

Class *class_build_primitive(BasicType type) {
    Class *klass = class_new(loader_builtin(LOADER_BOOT), CLASS_INITIALIZED, NULL, 0);
    klass->kind = KIND_PRIMITIVE;
    klass->type = type;
    klass->name = symbol_of(type_name(type));
    klass->access = ACC_PUBLIC | ACC_ABSTRACT | ACC_FINAL;
    klass->package = loader_package(klass->loader, SYMBOL("java/lang"));
    klass->nest_host = klass;
    supertypes_list(klass);
    dispatch_build_supers(klass);
    return klass;
}
