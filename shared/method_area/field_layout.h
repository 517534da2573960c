// Where fields lie: instance fields after those of the superclass, static ones at the end of the class's mirror.
#pragma once

#include "method_area/class.h"

// Makes the fields of a new class, with those that the VM injects, and sets all that describes its instances' layout.
// Static fields are placed as if the mirror had no others, until fields_move_statics.
void fields_lay_out(Class *klass);

// Moves the static fields to `start`, the instance size of java.lang.Class. Once for each class, arrays included:
// the first few exist before that size is known.
void fields_move_statics(Class *klass, uint32_t start);
