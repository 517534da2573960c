// Each loader's table of names, and the moment at which a class becomes visible to the program.
#pragma once

#include "method_area/loader.h"
#include "runtime/thread.h"

// Enters `klass`, which is new and has its mirror, in its loader (by name, unless it is hidden). If the name is
// taken and `may_race`, returns the class that has it. Returns NULL with LinkageError pending for any other duplicate
// or a broken loader constraint, and collects only then.
Class *class_table_add_defined(Thread *t, Class *klass, bool may_race);

// Records that `loader` has initiated the loading of `klass`. Fails likewise.
MUST_CHECK bool class_table_add_initiated(Thread *t, Loader *loader, Class *klass);

// Makes the CLASS_CACHED `klass` visible, and linked if it is verified, once the caller has loaded its supertypes.
// Gives its mirror, and those of its arrays, their loader, module and protection domain (which may be 0). Does nothing
// if it is no longer cached. Never collects.
void class_table_publish_cached(Class *klass, Ref protection_domain);

// Lets `slot`, which is not in use, take the place of `loader`, which has defined nothing. Never collects.
void class_table_hand_over(Loader *loader, Loader *slot);

// class_table_add_defined for a class of a slot, whose supertypes the caller has loaded. Makes its mirror first.
MUST_CHECK bool class_table_add_from_slot(Thread *t, Class *klass, Ref protection_domain);

// For -verbose:class: prints the classes that the boot loader has from its layers.
void class_table_print_preloaded(void);
uint32_t class_table_count_preloaded(void);

// Forgets what `name` means to `loader`. Never collects.
void class_table_remove(Loader *loader, const Symbol *name);

// Classes that this process has made visible, arrays aside.
typedef struct ClassCounts {
    uint32_t defined;  // From bytes.
    uint32_t claimed;  // From a layer.
} ClassCounts;

ClassCounts class_table_counts(void);
