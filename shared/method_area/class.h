// Classes, fields and methods as the VM holds them. They live in SECTION_STATE of their loader and hold no C pointer.
// A job that uses a cached class writes only its guard byte and its mirror.
#pragma once

#include "classfile/classfile.h"
#include "classfile/descriptor.h"

// A reference to an object: HEAP_BASE + 8 * ref, or 0 for null. It is the same in the heap, frames and registers.
typedef uint32_t Ref;

// A place that the collector knows about and updates.
typedef Ref *Handle;

typedef struct Class Class;
typedef struct Method Method;
typedef struct Loader Loader;
typedef struct Package Package;
typedef struct ClaimGroup ClaimGroup;
typedef struct Code Code;
typedef struct CodeDependent CodeDependent;

typedef struct Field {
    Class *holder;
    const Symbol *name, *descriptor;
    const FieldInfo *info;  // NULL for a field that the VM injects, which Java code cannot see.
    uint32_t offset;        // From the start of the object, or for a static field of the holder's mirror.
    uint16_t access;
    BasicType type;
} Field;

// What the interpreter has seen, in one cell per byte of bytecode; see method_area/profile.h.
typedef uint32_t ProfileCell;

// What an invokedynamic, or a call of a signature-polymorphic method, has been linked to: a static method that takes
// the call's arguments and then, if `appendix` is not NULL, the object in it.
typedef struct CallSite {
    Method *target;  // NULL until linked; published last.
    Handle appendix;
    Handle error;  // The LinkageError that every later attempt throws again, or NULL.
    uint32_t bci;
} CallSite;

// The VM's own signature-polymorphic methods. Each has one Method for every erased descriptor in use.
typedef enum __attribute__((packed)) Linker {
    LINKER_NONE,
    LINKER_INVOKE_BASIC,
    LINKER_TO_STATIC,
    LINKER_TO_SPECIAL,
    LINKER_TO_VIRTUAL,
    LINKER_TO_INTERFACE,
} Linker;

// Why a Method that only stands in for a failed selection exists. It has ACC_ABSTRACT, so that calling it throws.
typedef enum __attribute__((packed)) StandIn {
    STAND_IN_NONE,
    STAND_IN_CONFLICT,    // Several default methods are maximally specific.
    STAND_IN_NOT_PUBLIC,  // What would implement an interface's method is not public.
} StandIn;

// What a native method is bound to in this process. It lies in SECTION_GUARDS, so that binding dirties few pages.
typedef struct NativeBinding {
    void *function;  // Or NULL.
    uint8_t kind;    // How to call it; the jni floor's business.
} NativeBinding;

enum { NO_DISPATCH_INDEX = -1 };

struct Method {
    // Where compiled callers jump: `code`'s start, or STUB_INTERPRET while there is none. Must stay the first member.
    const void *entry;
    const Code *code;

    // The JDK layer's code for it, while that is valid and not in use. Without an application's layer a job interprets
    // a method until it is hot, and so has a profile to report; that layer puts all reserves to use.
    const Code *reserve;
    Class *holder;
    const Symbol *name, *descriptor;
    const MethodInfo *info;
    const Symbol *shape;  // A BasicType letter for each argument, the receiver included: "LIJ".
    union {
        ProfileCell *profile;   // With bytecode: NULL until first interpreted in this process.
        NativeBinding *native;  // For a native method.
    };
    CallSite *call_sites;       // See method_area/call_site.h.
    CodeDependent *dependents;  // Code that assumes that nothing overrides this method.

    // In a class, its vtable slot; in an interface, its place in each implementer's interface table.
    // The holder decides which, not the instruction: invokevirtual can resolve to an interface's method.
    // NO_DISPATCH_INDEX if calls need no dispatch (static, private, <init>, or final and overriding nothing).
    int32_t dispatch_index;
    uint32_t heat;  // Interpreted calls and loop iterations in this process.
    uint16_t access;
    uint16_t argument_slots;  // The receiver included.
    BasicType return_type;
    Linker linker;
    uint8_t compile_state;  // The compiler's business.
    uint8_t deopt_count;
    bool hinted;      // A job has asked for it to be compiled, and the builder has done what it could.
    bool overridden;  // Some linked class, cached ones included, selects another method in its place.
    StandIn stand_in;
    uint8_t elementary;   // Not 0 if its bytecode is never run: see method_area/elementary.h.
    Narrow kept_profile;  // In an application's layer: the sum of what its runs have reported. Else 0.
};

