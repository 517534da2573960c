// What compiled code holds where at each place at which it can stop, as Code.maps has it: written and read here only.
//
// Maps are streams of variable-length numbers. Equal maps, and equal scopes, are stored once for each Code.
#pragma once

#include "base/vector.h"
#include "compiler/guess.h"
#include "compiler/target.h"
#include "interpreter/interpreter.h"
#include "method_area/code.h"

// What an exception does to the frame.
typedef enum OnThrow { THROW_DROPS_FRAME, THROW_DEOPTIMIZES, THROW_LANDS } OnThrow;

typedef struct Safepoint {
    ResumeMode mode;  // RESUME_THROW where the frame can be deoptimized only by an exception.
    OnThrow on_throw;
    Guess guess;           // What getting here proves wrong.
    Location result;       // For RESUME_AFTER_CALL.
    uint32_t landing_pad;  // For THROW_LANDS: its offset in the code.
    uint32_t scope;        // The innermost.
    uint32_t objects;      // The scope of the first virtual object, or NO_SCOPE.
    uint32_t ref_count;
    const uint8_t *refs;  // Read with safepoint_next_ref.
} Safepoint;

// One of the methods that are active at a safepoint.
typedef struct Scope {
    uint32_t caller;  // The scope that it is inlined in, or NO_SCOPE.
    Method *method;
    uint32_t bci, slot_count;
    const uint8_t *values;  // Read with scope_next_value.
} Scope;

enum { NO_SCOPE = 0 };

// A virtual object is written as a scope too: `caller` is the next object, `method` the Class and `bci` the object's
// number. These values come first. Then for each field or element that needs a store come its place and its value.
enum { OBJECT_LOCK_DEPTH, OBJECT_LENGTH, OBJECT_ORIGIN, OBJECT_HEADER_VALUES };
enum { PLACE_OFFSET_SHIFT = 8 };  // Below the offset is the BasicType.

// Where the contents of an interpreter's slot come from. A wide value fills two slots.
typedef enum ValueSource {
    SOURCE_INT,  // The payload itself.
    SOURCE_PINNED_REF,
    SOURCE_INT_AT,  // The payload is a Location.
    SOURCE_REF_AT,
    SOURCE_WIDE_AT,
    SOURCE_VIRTUAL,  // The payload is the number of a virtual object.
} ValueSource;

typedef struct ScopeValue {
    ValueSource source;
    uint32_t payload;
} ScopeValue;

// The map of the safepoint with this return address, or NULL.
const uint8_t *safepoint_find(const Code *code, uintptr_t return_address);
Safepoint safepoint_read(const uint8_t *map);
Location safepoint_next_ref(Safepoint *safepoint);
Scope scope_read(const Code *code, uint32_t number);
ScopeValue scope_next_value(Scope *scope);

enum { MAP_RECENT_BITS = 8 };

typedef struct MapWriter {
    Arena *arena;
    VECTOR(uint8_t) bytes;
    uint32_t record_start;
    uint32_t recent[1 << MAP_RECENT_BITS];  // Where earlier records start, plus one, by their hash.
} MapWriter;

// A scope is written as its head, its values and its end, which gives its number. Its caller must be complete.
void map_begin_scope(MapWriter *writer, const Scope *scope);
void map_add_value(MapWriter *writer, ScopeValue value);
uint32_t map_end_scope(MapWriter *writer);

// Returns where the map starts. Ignores `landing_pad`, which map_set_landing_pad fills in once the code is laid out.
uint32_t map_add_safepoint(MapWriter *writer, const Safepoint *safepoint, const Location *refs);
void map_set_landing_pad(MapWriter *writer, uint32_t map, uint32_t offset);
