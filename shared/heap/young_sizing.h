// How large eden is, and how long objects stay young.
#pragma once

#include "heap/spaces.h"

void young_sizing_start(void);

// Learns from a young collection that emptied `eden_bytes` in `pause_nanos`.
void young_sizing_update(uint32_t id, const YoungOutcome *outcome, size_t eden_bytes, int64_t pause_nanos);

// Makes eden small. It is soon back to its first size if the program goes on allocating.
void young_sizing_shrink(void);
