#include "compiler/weak_order.h"

enum { UNVISITED = 0, PLACED = INT32_MAX };

// The order is filled in from its end, as Tarjan's search finishes components.
typedef struct Search {
    const IndexList *successors;
    uint32_t *numbers, *stack, *vertices, *loop_end;
    uint32_t last_number, stack_size, first_placed;
} Search;

static uint32_t visit(Search *search, uint32_t vertex);

// Without its header, a component falls apart into the loops within it.
static void place_loop_body(Search *search, uint32_t header) {
    for (uint32_t member; (member = search->stack[--search->stack_size]) != header;)
        search->numbers[member] = UNVISITED;
    uint32_t end = search->first_placed;
    VECTOR_EACH (successor, &search->successors[header]) {
        if (search->numbers[*successor] == UNVISITED) visit(search, *successor);
    }
    search->loop_end[search->first_placed - 1] = end;
}

// Returns the lowest number that can be reached from `vertex` among those on the stack.
static uint32_t visit(Search *search, uint32_t vertex) {
    search->stack[search->stack_size++] = vertex;
    uint32_t number = search->numbers[vertex] = ++search->last_number;
    uint32_t lowest = PLACED;
    VECTOR_EACH (successor, &search->successors[vertex]) {
        uint32_t reached = search->numbers[*successor];
        if (reached == UNVISITED) reached = visit(search, *successor);
        lowest = MIN(lowest, reached);
    }
    if (lowest < number) return lowest;
    search->numbers[vertex] = PLACED;
    if (lowest == number) {
        place_loop_body(search, vertex);
    } else {
        search->stack_size--;
    }
    search->vertices[--search->first_placed] = vertex;
    return PLACED;
}

WeakOrder weak_order(Arena *arena, const IndexList *successors, uint32_t count) {
    size_t length = count;
    uint32_t *space = ARENA_ARRAY(arena, uint32_t, 4 * length);
    Search search = {successors, space, space + length, space + 2 * length, space + 3 * length, 0, 0, count};
    visit(&search, 0);
    uint32_t first = search.first_placed;
    for (uint32_t i = first; i < count; i++) {
        if (search.loop_end[i]) search.loop_end[i] -= first;
    }
    return (WeakOrder){count - first, search.vertices + first, search.loop_end + first};
}
