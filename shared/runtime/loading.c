// Finding the class that a name means to a loader (JVMS 5.3).
#include "runtime/loading.h"

#include "base/activity.h"
#include "base/lock.h"
#include "base/options.h"
#include "runtime/boot_path.h"
#include "runtime/call.h"
#include "runtime/class_mirror.h"
#include "runtime/class_table.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/monitor.h"
#include "runtime/upcalls.h"
#include <string.h>

enum { MAX_DIMENSIONS = 255 };

// The built-in loader that `object` is the first instance for, or NULL.
static Loader *unbound_builtin_loader(Ref object) {
    const Class *klass = object_class(object);
    if (klass->loader->kind != LOADER_BOOT) return NULL;
    Loader *loader = NULL;
    if (klass->name == SYMBOL("jdk/internal/loader/ClassLoaders$AppClassLoader")) loader = loader_builtin(LOADER_APP);
    if (klass->name == SYMBOL("jdk/internal/loader/ClassLoaders$PlatformClassLoader"))
        loader = loader_builtin(LOADER_PLATFORM);
    return loader && !*loader->object ? loader : NULL;
}

Loader *loader_of(Ref object) {
    static Lock lock = LOCK_INITIALIZER;
    if (!object) return loader_builtin(LOADER_BOOT);
    Narrow *place = &FIELD(Narrow, object, KNOWN_OFFSET("java/lang/ClassLoader", "vmloader"));
    if (LIKELY(LOAD_ACQUIRE(place))) return widen(*place);
    LOCK_SCOPE(&lock);
    if (*place) return widen(*place);
    Loader *loader = unbound_builtin_loader(object);
    if (!loader) loader = loader_new(object);
    *loader->object = object;
    STORE_RELEASE(place, narrow(loader));
    return loader;
}

const Symbol *string_to_internal_name(Ref string) {
    AUTO_FREE char *text = string_to_utf8(string);
    for (char *dot = text; (dot = strchr(dot, '.'));) *dot = '/';
    return strlen(text) <= SYMBOL_MAX_LENGTH ? symbol_of(text) : NULL;
}

// An array descriptor, taken apart.
typedef struct ArrayName {
    size_t dimensions;
    Class *primitive;       // The element type, if it is one.
    const Symbol *element;  // Else its name. Both are NULL if the descriptor is malformed.
} ArrayName;

static ArrayName parse_array_name(const Symbol *name) {
    ArrayName array = {.dimensions = strspn(name->text, "[")};
    const char *type = name->text + array.dimensions;
    size_t length = name->length - array.dimensions;
    if (array.dimensions > MAX_DIMENSIONS) return array;
    if (length == 1 && strchr("ZBCSIJFD", *type)) array.primitive = primitive_class((BasicType)*type);
    if (length > 2 && *type == 'L' && type[1] != '[' && type[length - 1] == ';')
        array.element = symbol_intern(type + 1, length - 2);
    return array;
}

static Class *with_dimensions(Class *klass, size_t dimensions) {
    while (klass && dimensions--) klass = class_array_of(klass);
    return klass;
}

Class *class_find_loaded(Loader *loader, const Symbol *name) {
    Class *klass = table_get(&loader_current(loader)->classes, name);
    if (klass) return class_state(klass) == CLASS_CACHED ? NULL : klass;
    if (name->text[0] != '[') return NULL;
    ArrayName array = parse_array_name(name);
    return with_dimensions(array.element ? class_find_loaded(loader, array.element) : array.primitive,
                           array.dimensions);
}

static Class *load_from_boot_path(Thread *t, Loader *boot, const Symbol *name) {
    ACTIVITY_SCOPE(ACTIVITY_LOADING);
    SCRATCH_ARENA(scratch);
    BootClassFile found = boot_path_find(&scratch, name);
    if (!found.bytes.data) return NULL;
    ClassDefinition definition = {.loader = boot, .bytes = found.bytes, .name = name, .source = found.source};
    definition.from_boot_path = true;
    definition.in_image = found.in_image;
    return class_define(t, &definition);
}

static Class *call_load_class(Thread *t, Loader *loader, const Symbol *name) {
    SCRATCH_ARENA(scratch);
    Method *load_class = KNOWN_METHOD("java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;");
    Ref text = string_new(t, name_with_dots(&scratch, name->text));
    if (!text) return NULL;
    Ref mirror = call_virtual(t, load_class, *loader->object, text).ref;
    if (t->exception || !mirror) return NULL;
    Class *klass = mirror_class(mirror);
    if (klass->name != name || !klass->file || klass->hidden) return NULL;
    return class_table_add_initiated(t, loader, klass) ? klass : NULL;
}

// A loader that is not parallel capable counts on the VM to hold its monitor.
static Class *ask_loader(Thread *t, Loader *loader, const Symbol *name) {
    ACTIVITY_SCOPE(ACTIVITY_LOADING);
    uint32_t lock_map = KNOWN_OFFSET("java/lang/ClassLoader", "parallelLockMap");
    CHECK(t);  // Only the boot loader works without one.
    if (!*loader->object) return NULL;
    if (FIELD(Ref, *loader->object, lock_map)) return call_load_class(t, loader, name);
    monitor_enter(t, *loader->object);
    Class *klass = class_find_loaded(loader, name);
    if (!klass) klass = call_load_class(t, loader, name);
    return monitor_exit(t, *loader->object) ? klass : NULL;
}

Class *class_try_load(Thread *t, Loader *loader, const Symbol *name) {
    if (name->text[0] == '[') {
        ArrayName array = parse_array_name(name);
        Class *element = array.element ? class_try_load(t, loader, array.element) : array.primitive;
        return with_dimensions(element, array.dimensions);
    }
    Class *klass = class_find_loaded(loader, name);
    if (klass) return klass;
    // known_class may be called with an exception pending, which is no failure of this load.
    Ref pending = t ? t->exception : 0;
    klass = layer_load_class(t, loader, name);
    if (klass || (t && t->exception != pending)) return klass;
    if (loader->kind == LOADER_BOOT) return load_from_boot_path(t, loader, name);
    // The builder serves the other loaders itself, through the layer's hook.
    return options.building_layer ? NULL : ask_loader(t, loader, name);
}

Class *class_load(Thread *t, Loader *loader, const Symbol *name) {
    Class *klass = class_try_load(t, loader, name);
    if (klass) return klass;
    if (!t) fatal("the JDK lacks the class %s", name->text);
    if (!t->exception) {
        exception_throw(t, "java/lang/NoClassDefFoundError", "%s", name->text);
    } else if (object_is_instance(t->exception, KNOWN_CLASS("java/lang/ClassNotFoundException"))) {
        exception_wrap(t, "java/lang/NoClassDefFoundError", "%s", name->text);
    }
    return NULL;
}

Class *class_load_descriptor(Thread *t, Loader *loader, const char *type) {
    BasicType basic = type_of_descriptor(type);
    return basic == TYPE_REFERENCE ? class_load(t, loader, descriptor_class_name(type)) : primitive_class(basic);
}

bool class_demand(Thread *t, Class *klass) {
    klass = class_element(klass);
    if (class_state(klass) != CLASS_CACHED) return true;
    if (klass->hidden || klass->generated_for) return layer_claim_generated(t, klass);
    return class_load(t, klass->loader, klass->name) != NULL;
}
