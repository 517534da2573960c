// The classes that the VM finds by itself, and those that it makes without a class file: primitives and arrays.
#include "runtime/known.h"

#include "method_area/class_build.h"
#include "runtime/class_mirror.h"
#include "runtime/loading.h"
#include <string.h>

static const char primitive_letters[] = "ZBCSIJFDV";
static LAYERED Class *primitives[sizeof primitive_letters - 1];

static _Thread_local uint32_t loads_under_way;

bool known_class_is_loading(void) { return loads_under_way; }

Class *known_class(const char *name) {
    loads_under_way++;
    Class *klass = class_try_load(current_thread, loader_builtin(LOADER_BOOT), symbol_of(name));
    loads_under_way--;
    if (!klass) fatal("the JDK lacks the class %s", name);
    return klass;
}

Field *known_field(const char *class_name, const char *name) {
    Field *field = class_find_field(known_class(class_name), symbol_of(name), NULL);
    if (!field) fatal("the JDK lacks the field %s.%s", class_name, name);
    return field;
}

Method *known_method(const char *class_name, const char *name, const char *descriptor) {
    Method *method = class_find_method(known_class(class_name), symbol_of(name), symbol_of(descriptor));
    if (!method) fatal("the JDK lacks the method %s.%s%s", class_name, name, descriptor);
    return method;
}

Class *primitive_class(BasicType type) { return primitives[strchr(primitive_letters, type) - primitive_letters]; }

Class *primitive_array_class(BasicType type) { return class_array_of(primitive_class(type)); }

static Class *with_mirror(Class *klass) {
    if (!mirror_create(klass, 0, 0)) fatal("no room in the heap for the class %s", klass->name->text);
    return klass;
}

static COLD Class *make_array_class(Class *component) {
    Class *const interfaces[] = {KNOWN_CLASS("java/lang/Cloneable"), KNOWN_CLASS("java/io/Serializable")};
    Class *fresh = with_mirror(class_build_array(component, KNOWN_CLASS("java/lang/Object"), interfaces));
    Class *array = PUBLISH_ONCE(&component->array, fresh);
    if (array == fresh) loader_add_defined(array);
    return array;
}

Class *class_array_of(Class *component) {
    Class *array = LOAD_ACQUIRE(&component->array);
    return array ? array : make_array_class(component);
}

void loading_start(void) {
    if (primitives[0]) return;
    loaders_start();
    mirrors_start(known_class("java/lang/Class"));
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        primitives[i] = with_mirror(class_build_primitive((BasicType)primitive_letters[i]));
        loader_add_defined(primitives[i]);
    }
}