typedef enum __attribute__((packed)) ClassState {
    CLASS_CACHED,  // In a layer and not yet claimed: the program cannot see it.
    CLASS_LOADED,
    CLASS_LINKED,
    CLASS_FAILED,  // Its initializer threw.
    CLASS_INITIALIZING,
    CLASS_INITIALIZED,
} ClassState;

typedef enum __attribute__((packed)) ClassKind {
    KIND_INSTANCE,   // Interfaces too.
    KIND_MIRROR,     // java.lang.Class: each instance is followed by the static fields of the class that it stands for.
    KIND_REFERENCE,  // java.lang.ref.Reference and its subclasses.
    KIND_LOADER,     // java.lang.ClassLoader and its subclasses.
    KIND_PRIMITIVE,  // int, void and so on: no instances.
    KIND_PRIMITIVE_ARRAY,
    KIND_REFERENCE_ARRAY,
} ClassKind;

typedef enum __attribute__((packed)) ReferenceStrength {
    STRENGTH_NONE,
    STRENGTH_SOFT,
    STRENGTH_WEAK,
    STRENGTH_FINAL,
    STRENGTH_PHANTOM,
} ReferenceStrength;

// `count` consecutive references, from byte `offset` on.
typedef struct RefRun {
    uint32_t offset, count;
} RefRun;

// A supertype that is not in the display: an interface, or a superclass deeper than DISPLAY_DEPTH.
typedef struct SuperEntry {
    Narrow klass;
    Narrow methods;  // For an interface of a concrete class: Narrow Method pointers, by dispatch_index.
} SuperEntry;

enum { DISPLAY_DEPTH = 8 };

struct Class {
    Narrow display[DISPLAY_DEPTH];  // Itself and its superclasses by depth (Object is 0), then zeroes.

    // A perfect hash table of SuperEntry, never 0: see class_super_offset.
    Narrow supers;
    uint32_t supers_mask;
    uint64_t supers_multiplier;
    uint8_t depth;  // Its place in the display; DISPLAY_DEPTH for interfaces and for deeper classes.
    ClassKind kind;
    ReferenceStrength strength;

    ClassState *state;  // In SECTION_GUARDS. Arrays and primitives are born initialized.
    Handle mirror;      // A root of `loader`.
    Class *component;   // Of an array.
    Class *array;       // The class of arrays of this one, once it exists.

    uint32_t instance_size;  // With the header, a multiple of 8. For KIND_MIRROR, where static fields start.
    uint32_t fields_end;     // Where a subclass's fields may start.
    uint32_t mirror_size;    // Of its own mirror, static fields included.
    RefRun static_refs;      // In its own mirror.
    uint32_t ref_run_count;
    const RefRun *ref_runs;  // All reference fields of an instance, but for Reference.referent and .discovered.

    BasicType type;         // Of a value of this class: TYPE_REFERENCE unless KIND_PRIMITIVE.
    uint8_t element_shift;  // Of an array: log2 of the element's size.
    bool has_finalizer;     // A finalize method that is not empty.
    bool hidden;
    bool verified;  // Verification has passed or is not needed; stays true in a layer.
    uint16_t access;

    const Symbol *name;     // With slashes; "[I"; "int". A hidden class's ends in "+0x<address>".
    const ClassFile *file;  // NULL for arrays and primitives.
    Loader *loader;         // The defining loader.
    Package *package;       // An array has its element type's; primitives have java/lang.
    const Symbol *source;   // Where its bytes came from ("jrt:/java.base", a URL), or NULL.
    Class *super;           // NULL for Object and primitives; Object for interfaces and arrays.
    Class **interfaces;     // The direct ones.
    Field *fields;          // In class-file order, then the injected ones.
    Method *methods;        // In class-file order.
    uint16_t interface_count, field_count, method_count;

    // What constant-pool entries have resolved to in this process; NULL until the first does. See runtime/resolve.h.
    void **resolved;
    Class *nest_host;         // NULL until known.
    Class *generated_for;     // If the VM generated this class to link a call site: the class with that site.
    ClaimGroup *claim_group;  // How a layer's class of the platform or application loader is claimed; else NULL.
    Class *next_in_loader;    // All that `loader` defined, cached, hidden and array classes included.

    // What initialization has to do, known without reading the members.
    Method *initializer;  // <clinit>, or NULL.
    bool has_constant_statics;
    bool initialized_by_implementers;   // An interface with an initializer and default methods.
    bool has_interfaces_to_initialize;  // One of those is among its interfaces or theirs.

