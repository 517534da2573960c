// The classes of java.base that the VM itself knows, and their members, found by name on first use.
// These load (but do not link or initialize), never collect, and stop the process if the JDK lacks the thing.
#pragma once

#include "method_area/class.h"

Class *known_class(const char *name);  // "java/lang/String" or "[B".
Field *known_field(const char *class_name, const char *name);
Method *known_method(const char *class_name, const char *name, const char *descriptor);

// Whether this thread is inside one of those, and so must run no agent.
bool known_class_is_loading(void);

// The same, looked up once for each place of use.
#define KNOWN_CLASS(name) ONCE(known_class(name))
#define KNOWN_FIELD(class_name, name) ONCE(known_field(class_name, name))
#define KNOWN_OFFSET(class_name, name) ONCE(known_field(class_name, name)->offset)
#define KNOWN_METHOD(class_name, name, descriptor) ONCE(known_method(class_name, name, descriptor))

// int.class and its kin, void included; and int[] and its kin.
Class *primitive_class(BasicType type);
Class *primitive_array_class(BasicType type);
