// Machine code as the method area holds it. A Code and all that it points to is immutable and never freed, so it can
// lie in a layer's read-only sections. It is in use while its method (or the table of loop entries) points to it.
#pragma once

#include "method_area/class.h"

enum { CODE_METHOD_ENTRY = -1 };

// A place where the code can stop. See compiler/safepoint_map.h.
typedef struct CodeSafepoint {
    uint32_t offset;  // Of the return address, from `start`.
    uint32_t map;     // Where its description starts in `maps`.
} CodeSafepoint;

struct Code {
    Method *method;
    const uint8_t *start;
    const CodeSafepoint *safepoints;  // By offset.
    const uint8_t *maps;
    const Narrow *inlined;  // The Methods whose bytecode it holds, `method` included; then 0.
    uint32_t size;
    uint32_t safepoint_count;
    uint32_t frame_size;  // Bytes between the frame pointer and the stack pointer.
    int32_t entry_bci;    // The loop that on-stack replacement enters it at, or CODE_METHOD_ENTRY.
    bool has_loop;
};

// One of the Codes that assume that nothing overrides a method.
struct CodeDependent {
    const Code *code;
    CodeDependent *next;
};

// Room for `size` bytes of instructions, with a Code that has `start` and `size` set and that code_at finds from now
// on. `alignment` is at most 64, or 0 for the usual. Returns NULL when the section is full. Any thread.
MUST_CHECK Code *code_allocate(uint32_t size, uint32_t alignment);

// Zeroed, immutable-to-be memory for what a Code points to. Any thread.
void *code_allocate_data(size_t size);

// How much of that this process has asked for. It is part of sections_private_bytes, but is no class's metadata.
size_t code_data_bytes(void);

// The Code that holds the instruction at `pc`, or NULL. Takes no lock, so a signal handler may ask.
const Code *code_at(uintptr_t pc);

// Calls `visit` for every Code, the layers' included.
void code_visit_all(void (*visit)(const Code *code, void *context), void *context);

// For the builder: puts what code_at searches into the layer. Nothing is compiled afterwards.
void code_freeze(void);
