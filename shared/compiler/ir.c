#include "compiler/ir.h"

const IrOpInfo ir_op_info[IR_OP_COUNT] = {
#define IR_OP(name, flags) {#name, flags},
#include "compiler/ir_ops.def"
#undef IR_OP
};

// Conditions come in pairs of opposites, and the four unsigned ones follow the signed ones in the same order.
Condition condition_negate(Condition condition, IrType type) {
    Condition opposite = condition ^ 1;
    if (!ir_type_is_float(type) || condition < COND_LT) return opposite;
    return condition < COND_BELOW ? opposite + (COND_BELOW - COND_LT) : opposite - (COND_BELOW - COND_LT);
}

Condition condition_swap(Condition condition) {
    static const Condition swapped[] = {COND_EQ, COND_NE,    COND_GT,          COND_LE,    COND_LT,
                                        COND_GE, COND_ABOVE, COND_BELOW_EQUAL, COND_BELOW, COND_ABOVE_EQUAL};
    ASSERT(condition < COUNT_OF(swapped));
    return swapped[condition];
}

uint32_t block_predecessor_index(const Block *block, const Block *predecessor) {
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        if (block->predecessors.items[i] == predecessor) return i;
    }
    fatal("block %u is no predecessor of block %u", predecessor->id, block->id);
}
