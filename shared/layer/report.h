// What a job has to say at its exit.
#pragma once

#include "base/arena.h"
#include "proto/daemon.pb-c.h"

// Fills in the counts, the misses and the use of layers, and the hints if the job has done something that its
// application's layer lacks. Other threads may be running. Never collects.
void report_describe_job(Arena *arena, Wire__Report *report);
