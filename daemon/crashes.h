// Drops a layer under which jobs keep crashing.
#pragma once

#include "proto/daemon.pb-c.h"

// Takes note of how the job of `report`, whose keys are in the catalog, has ended.
void crashes_note(const Wire__Report *report);
