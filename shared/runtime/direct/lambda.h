// A site of LambdaMetafactory, between lambda.c, which reads and checks it, and lambda_class.c, which writes its class.
#pragma once

#include "runtime/direct/generator.h"

typedef struct Lambda {
    VECTOR(Class *) interfaces;       // The functional one first.
    VECTOR(LoadedType) method_types;  // Of the interface's method, then of its bridges.
    LoadedType dynamic_type;          // What calls are held to: that method's type before erasure.
    bool is_serializable;

    ReferenceKind kind;
    Class *owner;  // The class that the implementation's handle names.
    Method *implementation;
    LoadedType
        implementation_type;  // As the handle's type: with the receiver, or with the constructed class as result.
} Lambda;

void lambda_write_class(Generator *g, const Lambda *lambda);
