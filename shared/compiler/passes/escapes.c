// In a job's code the paths that were never taken are checks, whose states let nothing escape.
#include "compiler/passes/escapes.h"

enum { LONGEST_ARRAY = 16, MOST_PLACES = 24, MOST_ESCAPES = 4 };

// The access controller finds its contexts in frames, by walking the stack.
static bool is_seen_by_the_vm(const Class *klass) {
    return klass->kind != KIND_INSTANCE || klass->has_finalizer ||
           klass->name == SYMBOL("java/security/AccessControlContext");
}

static bool is_candidate(const Node *node) {
    if (node->op == IR_NEW) return !is_seen_by_the_vm(node->klass);
    if (node->op != IR_NEW_ARRAY) return node->op == IR_BOXED;
    return node_is_constant(node->inputs[0]) && (uint64_t)node->inputs[0]->constant <= LONGEST_ARRAY;
}

static void add_candidate(Graph *graph, LocalObjects *objects, Node *node) {
    VirtualObject *shape = ARENA_NEW(graph->arena, VirtualObject);
    shape->klass = node->bound;
    if (node->op == IR_NEW_ARRAY) shape->length = (int32_t)node->inputs[0]->constant;
    if (node->op == IR_BOXED) {
        const Field *value = node->location;
        shape->origin = ORIGIN_VALUE_OF;
        VECTOR_PUSH(graph->arena, &shape->places, (Place){value->offset, value->type, NULL});
    }
    VECTOR_PUSH(graph->arena, &objects->list, (LocalObject){.allocation = node, .shape = shape});
    if (!objects->numbers) objects->numbers = ARENA_ARRAY(graph->arena, uint32_t, objects->node_count);
    objects->numbers[node->id] = objects->list.count;
}

uint32_t find_place_at(const VirtualObject *shape, int64_t offset) {
    uint32_t i = 0;
    while (i < shape->places.count && shape->places.items[i].offset != offset) i++;
    return i;
}

// A path that a failing check cuts off may access anything.
static bool is_within(const VirtualObject *shape, const Node *access) {
    size_t size = class_is_array(shape->klass) ? array_size(shape->klass, shape->length) : shape->klass->instance_size;
    return (size_t)access->offset + type_size(access->access) <= size;
}

static bool note_access(Graph *graph, LocalObject *object, const Node *access) {
    VirtualObject *shape = object->shape;
    if (!access->location || node_index(access) || !is_within(shape, access)) return false;
    uint32_t index = find_place_at(shape, access->offset);
    if (index == shape->places.count)
        VECTOR_PUSH(graph->arena, &shape->places, (Place){(uint32_t)access->offset, access->access, NULL});
    Place *place = &shape->places.items[index];
    object->is_hopeless |= place->access != access->access || index == MOST_PLACES;
    if (access->op == IR_STORE) {
        object->last_written = access->block->id;
        place->store = access;
    }
    return true;
}

// Whether `user` can do without the object, which is its input `index`.
static bool note_use(Graph *graph, LocalObject *object, const Node *user, uint32_t index) {
    // Other code may have the same box.
    if (object->shape->origin == ORIGIN_VALUE_OF) return false;
    switch (user->op) {
    case IR_LOAD:
    case IR_STORE: return index == node_base_position(user) && note_access(graph, object, user);
    case IR_MARK_CARD:
    case IR_FENCE: return true;
    case IR_MONITOR_ENTER:
    case IR_MONITOR_EXIT: return object->is_locked = true;
    case IR_COMPARE:
    case IR_SELECT:
    case IR_CHECK:
    case IR_BRANCH: return index < 2 && user->condition <= COND_NE;
    default: return false;
    }
}

static void note_uses(Graph *graph, const LocalObjects *objects, const Node *user) {
    for (uint32_t i = 0; i < user->input_count; i++) {
        LocalObject *object = local_object_of(objects, user->inputs[i]);
        if (!object || object->is_hopeless || note_use(graph, object, user, i)) continue;
        Block *block = block_of_use(user, i);
        object->is_hopeless = graph->use != CODE_FOR_JOB || block == object->allocation->block ||
                              object->shape->origin != ORIGIN_NEW || object->escapes.count == MOST_ESCAPES;
        if (!object->is_hopeless) VECTOR_PUSH(graph->arena, &object->escapes, block);
    }
}

// How often `object` is locked after `block`, given that before it; negative if it is released too often.
static int32_t lock_depth_after(const Block *block, const Node *object, int32_t depth) {
    for (const Node *node = block->first; node && depth >= 0; node = node->next) {
        if (node->op == IR_MONITOR_ENTER && node->inputs[0] == object) depth++;
        if (node->op == IR_MONITOR_EXIT && node->inputs[0] == object) depth--;
    }
    return depth;
}

// Whether all paths to each place lock the object equally often.
static bool is_locked_evenly(Graph *graph, const Node *object) {
    int32_t *depths = ARENA_ARRAY(graph->arena, int32_t, graph->blocks.count);
    uint32_t mark = object->block->mark = graph_new_mark(graph);
    GRAPH_EACH (block, graph) {
        if (block->mark != mark) continue;
        int32_t depth = lock_depth_after(block, object, depths[block->id]);
        if (depth < 0) return false;
        VECTOR_EACH (successor, &block->successors) {
            if (*successor == object->block || !block_dominates(object->block, *successor)) continue;
            if ((*successor)->mark == mark && depths[(*successor)->id] != depth) return false;
            (*successor)->mark = mark;
            depths[(*successor)->id] = depth;
        }
    }
    return true;
}

static void keep_local(Graph *graph, LocalObjects *objects) {
    uint32_t kept = 0;
    VECTOR_EACH (object, &objects->list) {
        bool stays = !object->is_hopeless && !object->escapes.count && kept < MOST_LOCAL_OBJECTS &&
                     (!object->is_locked || is_locked_evenly(graph, object->allocation));
        objects->numbers[object->allocation->id] = stays ? kept + 1 : 0;
        if (stays) objects->list.items[kept++] = *object;
    }
    objects->list.count = kept;
}

static LocalObjects find_candidates(Graph *graph) {
    LocalObjects objects = {.node_count = graph->node_count};
    GRAPH_EACH (block, graph) {
        BLOCK_EACH (node, block) {
            if (is_candidate(node)) add_candidate(graph, &objects, node);
        }
    }
    if (!objects.list.count) return objects;
    GRAPH_EACH (block, graph) {
        BLOCK_EACH (node, block) note_uses(graph, &objects, node);
    }
    return objects;
}

LocalObjects find_local_objects(Graph *graph) {
    LocalObjects objects = find_candidates(graph);
    bool has_sunk = false;
    VECTOR_EACH (object, &objects.list) {
        if (object->escapes.count && !object->is_hopeless && !object->is_locked)
            has_sunk |= sink_allocation(graph, object);
    }
    if (has_sunk) objects = find_candidates(graph);
    keep_local(graph, &objects);
    return objects;
}
