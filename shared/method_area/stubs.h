// The stub addresses that metadata holds. The compiler floor installs what is behind them.
#pragma once

#include "base/address_space.h"

// The entry of every method without machine code: takes a call from compiled code to the interpreter or a native.
#define STUB_INTERPRET ((const void *)STUBS_BASE)
