#include "diagnostics/hprof_writer.h"

#include "base/futex.h"
#include "runtime/value.h"
#include <string.h>

enum { RECORD_HEAP_SEGMENT = 0x1c, RECORD_HEAP_END = 0x2c, SEGMENT_BYTES = 64 << 20 };

void hprof_bytes(HprofWriter *out, const void *data, size_t size) {
    fwrite_unlocked(data, 1, size, out->file);
    out->size += (int64_t)size;
}

void hprof_number(HprofWriter *out, uint64_t number, size_t size) {
    out->size += (int64_t)size;
    while (size-- > 0) putc_unlocked((int)(number >> (8 * size) & UINT8_MAX), out->file);
}

void hprof_start(HprofWriter *out) {
    static const char format[] = "JAVA PROFILE 1.0.2";
    hprof_bytes(out, format, sizeof format);
    hprof_u32(out, HPROF_ID_BYTES);
    hprof_number(out, (uint64_t)(wall_clock_nanos() / NANOS_PER_MILLI), 8);
}

void hprof_record(HprofWriter *out, uint8_t tag, size_t size) {
    hprof_number(out, tag, 1);
    hprof_u32(out, 0);  // Microseconds since the start.
    hprof_u32(out, (uint32_t)size);
}

static void end_segment(HprofWriter *out) {
    if (!out->record_start) return;
    HprofWriter patch = {.file = out->file};
    fseeko(out->file, out->record_start - 4, SEEK_SET);
    hprof_u32(&patch, (uint32_t)(out->size - out->record_start));
    fseeko(out->file, out->size, SEEK_SET);
    out->record_start = 0;
}

void hprof_entry(HprofWriter *out, uint8_t tag) {
    if (out->size - out->record_start > SEGMENT_BYTES) end_segment(out);
    if (!out->record_start) {
        hprof_record(out, RECORD_HEAP_SEGMENT, 0);
        out->record_start = out->size;
    }
    hprof_number(out, tag, 1);
}

void hprof_finish(HprofWriter *out) {
    end_segment(out);
    hprof_record(out, RECORD_HEAP_END, 0);
}

void hprof_type(HprofWriter *out, BasicType type) {
    static const char by_code[] = "??L?ZCFDBSIJ";
    hprof_number(out, (uint64_t)(strchr(by_code, type) - by_code), 1);
}

size_t hprof_value_size(BasicType type) { return type == TYPE_REFERENCE ? HPROF_ID_BYTES : type_size(type); }

void hprof_value(HprofWriter *out, const void *address, BasicType type) {
    Value value = value_load(address, type);
    if (type == TYPE_REFERENCE) {
        hprof_ref(out, value.ref);
    } else {
        hprof_number(out, (uint64_t)value.j, type_size(type));
    }
}
