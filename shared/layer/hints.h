// What a program used, and its form on the wire (proto/hints.proto). Jobs write it for the builder, and the builder
// writes the sum of all that it has heard for its own next run.
#pragma once

#include "base/vector.h"
#include "jdk/inflated.h"
#include "method_area/profile.h"
#include "wire/cache.h"
#include <protobuf-c/protobuf-c.h>

typedef VECTOR(Class *) ClassList;
typedef VECTOR(Method *) MethodList;
typedef VECTOR(const Symbol *) NameList;

typedef struct LoaderUsage {
    Loader *loader;       // A custom one that has an identity.
    ClassList initiated;  // What its names mean, its own classes included.
} LoaderUsage;

typedef struct Usage {
    ClassList classes;
    MethodList methods;  // With their profiles, where they have any.
    NameList mispredicted;
    bool is_whole;
    Key lender;
    VECTOR(LoaderUsage) loaders;
    MethodList overridden;
    StreamSizesList streams;
} Usage;

// Whether this Class.source is the JDK's image, a jar or a directory.
bool source_is_file(const Symbol *source);

// Whether a file has the name or the bytes of `klass`, or of the class that the VM made it for. No other class may be
// named to the daemon. For one thread at a time.
bool class_has_file(const Class *klass);

// Whether a layer could hold `klass`: its loader read it from a file, or the VM made it for such a class.
// For one thread at a time.
bool class_is_cacheable(const Class *klass);

// Leaves out what is not cacheable. The result is in `arena`.
Bytes hints_encode(Arena *arena, const Usage *usage);

// NULL for text that can be no name.
const Symbol *hint_symbol(ProtobufCBinaryData text);

// Of its name and descriptor. A class may have been decrypted from its file, so hints hold nothing that it says.
static inline uint64_t method_name_hash(const Method *method) {
    return (uint64_t)method->name->hash << 32 | method->descriptor->hash;
}

uint32_t method_code_hash(const Method *method);

// Replaces each class in `cells`, a profile of `method`, with what `map` gives for it. Where that is 0, the cell's
// instruction is marked as having seen other classes too.
typedef uint32_t (*ClassCellMap)(uint32_t cell, void *context);
void profile_map_classes(const Method *method, ProfileCell *cells, ClassCellMap map, void *context);
