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

// Classes that are defined alike: those of one module of the JDK, or of one package in one entry of the class path.
// The first goes the ordinary way and is claimed by its bytes, so that the loader makes their Package and
// ProtectionDomain and opens the jar. That opens the group: the others are claimed by name.
struct ClaimGroup {
    const Input *jar;      // NULL for a module or a directory.
    TextList directories;  // Those ahead of it in the class path, each with a final slash.
    bool on_class_path;
    bool by_name;              // Whether it may open at all.
    Handle protection_domain;  // In a job, once it is open.
};

typedef struct LayerContents {
    VECTOR(const Input *) inputs;
    VECTOR(Narrow) preloaded;  // The state of each class that the boot loader has from the start.
    Table refused;  // The name of each class that hints named and the builder left out, to a Symbol that says why.
} LayerContents;

extern LayerContents layer_contents;  // LAYERED

typedef struct LayerStatus {
    Wire__LayerUse jdk, application;
    const char *problem;        // Why a layer is not in use although it may exist, or NULL.
    const char *changed_input;  // The first that is not as it was, or NULL.
    bool touched_input;
    bool may_have_application;  // Whether an application's layer can serve this command line.
    bool distrusted;
    NameList mispredicted;
} LayerStatus;

extern LayerStatus layer_status;

static inline bool class_is_from_class_path(const Class *klass) {
    klass = class_element(klass);
    if (klass->generated_for) klass = klass->generated_for;
    return klass->claim_group && klass->claim_group->on_class_path;
}

// Drops whatever the layer predicts about the class path: machine code, resolutions and verification. Its classes are
// claimed by their bytes from then on. May collect.
void layer_distrust(Thread *t);
