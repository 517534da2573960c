// The call sites of a method: one for each invokedynamic and each call of a signature-polymorphic method of
// MethodHandle or VarHandle, other than the VM's own linkers.
#pragma once

#include "method_area/class.h"

// The site at `bci`, linked or not. Its address never changes. Any thread; never collects.
CallSite *method_call_site(Method *method, uint32_t bci);

// All sites of `method`, or NULL if none has been asked for; the last is followed by one whose bci is UINT32_MAX.
static inline CallSite *method_call_sites(const Method *method) { return LOAD_ACQUIRE(&method->call_sites); }

// Whether `resolved`, as resolve_method gives it, must be called through a CallSite.
static inline bool method_needs_call_site(const Method *resolved) {
    return (resolved->access & (ACC_NATIVE | ACC_VARARGS)) == (ACC_NATIVE | ACC_VARARGS) &&
           resolved->linker == LINKER_NONE &&
           (resolved->holder->name == SYMBOL("java/lang/invoke/MethodHandle") ||
            resolved->holder->name == SYMBOL("java/lang/invoke/VarHandle"));
}
