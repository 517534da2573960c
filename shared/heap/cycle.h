// The low-pause collector's cycle over the old generation:
//
//   initial mark    in a young pause: the roots
//   marking         on the collector's thread
//   remark          in a young pause: what has changed. If that takes too long, marking goes on and there is another.
//   sweeping        on the collector's thread
//   defragmenting   in young pauses, if it is needed
//
// When the program is about to outrun that thread, pauses do some of its work.
#pragma once

#include "heap/spaces.h"

typedef enum Phase { PHASE_IDLE, PHASE_MARKING, PHASE_REMARK_DUE, PHASE_SWEEPING, PHASE_DEFRAGMENTING } Phase;

Phase cycle_phase(void);

// For the collector's thread, or in a pause: does a small piece of work. Returns false if there is none.
bool cycle_step(void);

// Whether the cycle cannot go on until there is a pause. Any running thread.
bool cycle_wants_pause(void);

// Has a cycle begin soon that finds all that is dead by now. For the collector's thread, or in a pause.
void cycle_request(void);
bool cycle_is_requested(void);

// The rest is for pauses.

// What the cycle makes of the next young collection.
typedef struct CyclePlan {
    const char *kind, *cause;  // For the log. NULL leaves it an ordinary one.
    bool begins_marking, promotes_all;
} CyclePlan;

CyclePlan cycle_before_young(void);
void cycle_after_young(const CyclePlan *plan, int64_t pause_start);

// Just after a young collection: marks and sweeps to the end.
void cycle_hurry(void);

// Before a full collection, which does all that the cycle would have done.
void cycle_abandon(void);

// Sets Heap.old_threshold, at which the next cycle begins.
void cycle_set_threshold(void);
