// What an IR_VECTOR_LOOP does to each run of elements: a short program, in which step i leaves its value in place i.
#pragma once

#include "compiler/ir.h"

enum { MOST_VECTOR_STEPS = 10 };

typedef struct VectorStep {
    // IR_PARAMETER: input `a` of the node, in every lane. These come first.
    // IR_LOAD: the elements of the array that is input `a`.
    // IR_STORE: puts the value of step `b` in those elements.
    // Else arithmetic, on the values of steps `a` and `b`.
    IrOp op;
    uint8_t a, b;
} VectorStep;

typedef struct VectorProgram {
    IrType type;  // Of every lane.
    uint32_t count;
    VectorStep steps[MOST_VECTOR_STEPS];
} VectorProgram;

// Whether the machine can do this arithmetic on lanes of `type`.
bool machine_has_vector_op(IrOp op, IrType type);
