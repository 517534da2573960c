#include "heap/cycle.h"

#include "heap/defragment.h"
#include "heap/marker.h"
#include "heap/pauses.h"
#include "heap/report.h"
#include "heap/sweeper.h"

enum {
    PATIENT_REMARKS = 6,      // After so many have run out of time, each further one gets more.
    STRESS_CYCLE_PERIOD = 8,  // In stress mode, a cycle begins after so many young collections.
};

static Phase phase;
static Event event;  // The concurrent phase that is under way.
static uint32_t cycles_begun, cycles_wanted, cycles_marked;
static uint32_t remarks;
static size_t used_at_start;
static size_t used_at_first_batch;  // 0 before that.
static size_t growth;               // Of the old generation during the last marking.
static int64_t last_pause_end;

Phase cycle_phase(void) { return phase; }

void cycle_request(void) { cycles_wanted = cycles_begun + 1; }
bool cycle_is_requested(void) { return cycles_wanted > cycles_begun; }

uint32_t heap_awaited_cycle(void) { return cycles_wanted; }
bool heap_has_marked_cycle(uint32_t cycle) { return cycles_marked >= cycle; }

bool cycle_step(void) {
    if (phase == PHASE_MARKING) {
        if (!marker_step()) phase = PHASE_REMARK_DUE;
        return true;
    }
    if (phase != PHASE_SWEEPING) return false;
    if (!sweeper_step()) {
        report_phase_end(&event);
        phase = defragmentation.is_active ? PHASE_DEFRAGMENTING : PHASE_IDLE;
    }
    return true;
}

bool cycle_wants_pause(void) {
    if (phase == PHASE_DEFRAGMENTING)
        return cycle_is_requested() || monotonic_nanos() - last_pause_end > pauses_goal_nanos();
    return phase == PHASE_REMARK_DUE || (phase == PHASE_IDLE && cycle_is_requested());
}

// How much the old generation can hold beside a young one of the present size.
static size_t old_capacity(void) {
    return heap.sizes.limit -
           MIN(heap.eden_wanted + heap.eden_wanted / heap.sizes.survivor_ratio, heap.sizes.limit / 2);
}

static size_t old_pressure(void) { return old_used() + old_useless_hole_bytes(); }

// Marking is to end when the old generation has the size that is wanted, and well before it is full.
void cycle_set_threshold(void) {
    size_t live = heap.live_bytes, room = old_capacity() - MIN(live, old_capacity());
    size_t wanted = old_wanted_growth(), safe = room - MIN(2 * growth + room / 5, room);
    heap.old_threshold = live + MAX(MIN(wanted - MIN(growth, wanted / 2), safe), room / 32 < wanted ? room / 32 : 0);
    if (options.initiating_percent.is_given || !live) {
        size_t share = heap.sizes.limit / 100 * tunable(options.initiating_percent, DEFAULT_INITIATING_PERCENT);
        heap.old_threshold = options.initiating_percent.is_given ? share : MIN(share, heap.old_threshold);
    }
}

static bool is_due(void) {
    if (options.stress_gc && heap.usage.young_collections % STRESS_CYCLE_PERIOD == 0) return true;
    return cycle_is_requested() || old_pressure() > heap.old_threshold;
}

// Promotion should find the space that is dead, and not take more from the system.
static void sweep_for_promotion(void) {
    int64_t deadline = monotonic_nanos() + pauses_extra_nanos();
    size_t needed = space_used(&heap.eden) + space_used(&heap.survivors);
    while (phase == PHASE_SWEEPING && old_swept_free_bytes() < needed &&
           space_used(&heap.old) + needed > old_capacity() && monotonic_nanos() < deadline)
        cycle_step();
}

// Whether emptying regions gains less than promotion takes, and the room that is left is needed for the next marking.
static bool is_defragmenting_in_vain(void) {
    if (!used_at_first_batch) used_at_first_batch = old_pressure();
    return old_pressure() >
           MAX(used_at_first_batch, old_capacity() - MIN(2 * growth + old_capacity() / 16, old_capacity()));
}

