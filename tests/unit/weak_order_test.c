// The order that the compiler translates and emits blocks in, on every graph of four vertices.
#include "compiler/weak_order.h"
#include "tests/unit/unit.h"

enum { VERTICES = 4, UNPLACED = -1 };

static bool has_edge(uint32_t edges, uint32_t from, uint32_t to) { return edges >> (from * VERTICES + to) & 1; }

static bool keeps_its_promises(uint32_t edges, WeakOrder order) {
    int position[VERTICES] = {UNPLACED, UNPLACED, UNPLACED, UNPLACED};
    for (uint32_t i = 0; i < order.count; i++) {
        if (position[order.vertices[i]] != UNPLACED) return false;
        position[order.vertices[i]] = (int)i;
        for (uint32_t inner = i; inner < order.loop_end[i]; inner++) {
            if (order.loop_end[inner] > order.loop_end[i]) return false;
        }
    }
    for (uint32_t i = 0; i < order.count; i++) {
        for (uint32_t to = 0; to < VERTICES; to++) {
            if (!has_edge(edges, order.vertices[i], to)) continue;
            if (position[to] == UNPLACED || (position[to] <= (int)i && order.loop_end[position[to]] <= i)) return false;
        }
    }
    return position[0] == 0;
}

START_TEST(loops_nest_and_every_way_back_leads_to_a_header) {
    for (uint32_t edges = 0; edges < 1 << VERTICES * VERTICES; edges++) {
        SCRATCH_ARENA(arena);
        IndexList successors[VERTICES] = {0};
        for (uint32_t i = 0; i < VERTICES * VERTICES; i++) {
            if (has_edge(edges, i / VERTICES, i % VERTICES))
                VECTOR_PUSH(&arena, &successors[i / VERTICES], i % VERTICES);
        }
        if (!keeps_its_promises(edges, weak_order(&arena, successors, VERTICES))) ck_abort_msg("edges %#x", edges);
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("weak order");
    TCase *tests = tcase_create("small graphs");
    tcase_add_test(tests, loops_nest_and_every_way_back_leads_to_a_header);
    suite_add_tcase(suite, tests);
    return suite;
}
