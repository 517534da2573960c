// How many objects of each class the heap holds, laid out as `jmap -histo` does it.
#pragma once

#include "runtime/thread.h"
#include <stdio.h>

// Counts what is reachable in any way, and the layers' objects. May collect.
void histogram_print(Thread *t, FILE *out);
