#include "runtime/class_mirror.h"

#include "method_area/field_layout.h"
#include "runtime/modules.h"

// Offsets in a mirror. They are not KNOWN_OFFSETs, because finding those may itself make mirrors.
static LAYERED struct {
    Class *klass;
    uint32_t loader, module, protection_domain, component, class_data;
} layout;

static void update(Ref mirror, uint32_t offset, Ref value) {
    if (FIELD(Ref, mirror, offset) != value) object_store_ref(mirror, offset, value);
}

void mirror_bind(const Class *klass, Ref protection_domain) {
    // Until java.base is defined, the class library expects no class to have a module.
    Ref loader = *klass->loader->object, module = module_java_base() ? module_object(class_module(klass)) : 0;
    for (; klass; klass = LOAD_ACQUIRE(&klass->array)) {
        Ref mirror = class_mirror(klass);
        update(mirror, layout.loader, loader);
        update(mirror, layout.module, module);
        if (!class_is_array(klass)) update(mirror, layout.protection_domain, protection_domain);
    }
}

Ref mirror_protection_domain(const Class *klass) { return FIELD(Ref, class_mirror(klass), layout.protection_domain); }

// 0 if the heap is full.
static Ref mirror_new(const Class *klass) {
    Object *object = heap_allocate_tenured(klass->mirror_size);
    if (!object) return 0;
    object->klass = narrow(layout.klass);
    Ref mirror = object_ref(object);
    FIELD(Narrow, mirror, MIRROR_CLASS_OFFSET) = narrow(klass);
    if (klass->component) update(mirror, layout.component, class_mirror(klass->component));
    return mirror;
}

bool mirror_create(Class *klass, Ref protection_domain, Ref class_data) {
    if (!layout.klass) return true;
    fields_move_statics(klass, layout.klass->instance_size);
    Ref mirror = mirror_new(klass);
    if (!mirror) return false;
    klass->mirror = loader_root_new(klass->loader, mirror);
    update(mirror, layout.class_data, class_data);
    mirror_bind(klass, protection_domain);
    return true;
}

bool mirror_recreate(const Class *klass, Ref protection_domain) {
    for (const Class *next = klass; next; next = next->array) {
        *next->mirror = mirror_new(next);
        if (!*next->mirror) return false;
    }
    mirror_bind(klass, protection_domain);
    return true;
}

static uint32_t offset_of(const char *name) {
    const Field *field = class_declared_field(layout.klass, symbol_of(name), NULL);
    if (!field) fatal("the JDK lacks the field java/lang/Class.%s", name);
    return field->offset;
}

void mirrors_start(Class *class_class) {
    layout.klass = class_class;
    CHECK(offset_of("vmclass") == MIRROR_CLASS_OFFSET);
    layout.loader = offset_of("classLoader");
    layout.module = offset_of("module");
    layout.protection_domain = offset_of("protectionDomain");
    layout.component = offset_of("componentType");
    layout.class_data = offset_of("classData");
    for (Class *klass = class_class->loader->defined; klass; klass = klass->next_in_loader)
        CHECK(mirror_create(klass, 0, 0));
}
