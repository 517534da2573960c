// Making a Class, complete but for its mirror. Nothing here touches the heap or a loader's table. Any thread.
#pragma once

#include "method_area/loader.h"

typedef struct ClassParts {
    const ClassFile *file;
    const Symbol *name;  // The file's, except that a hidden class may be given another.
    Loader *loader;
    Class *super;
    Class **interfaces;  // In one of the loader's arenas.
    bool hidden;
} ClassParts;

// Makes a CLASS_LOADED class. Sets `*overridden_final` to a final method that it overrides, or to NULL.
Class *class_build(const ClassParts *parts, const Method **overridden_final);

// `interfaces` are Cloneable and Serializable.
Class *class_build_array(Class *component, Class *object, Class *const interfaces[2]);

Class *class_build_primitive(BasicType type);
