// How much of the machine this process may use, control groups considered. Each is worked out on first use.
#pragma once

#include "base/common.h"

size_t machine_memory_bytes(void);
uint32_t machine_processor_count(void);