CyclePlan cycle_before_young(void) {
    sweep_for_promotion();
    if (phase == PHASE_DEFRAGMENTING && is_defragmenting_in_vain()) defragment_end();
    if (phase == PHASE_DEFRAGMENTING) {
        defragment_choose(pauses_extra_nanos());
        if (defragmentation.last_batch) return (CyclePlan){.kind = "Young", .cause = "Mixed"};
        phase = PHASE_IDLE;
    }
    if (phase == PHASE_IDLE && is_due())
        return (CyclePlan){.kind = "Initial Mark", .begins_marking = true, .promotes_all = cycle_is_requested()};
    heap.is_sifting |= phase == PHASE_REMARK_DUE;
    return (CyclePlan){.kind = phase == PHASE_REMARK_DUE ? "Remark" : NULL};
}

static void begin_marking(void) {
    cycles_begun++;
    remarks = 0;
    used_at_start = old_pressure();
    marker_begin(MARK_OLD, heap.live_bytes > heap.sizes.limit / 4 * 3);
    marker_add_roots();
    phase = PHASE_MARKING;
    event = report_phase_start(report_new_id(), "Mark");  // Log viewers take all lines of one number for one pause.
}

static void end_marking(void) {
    marker_finish();
    report_phase_end(&event);
    cycles_marked = cycles_begun;
    heap.usage.full_collections++;
    growth = old_pressure() - MIN(used_at_start, old_pressure());
    old_note_collected(marker_marked_bytes());
    cycle_set_threshold();
    defragment_begin();
    used_at_first_batch = 0;
    sweeper_begin();
    phase = PHASE_SWEEPING;
    event = report_phase_start(event.id, "Sweep");
}

static void remark(int64_t deadline) {
    marker_add_roots();
    for (phase = PHASE_MARKING; marker_step();) {
        if (monotonic_nanos() > deadline) return;
    }
    end_marking();
}

// The share of the room that there was when marking began.
static double room_gone(void) {
    if (old_capacity() <= used_at_start) return 1;
    double start = (double)used_at_start;
    return MIN(((double)old_pressure() - start) / ((double)old_capacity() - start), 1);
}

static bool is_falling_behind(void) {
    return room_gone() > 0.5 && room_gone() >= (double)marker_marked_bytes() / (double)old_pressure();
}

// Little at first, and half the goal as the room runs out: still far less than ending the cycle in one pause.
static int64_t help_nanos(void) {
    double urgency = 2 * room_gone() - 1;
    return pauses_extra_nanos() + (int64_t)(urgency * urgency * urgency * (double)pauses_goal_nanos() / 2);
}

void cycle_after_young(const CyclePlan *plan, int64_t pause_start) {
    int64_t deadline = MAX(pause_start + pauses_young_nanos(), monotonic_nanos() + pauses_extra_nanos() / 2);
    if (plan->begins_marking) {
        begin_marking();
    } else if (phase == PHASE_REMARK_DUE) {
        remarks++;
        remark(deadline + pauses_extra_nanos() * (remarks - MIN(remarks, PATIENT_REMARKS)));
    } else if (phase == PHASE_MARKING && is_falling_behind()) {
        deadline += help_nanos();
        while (phase == PHASE_MARKING && monotonic_nanos() < deadline) cycle_step();
    } else if (phase == PHASE_DEFRAGMENTING && !defragmentation.is_active) {
        phase = PHASE_IDLE;
    } else if (options.stress_gc) {
        cycle_step();
    }
    last_pause_end = monotonic_nanos();
}

void cycle_hurry(void) {
    if (heap.is_marking) remark(INT64_MAX);
    while (cycle_step()) continue;
}

void cycle_abandon(void) {
    if (heap.is_marking) marker_abandon();
    if (phase != PHASE_IDLE && phase != PHASE_DEFRAGMENTING) {
        report_phase_end(&event);
        marks_clear();
    }
    defragment_end();
    phase = PHASE_IDLE;
    cycles_marked = cycles_begun = MAX(cycles_begun, cycles_wanted);
}
