// The framing of an HPROF file: big-endian numbers, records, and the segments that hold the heap's entries.
#pragma once

#include "heap/object.h"
#include <stdio.h>

enum { HPROF_ID_BYTES = 8 };

// An entry is never split, and a segment's length has 32 bits.
#define HPROF_LARGEST_ENTRY (3 * GIB)

typedef struct HprofWriter {
    FILE *file;  // Errors stay in it, for whoever closes it.
    int64_t size;
    int64_t record_start;  // Of the open record's body, or 0.
} HprofWriter;

void hprof_start(HprofWriter *out);
void hprof_finish(HprofWriter *out);

// Starts a record with a body of `size` bytes.
void hprof_record(HprofWriter *out, uint8_t tag, size_t size);

// Starts an entry of the heap. No record may follow one.
void hprof_entry(HprofWriter *out, uint8_t tag);

void hprof_bytes(HprofWriter *out, const void *data, size_t size);
void hprof_number(HprofWriter *out, uint64_t number, size_t size);
static inline void hprof_u32(HprofWriter *out, uint32_t number) { hprof_number(out, number, 4); }

// Objects, symbols and frames all go by an address.
static inline void hprof_id(HprofWriter *out, const void *id) { hprof_number(out, (uintptr_t)id, HPROF_ID_BYTES); }
static inline void hprof_ref(HprofWriter *out, Ref ref) { hprof_id(out, ref ? object_at(ref) : NULL); }

void hprof_type(HprofWriter *out, BasicType type);
size_t hprof_value_size(BasicType type);

// The field or element at `address`.
void hprof_value(HprofWriter *out, const void *address, BasicType type);
