// The display and the perfect hash table with which a class answers subtype checks in constant time.
#pragma once

#include "method_area/class.h"

// Sets the display, depth and all_interfaces of a new class from its direct supertypes.
void supertypes_list(Class *klass);

// Sets `supers` to a table of the `count` distinct `entries`, or to the superclass's if that holds just the same.
void supertypes_hash(Class *klass, const SuperEntry *entries, uint32_t count);