    bool is_magic_accessor;        // A subclass of MagicAccessorImpl: neither verified nor held to access rules.
    uint16_t dispatched_count;     // Of an interface: how many of its methods have a dispatch_index.
    const uint16_t *method_index;  // A hash table by name of 1 + the place in `methods`; NULL if there are few.
    const Narrow *all_interfaces;  // Direct and inherited, each once, without itself.
    uint32_t all_interface_count;

    // Of a slot's class: what its loader was asked for, in order, to verify it or to link its call site; then 0.
    // NULL if there is nothing. See runtime/prediction.h.
    const Narrow *prerequisites;
    void *const *predicted;  // What the builder has resolved and a job must resolve again, or NULL.
    bool mispredicted;

    uint32_t vtable_length;
    Narrow vtable[];  // Method pointers, for the methods that classes declare. Empty in an interface.
};

static inline ClassState class_state(const Class *klass) { return LOAD_ACQUIRE(klass->state); }
static inline bool class_is_initialized(const Class *klass) { return class_state(klass) == CLASS_INITIALIZED; }
static inline bool class_is_array(const Class *klass) { return klass->kind >= KIND_PRIMITIVE_ARRAY; }
static inline bool class_is_interface(const Class *klass) { return klass->access & ACC_INTERFACE; }
static inline Ref class_mirror(const Class *klass) { return *klass->mirror; }

// The only place for `super` in the hash table of `klass`, in bytes.
static inline uint32_t class_super_offset(const Class *klass, Narrow super) {
    return (uint32_t)(super * klass->supers_multiplier >> 32) & klass->supers_mask;
}

// The entry for `super` in the hash table of `klass`, or NULL.
static inline const SuperEntry *class_super_entry(const Class *klass, const Class *super) {
    const SuperEntry *entry = widen(klass->supers + class_super_offset(klass, narrow(super)));
    return entry->klass == narrow(super) ? entry : NULL;
}

// Whether a value of `klass` can be assigned to `super` (the rules of checkcast). A primitive only to itself.
static inline bool class_is_subtype(const Class *klass, const Class *super) {
    for (; klass != super; klass = klass->component, super = super->component) {
        if (super->kind >= KIND_PRIMITIVE) {
            if (super->kind == KIND_REFERENCE_ARRAY && klass->kind == KIND_REFERENCE_ARRAY) continue;
            return false;
        }
        if (super->depth < DISPLAY_DEPTH) return klass->display[super->depth] == narrow(super);
        return class_super_entry(klass, super) != NULL;
    }
    return true;
}

// The method that a virtual or interface call of `resolved` runs on an instance of `receiver` (JVMS 5.4.6), or NULL
// if `resolved` is an interface's and `receiver` does not implement that. Where selection fails, the result is
// abstract or stands in for the failure, and calling it throws the error that the JVMS names.
static inline Method *class_select_method(const Class *receiver, Method *resolved) {
    if (resolved->dispatch_index == NO_DISPATCH_INDEX) return resolved;
    if (!class_is_interface(resolved->holder)) return widen(receiver->vtable[resolved->dispatch_index]);
    const SuperEntry *entry = class_super_entry(receiver, resolved->holder);
    return entry ? widen(((const Narrow *)widen(entry->methods))[resolved->dispatch_index]) : NULL;
}

// Members that `klass` itself declares, or NULL. A NULL `descriptor` matches any, and injected fields too.
Field *class_declared_field(const Class *klass, const Symbol *name, const Symbol *descriptor);
Method *class_declared_method(const Class *klass, const Symbol *name, const Symbol *descriptor);

// Lookup through supertypes (JVMS 5.4.3.2; 5.4.3.3 or 5.4.3.4, whichever fits `klass`), or NULL.
Field *class_find_field(const Class *klass, const Symbol *name, const Symbol *descriptor);
Method *class_find_method(const Class *klass, const Symbol *name, const Symbol *descriptor);

// The element type of an array class, with all dimensions stripped; any other class itself.
static inline Class *class_element(const Class *klass) {
    while (klass->component) klass = klass->component;
    return (Class *)klass;
}

// Sets the descriptor of `method`, and what follows from that and `access`: shape, argument_slots and return_type.
void method_set_descriptor(Method *method, const Symbol *descriptor);

// As Class.getName gives it, in `arena`.
const char *class_external_name(Arena *arena, const Class *klass);

// "int java.lang.String.indexOf(int, int)", as the messages of linkage errors have it, in `arena`.
const char *method_external_name(Arena *arena, const Method *method);

// "interface", "abstract class" or "class", as messages have it.
const char *class_external_kind(const Class *klass);
