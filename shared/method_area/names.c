// The names of classes and methods as Java code and messages show them.
#include "method_area/class.h"

#include <string.h>

const char *class_external_name(Arena *arena, const Class *klass) {
    char *name = name_with_dots(arena, klass->name->text);
    if (class_element(klass)->hidden) *strrchr(name, '+') = '/';
    return name;
}

const char *class_external_kind(const Class *klass) {
    return class_is_interface(klass) ? "interface" : klass->access & ACC_ABSTRACT ? "abstract class" : "class";
}

const char *method_external_name(Arena *arena, const Method *method) {
    return descriptor_external_method(arena, class_external_name(arena, method->holder), method->name,
                                      method->descriptor);
}
