#include "compiler/backend/generator.h"

static bool is_read(const MoveList *moves, Location location) {
    VECTOR_EACH (move, moves) {
        if (move->from == location) return true;
    }
    return false;
}

// Writes each move between locations whose destination no other still reads. Returns one that has to wait, or NULL.
static const Move *emit_ready_moves(Generator *g, MoveList *moves) {
    const Move *waiting = NULL;
    for (bool progressed = true; progressed;) {
        progressed = false;
        waiting = NULL;
        VECTOR_EACH (move, moves) {
            if (move->from == LOCATION_NONE) continue;
            if (move->from != move->to && is_read(moves, move->to)) {
                waiting = move;
                continue;
            }
            machine_move(g, move->to, move->from, move->value->type);
            move->from = LOCATION_NONE;
            progressed = true;
        }
    }
    return waiting;
}

void moves_emit(Generator *g, MoveList *moves) {
    // What has to wait is a cycle. With one of its values set aside, all of it can go.
    for (const Move *waiting; (waiting = emit_ready_moves(g, moves));) {
        Location from = waiting->from;
        machine_move(g, SCRATCH, from, waiting->value->type);
        VECTOR_EACH (move, moves) {
            if (move->from == from) move->from = SCRATCH;
        }
    }
    VECTOR_EACH (move, moves) {
        if (!node_is_variable(move->value)) copy_value(g, move->to, move->value);
    }
}
