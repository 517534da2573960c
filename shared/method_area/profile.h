// What the interpreter has seen a method do. A profile has one cell for each byte of bytecode, so an instruction's
// cells start at its bci. Updates race, and a layer's profiles come from hints: they guide, and prove nothing.
#pragma once

#include "method_area/class.h"

// The cells of a conditional branch.
enum { PROFILE_TAKEN, PROFILE_NOT_TAKEN };

// The cells of an invoke, checkcast and instanceof. Where there is a receiver or operand, the first two classes seen
// (Narrow, or 0) follow the count, whose top bit says that there were others too.
enum { PROFILE_COUNT, PROFILE_FIRST_CLASS, PROFILE_SECOND_CLASS };
#define PROFILE_MANY_CLASSES 0x80000000U

// The cell after the last instruction's counts calls of the method; the next, exceptions that its handlers caught.
// In a kept profile, the last counts the calls on receivers that no layer can name, such as generated classes.
enum { PROFILE_CALLS, PROFILE_CATCHES, PROFILE_UNNAMED, PROFILE_METHOD_CELLS };

static inline uint32_t profile_length(const Method *method) { return method->info->code_length + PROFILE_METHOD_CELLS; }

// The method's profile, created empty if it has none. Any thread; never collects.
ProfileCell *profile_of(Method *method);

// Calls `visit` for each method of a built-in loader or a layer that has got its profile in this process, oldest first.
// Any thread; `visit` may not make profiles.
void profiles_visit(void (*visit)(Method *method, void *context), void *context);

// Whether the instruction with this opcode has class cells.
bool profile_has_classes(uint8_t opcode);

// Adds one profile of `method` to another.
void profile_add(const Method *method, ProfileCell *sum, const ProfileCell *cells);

// For the builder: puts a copy of the method's profile into the layer, where only a job that compiles it will look.
void profile_keep(Method *method);

// All that is known of `method`, from earlier runs and from this one; perhaps in `arena`. NULL if it has no profile.
const ProfileCell *profile_for_compiler(Arena *arena, const Method *method);
static inline bool method_has_profile(const Method *method) { return method->profile || method->kept_profile; }

// Whether the method would be compiled better after being interpreted for a while, now that it has been called so
// often: this process has not seen it run, and the earlier ones have seen less than that and little in all, or could
// not tell all that they saw.
static inline bool profile_is_thinner_than(const Method *method, uint32_t calls) {
    enum { ENOUGH_CALLS = 200 };
    if (method->profile) return false;
    const ProfileCell *kept = widen(method->kept_profile);
    if (!kept) return true;
    const ProfileCell *totals = kept + method->info->code_length;
    return totals[PROFILE_CALLS] < MIN(calls, ENOUGH_CALLS) ||
           (totals[PROFILE_UNNAMED] >= ENOUGH_CALLS && calls >= ENOUGH_CALLS);
}

static inline void profile_note_class(ProfileCell *cells, Narrow klass) {
    cells[PROFILE_COUNT]++;
    if (cells[PROFILE_FIRST_CLASS] == klass || cells[PROFILE_SECOND_CLASS] == klass) return;
    if (!cells[PROFILE_FIRST_CLASS]) {
        cells[PROFILE_FIRST_CLASS] = klass;
    } else if (!cells[PROFILE_SECOND_CLASS]) {
        cells[PROFILE_SECOND_CLASS] = klass;
    } else {
        cells[PROFILE_COUNT] |= PROFILE_MANY_CLASSES;
    }
}
