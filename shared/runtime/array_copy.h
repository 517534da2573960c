// The copying itself, for System.arraycopy (runtime/allocate.h) and for the kernel that stands in for it.
#pragma once

#include "heap/object.h"
#include <string.h>

// Moves the first and the last `part` bytes of `size`, which is between that and twice that.
static inline void move_both_ends(uint8_t *to, const uint8_t *from, size_t size, size_t part) {
    uint8_t first[16], last[16];
    memcpy(first, from, part);
    memcpy(last, from + size - part, part);
    memcpy(to, first, part);
    memcpy(to + size - part, last, part);
}

// Most copies are so short that calling memmove would double their time. No element is moved in pieces.
static inline void move_bytes(uint8_t *to, const uint8_t *from, size_t size) {
    if (size >= 8) {
        if (size > 32) {
            memmove(to, from, size);
        } else if (size >= 16) {
            move_both_ends(to, from, size, 16);
        } else {
            move_both_ends(to, from, size, 8);
        }
    } else if (size >= 4) {
        move_both_ends(to, from, size, 4);
    } else if (size >= 2) {
        move_both_ends(to, from, size, 2);
    } else if (size) {
        *to = *from;
    }
}

// The same, for arguments that are known to pass those checks whatever the elements are. Never collects.
static inline void array_copy_unchecked(Ref from, int32_t from_index, Ref to, int32_t to_index, int32_t length) {
    const Class *klass = object_class(to);
    unsigned shift = klass->element_shift;
    size_t offset = (size_t)to_index << shift;
    size_t size = (size_t)length << shift;
    move_bytes(ARRAY_DATA(uint8_t, to) + offset, ARRAY_DATA(uint8_t, from) + ((size_t)from_index << shift), size);
    if (klass->kind == KIND_REFERENCE_ARRAY) object_wrote_refs(to, ARRAY_DATA_OFFSET + offset, size);
}
