// Turning the space between marked objects into holes and free regions, while the program runs.
#pragma once

#include "base/common.h"

// In the pause in which marking ends.
void sweeper_begin(void);

// Sweeps a region and clears its marks, in a pause or in the running state. Returns false if none was left.
bool sweeper_step(void);
