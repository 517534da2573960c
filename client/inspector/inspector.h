// carafe-inspector: maps layers as a job does, runs nothing, and tells carafe-tool in JSON what they hold.
// It is a program of its own because it links the whole VM, and takes the layers' fixed addresses.
#pragma once

#include "base/vector.h"
#include "method_area/code.h"

#include <jansson.h>

// Scratch space that lasts until the program ends.
extern Arena inspector_arena;

// `parts` is what `carafe class --show` takes.
json_t *class_describe(const Class *klass, const char *parts, const char *method_glob);

// Arrays with a row for each entry or instruction.
json_t *constants_describe(const Class *klass);
json_t *machine_code_describe(const Code *code);

// Adds `bytecode`, `locals` and `handlers` to `description`.
void bytecode_describe(json_t *description, const Method *method);

// An entry of the constant pool, with all that it refers to spelt out.
const char *constant_text(const ClassFile *file, uint32_t index);

// From modified UTF-8. Half a surrogate pair becomes U+FFFD.
json_t *json_from_java(const char *text);

#define FORMAT(...) arena_format(&inspector_arena, __VA_ARGS__)
