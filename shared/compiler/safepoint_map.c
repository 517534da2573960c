#include "compiler/safepoint_map.h"

#include <string.h>

enum { MODE_MASK = 3, ON_THROW_SHIFT = 2, ON_THROW_MASK = 3, GUESS_SHIFT = 4, GUESS_MASK = 3, HAS_OBJECTS = 1 << 6 };
enum { SOURCE_BITS = 3, DIGIT_BITS = 7, MORE_DIGITS = 1 << DIGIT_BITS };

static inline uint64_t read_number(const uint8_t **at) {
    uint64_t number = 0;
    for (uint32_t shift = 0;; shift += DIGIT_BITS) {
        uint8_t digit = *(*at)++;
        number |= (uint64_t)(digit & (MORE_DIGITS - 1)) << shift;
        if (digit < MORE_DIGITS) return number;
    }
}

static uint32_t read_word(const uint8_t **at) {
    uint32_t word;
    memcpy(&word, *at, sizeof(word));
    *at += sizeof(word);
    return word;
}

const uint8_t *safepoint_find(const Code *code, uintptr_t return_address) {
    uintptr_t offset = return_address - (uintptr_t)code->start;
    const CodeSafepoint *entry = code->safepoints;
    if (!code->safepoint_count) return NULL;
    for (uint32_t count = code->safepoint_count; count > 1; count -= count / 2)
        entry += entry[count / 2].offset <= offset ? count / 2 : 0;
    return entry->offset == offset ? code->maps + entry->map : NULL;
}

Safepoint safepoint_read(const uint8_t *map) {
    uint8_t flags = *map++;
    Safepoint safepoint = {.mode = flags & MODE_MASK,
                           .on_throw = flags >> ON_THROW_SHIFT & ON_THROW_MASK,
                           .guess = flags >> GUESS_SHIFT & GUESS_MASK};
    if (safepoint.on_throw == THROW_LANDS) safepoint.landing_pad = read_word(&map);
    if (safepoint.mode == RESUME_AFTER_CALL) safepoint.result = (Location)read_number(&map);
    safepoint.scope = (uint32_t)read_number(&map);
    if (flags & HAS_OBJECTS) safepoint.objects = (uint32_t)read_number(&map);
    safepoint.ref_count = (uint32_t)read_number(&map);
    safepoint.refs = map;
    return safepoint;
}

Location safepoint_next_ref(Safepoint *safepoint) { return (Location)read_number(&safepoint->refs); }

Scope scope_read(const Code *code, uint32_t number) {
    const uint8_t *at = code->maps + number - 1;
    Scope scope = {.caller = (uint32_t)read_number(&at)};
    scope.method = widen(read_word(&at));
    scope.bci = (uint32_t)read_number(&at);
    scope.slot_count = (uint32_t)read_number(&at);
    scope.values = at;
    return scope;
}

ScopeValue scope_next_value(Scope *scope) {
    uint64_t number = read_number(&scope->values);
    return (ScopeValue){number & ((1 << SOURCE_BITS) - 1), (uint32_t)(number >> SOURCE_BITS)};
}

static inline void write_byte(MapWriter *writer, uint8_t byte) { VECTOR_PUSH(writer->arena, &writer->bytes, byte); }

static void write_number(MapWriter *writer, uint64_t number) {
    for (; number >= MORE_DIGITS; number >>= DIGIT_BITS) write_byte(writer, (uint8_t)(number | MORE_DIGITS));
    write_byte(writer, (uint8_t)number);
}

static void write_word(MapWriter *writer, uint32_t word) {
    for (uint32_t shift = 0; shift < 32; shift += 8) write_byte(writer, (uint8_t)(word >> shift));
}

// Drops the record just written if the same bytes are there already. The set only remembers: a collision evicts.
static uint32_t end_record(MapWriter *writer) {
    uint32_t start = writer->record_start, length = writer->bytes.count - start, hash = length;
    const uint8_t *bytes = writer->bytes.items;
    for (uint32_t i = 0; i < length; i++) hash = hash * 31 + bytes[start + i];
    uint32_t *earlier = &writer->recent[hash * 0x9e3779b1U >> (32 - MAP_RECENT_BITS)];
    if (*earlier && *earlier - 1 + length <= start && memcmp(bytes + *earlier - 1, bytes + start, length) == 0) {
        writer->bytes.count = start;
    } else {
        *earlier = start + 1;
    }
    return *earlier - 1;
}

void map_begin_scope(MapWriter *writer, const Scope *scope) {
    writer->record_start = writer->bytes.count;
    write_number(writer, scope->caller);
    write_word(writer, narrow(scope->method));
    write_number(writer, scope->bci);
    write_number(writer, scope->slot_count);
}

void map_add_value(MapWriter *writer, ScopeValue value) {
    write_number(writer, (uint64_t)value.payload << SOURCE_BITS | value.source);
}

uint32_t map_end_scope(MapWriter *writer) { return end_record(writer) + 1; }

uint32_t map_add_safepoint(MapWriter *writer, const Safepoint *safepoint, const Location *refs) {
    writer->record_start = writer->bytes.count;
    write_byte(writer, safepoint->mode | safepoint->on_throw << ON_THROW_SHIFT | safepoint->guess << GUESS_SHIFT |
                           (safepoint->objects ? HAS_OBJECTS : 0));
    if (safepoint->on_throw == THROW_LANDS) write_word(writer, 0);
    if (safepoint->mode == RESUME_AFTER_CALL) write_number(writer, safepoint->result);
    write_number(writer, safepoint->scope);
    if (safepoint->objects) write_number(writer, safepoint->objects);
    write_number(writer, safepoint->ref_count);
    for (uint32_t i = 0; i < safepoint->ref_count; i++) write_number(writer, refs[i]);
    return safepoint->on_throw == THROW_LANDS ? writer->record_start : end_record(writer);
}

void map_set_landing_pad(MapWriter *writer, uint32_t map, uint32_t offset) {
    memcpy(writer->bytes.items + map + 1, &offset, sizeof(offset));
}
