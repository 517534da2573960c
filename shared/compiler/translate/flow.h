// What the translator must know of a method's bytecode before it starts: its blocks, loops and live variables.
#pragma once

#include "classfile/bytecode.h"
#include "method_area/class.h"

typedef struct FlowBlock {
    uint32_t start, end;
    uint32_t loop_end;  // For a loop's header, the position of the first block after the loop; else 0.
    bool only_throws;   // Every path from here ends in athrow.
} FlowBlock;

typedef struct Flow {
    Method *method;
    FlowBlock *blocks;  // In a weak order (compiler/weak_order.h) that counts the edges to exception handlers too.
    uint32_t block_count;
    uint16_t *starts;  // By bci: 1 + the position of the block that starts there, or 0.
    uint64_t *live;    // For each bci, `live_words` of bits: the variables that may yet be read.
    uint32_t live_words;
    uint32_t ordinary_size;  // Bytes of bytecode, without the blocks that only throw.
    bool has_loops;
    bool has_subroutines;  // Then what any jsr needs afterwards counts as live at all, where it may have any type.
    struct Flow *next;
} Flow;

// Returns NULL for a method that is too large.
Flow *flow_analyze(Arena *arena, Method *method);

static inline uint32_t flow_position(const Flow *flow, uint32_t bci) { return flow->starts[bci] - 1U; }

static inline bool flow_is_live(const Flow *flow, uint32_t bci, uint32_t variable) {
    return flow->live[bci * flow->live_words + variable / 64] >> variable % 64 & 1;
}

// The type as which a variable that is live at `bci`, where a block starts, will be read. Not with subroutines.
BasicType flow_variable_type(Arena *arena, const Flow *flow, uint32_t bci, uint32_t variable);

static inline uint16_t bytecode_flags(const uint8_t *at) { return opcode_info[bytecode_opcode(at)].flags; }

static inline bool bytecode_is_jsr(const uint8_t *at) { return *at == OP_jsr || *at == OP_jsr_w; }

static inline bool handler_covers(const ExceptionHandler *handler, uint32_t bci) {
    return handler->start <= bci && bci < handler->end;
}
