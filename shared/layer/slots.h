// The job's side of slots (method_area/loader_slot.h): telling which loader is which, and claiming generated classes.
#pragma once

#include "method_area/loader.h"
#include "runtime/thread.h"

// No more loaders than this are told apart in one run or cached in one layer, and no more than MOST_TWINS alike.
enum { MOST_SLOTS = 256, MOST_TWINS = 4 };

// layer_claim_generated, for a class of a slot. If its call site would not link as predicted, the class stays
// CLASS_CACHED and the site is unlinked, or fails as its loader did.
MUST_CHECK bool slot_claim_generated(Thread *t, Class *cached);
