// What the builder leaves in a layer beside the classes, and what this job knows about the layers that it has mapped.
//
// The boot loader's cached classes are simply there, linked. Those of the platform and application loaders are
// CLASS_CACHED until the program asks for them. All are built on one prediction: that each name resolves as it did in
// the builder. A job checks the files behind that before it starts, and stops trusting it if it fails later.
#pragma once

#include "base/options.h"
#include "base/table.h"
#include "layer/hints.h"
#include "layer/input.h"
#include "runtime/thread.h"

// A jar or directory of the class path that the layer was built for, or a place in it where there was neither.
typedef struct PathEntry {
    Input input;
    VECTOR(const Input *) files;  // Of a directory: its cached classes, and where one would shadow a later entry's.
    Table needs;                  // The other entries whose classes its own refer to.
    bool is_stale;                // In a job: it has changed or gone, or is shadowed, or one that it needs is stale.
    bool is_dropped;              // What the layer predicts about it has been undone.
} PathEntry;

// Classes that are defined alike: those of one module of the JDK, or of one package in one entry of the class path.
// The first goes the ordinary way and is claimed by its bytes, so that the loader makes their Package and
// ProtectionDomain and opens the jar. That opens the group: the others are claimed by name.
struct ClaimGroup {
    PathEntry *entry;          // NULL for a module.
    TextList directories;      // Those ahead of it in the class path, each with a final slash.
    bool by_name;              // Whether it may open at all.
    Handle protection_domain;  // In a job, once it is open.
};

typedef struct LayerContents {
    VECTOR(PathEntry *) class_path;
    bool is_first;             // Made from the hints of first runs alone, which start in another way than later ones.
    bool is_whole;             // Made by `carafe warm`: it has every method of the jars, and no profile.
    VECTOR(Narrow) preloaded;  // The state of each class that the boot loader has from the start.
    Table refused;  // The name of each class that hints named and the builder left out, to a Symbol that says why.
    VECTOR(Loader *) slots;
} LayerContents;

extern LayerContents layer_contents;  // LAYERED

typedef struct LayerStatus {
    Wire__LayerUse jdk, application;
    const char *problem;        // Why a layer is not in use although it may exist, or NULL.
    const char *changed_input;  // The first that is not as it was, or NULL.
    bool touched_input;
    bool may_have_application;  // Whether an application's layer can serve this command line.
    bool distrusted;            // The class path is not quite the predicted one.
    bool may_shadow;  // Nor is it known which classes that hides, so all are claimed by content and verified again.
    TextList new_directories;  // Those of the job's that the layer does not know, each with a final slash.
    Key lender;                // The application whose layer this job uses for want of its own; else empty.
    NameList mispredicted;
} LayerStatus;

extern LayerStatus layer_status;

// NULL for a class that is not a cached one of the class path, or generated for one.
static inline PathEntry *class_path_entry(const Class *klass) {
    klass = class_element(klass);
    if (klass->generated_for) klass = klass->generated_for;
    return klass->claim_group ? klass->claim_group->entry : NULL;
}

static inline bool class_is_stale(const Class *klass) {
    const PathEntry *entry = class_path_entry(klass);
    return entry && entry->is_stale;
}

// Stops trusting the class path. Drops the machine code and resolutions of the entries that are marked stale, and of
// those that need them. May collect.
void layer_distrust(Thread *t);
