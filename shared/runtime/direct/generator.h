// What the files behind call_site_link_directly share: reading a site's bootstrap arguments, and writing its class.
//
// A generated class names other classes and their members only through generator_class and the like, which leave
// those entries already resolved. So it asks no loader for anything, and may use what its host could not name: the
// library's own helpers, or a host that is hidden. Nothing verifies it, so each generator checks all types itself.
#pragma once

#include "classfile/class_writer.h"
#include "runtime/thread.h"

#define OBJECT_TYPE "Ljava/lang/Object;"
#define STRING_TYPE "Ljava/lang/String;"
#define CLASS_TYPE "Ljava/lang/Class;"

// A method descriptor with its classes loaded.
typedef struct LoadedType {
    const Symbol *descriptor;
    Class *result;
    VECTOR(Class *) parameters;
} LoadedType;

typedef struct ResolvedConstant {
    uint16_t index;
    void *target;
} ResolvedConstant;

typedef struct Generator {
    Thread *thread;
    Arena *arena;
    Class *host;
    const Symbol *site_name;
    LoadedType site_type;
    const BootstrapMethod *bootstrap;
    uint32_t next_argument;

    ClassWriter writer;
    VECTOR(ResolvedConstant) resolved;
    bool load_failed;
    VECTOR(Class *) loaded;  // What the host's loader has been asked for, in order.
} Generator;

// The generators. Each checks the site and writes its class, or returns false, perhaps with an exception pending.
MUST_CHECK bool generate_lambda(Generator *g);
MUST_CHECK bool generate_alternate_lambda(Generator *g);
MUST_CHECK bool generate_plain_concat(Generator *g);
MUST_CHECK bool generate_concat(Generator *g);
MUST_CHECK bool generate_record_method(Generator *g);

// generator.c

// The index of the next bootstrap argument in the host's constant pool, or 0 if there is none with this tag.
uint16_t generator_take(Generator *g, ConstantTag tag);
bool generator_took_all(const Generator *g);

// Notes `klass`, or for NULL a failure, and returns it.
Class *generator_note_loaded(Generator *g, Class *klass);

// These load classes as resolving an entry of the host would, access check included. May collect.
Class *generator_load_accessible(Generator *g, const char *type);
MUST_CHECK bool generator_load_type(Generator *g, const Symbol *descriptor, LoadedType *type);

// Starts the class, which is named for its host and `suffix`.
void generator_start(Generator *g, const char *suffix);

// Begins the static method that the site will call; and finds it in the defined class.
void generator_begin_target(Generator *g);
Method *generator_target(const Generator *g, const Class *generated);

uint16_t generator_class(Generator *g, Class *klass);
void generator_get_field(Generator *g, Field *field);

// Calls `method` as a member of `owner`. A NULL method makes the class fail.
void generator_invoke(Generator *g, Opcode opcode, Class *owner, Method *method);

// Calls a static method of java.base.
void generator_call(Generator *g, const char *class_name, const char *name, const char *descriptor);

// adapt.c: how LambdaMetafactory takes a value from one type to another.

// If not `strict`, what only a cast can settle passes too.
bool is_adaptable(const Class *from, const Class *to, bool strict);

// Converts the top of the stack. A reference is first cast to `through`, unless that is primitive.
void generator_adapt(Generator *g, Class *from, Class *through, Class *to);

// concat.c

// An operand of a concatenation, and the constant text before it.
typedef struct ConcatPart {
    const char *prefix;
    BasicType type;
    uint32_t local;
} ConcatPart;

// Takes the top of the stack as the next operand, calling its toString now if it has one.
ConcatPart generator_concat_part(Generator *g, const char *prefix, BasicType type);

// Pushes a new string of `parts` and then `suffix`.
void generator_concat(Generator *g, const ConcatPart *parts, uint32_t count, const char *suffix);
