// The functions that the rows of intrinsics.c name.
#pragma once

#include "compiler/translate/translator.h"

// Translates a call of `method` in place, ending the path as call_exactly does; or returns false, having emitted no
// side effect. `variant` comes from the row. A receiver is not null.
typedef bool Expander(Translator *tr, Call *call, Method *method, int variant);

// Ends the path with `result`, and returns true.
static inline bool expanded(Translator *tr, Call *call, Node *result) {
    call_returns(tr, call, result);
    return true;
}

// numbers.c
Expander expand_operation;  // The IrOp.
Expander expand_round;      // The Rounding.
Expander expand_abs, expand_multiply_add, expand_elementary;
Expander expand_extreme;  // The Condition under which the first argument is the result.
Expander expand_rotate;   // 1 for left, -1 for right.
Expander expand_check_index;

// objects.c
Expander expand_get_class, expand_identity_hash, expand_clone, expand_current_thread, expand_caller_class;
Expander expand_is_instance, expand_is_assignable_from, expand_is_array, expand_is_primitive, expand_is_interface;
Expander expand_get_superclass, expand_get_modifiers;
Expander expand_new_array, expand_get_length, expand_allocate_instance;
Expander expand_reference_get, expand_refers_to, expand_keep_alive;
Expander expand_value_of;
Expander expand_get_char, expand_put_char;
Expander expand_kernel,
    expand_total_kernel;         // The RuntimeCall of a kernel that may decline, and of one that never does.
Expander expand_product_kernel;  // That of one whose result is its last array.
Expander expand_kernel_without_receiver, expand_bytes_equal, expand_fill;

// unsafe.c
typedef enum MemoryOrder { ORDER_PLAIN, ORDER_RELEASE, ORDER_VOLATILE } MemoryOrder;
Expander expand_unsafe_get, expand_unsafe_put;  // The MemoryOrder.
Expander expand_unsafe_atomic;                  // The IrOp.
Expander expand_copy_memory;
Expander expand_fence;  // The Fence.
