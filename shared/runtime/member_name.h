// java.lang.invoke.MemberName, once it is resolved. Its injected field `vmtarget` holds the Narrow Method or Field.
// None of these collects.
#pragma once

#include "runtime/known.h"
#include "runtime/value.h"

#define MEMBER_NAME(field) KNOWN_OFFSET("java/lang/invoke/MemberName", field)

// The bits of `flags`, above the member's modifiers.
enum {
    MEMBER_IS_METHOD = 1 << 16,
    MEMBER_IS_CONSTRUCTOR = 1 << 17,
    MEMBER_IS_FIELD = 1 << 18,
    MEMBER_CALLER_SENSITIVE = 1 << 20,
    MEMBER_TRUSTED_FINAL = 1 << 21,
    MEMBER_KIND_SHIFT = 24,  // A ReferenceKind.
    MEMBER_KIND_MASK = 15,
};

static inline Method *member_name_method(Ref member) { return widen(FIELD(Narrow, member, MEMBER_NAME("vmtarget"))); }
static inline Field *member_name_field(Ref member) { return widen(FIELD(Narrow, member, MEMBER_NAME("vmtarget"))); }

// Makes `member` stand for `method`, as found from the class `through`. It dispatches if `may_dispatch` and the method
// can be overridden.
void member_name_set_method(Ref member, Method *method, const Class *through, bool may_dispatch);

void member_name_set_field(Ref member, Field *field, bool for_writing);
