// Addresses in their plainest form, and loads whose value the compiler can read for itself.
#include "compiler/simplify/simplifier.h"

#include "method_area/loader.h"

// An absolute address that is a sum needs no instruction of its own.
static void split_sum(Simplifier *s, Node *access) {
    const Node *sum = node_base(access);
    if (sum->type != IR_I64 || sum->op != IR_ADD || node_index(access)) return;
    Node **inputs = ARENA_ARRAY(s->graph->arena, Node *, access->input_count + 1);
    for (uint32_t i = 0; i < access->input_count; i++) inputs[i] = access->inputs[i];
    inputs[access->input_count - 1] = sum->inputs[0];
    inputs[access->input_count++] = sum->inputs[1];
    access->inputs = inputs;
}

void fold_address(Simplifier *s, Node *access) {
    split_sum(s, access);
    Node *index = node_index(access);
    if (!index) return;
    if (index->op == IR_CONVERT && index->type == IR_I64 && index->inputs[0]->type == IR_I32 &&
        known_range(s, index->inputs[0]).low >= 0)
        index = access->inputs[access->input_count - 1] = index->inputs[0];
    bool is_sum = index->type == IR_I64 && index->op == IR_ADD && node_is_constant(index->inputs[1]);
    if (!is_sum && !node_is_constant(index)) return;
    int64_t amount = is_sum ? index->inputs[1]->constant : index->constant;
    if (amount < 0 || amount > INT32_MAX >> 4 || access->offset > INT32_MAX >> 4) return;
    access->offset += amount << access->scale;
    if (is_sum) {
        access->inputs[access->input_count - 1] = index->inputs[0];
    } else {
        access->input_count--;
        access->scale = 0;
    }
}

// Where the load reads, if that is known now.
static const void *known_address(const Node *load) {
    const Node *base = node_base(load);
    if (node_index(load)) return NULL;
    if (base->type != IR_REF) {
        bool is_known = node_is_constant(base) && base->constant;
        return is_known ? (const uint8_t *)(uintptr_t)base->constant + load->offset : NULL;
    }
    Ref object = node_object(base);
    if (!object || (size_t)load->offset + type_size(load->access) > object_size(object)) return NULL;
    return &FIELD(uint8_t, object, load->offset);
}

// An object that may move cannot be a constant, so the load stays, and says which object it gives.
static Node *fold_to_object(Simplifier *s, Node *load, Ref object) {
    // Each job makes the mirrors of a slot anew.
    bool is_mirror = load->flags & NODE_MIRROR;
    if (is_mirror && s->graph->use != CODE_FOR_JOB && mirror_class(object)->loader->slot) return NULL;
    if (heap_is_pinned(object)) {
        Node *constant = graph_constant(s->graph, IR_REF, object);
        constant->flags |= load->flags & NODE_STABLE_ELEMENTS;
        return constant;
    }
    if (s->graph->use == CODE_FOR_JOB && !load->object) {
        load->object = handle_new(s->thread, object);
        load->bound = object_class(object);
        load->flags |= NODE_IMMUTABLE | NODE_NOT_NULL | NODE_EXACT;
    }
    return NULL;
}

static Node *fold_header_load(Simplifier *s, const Node *load) {
    Node *object = node_base(load);
    if (load->flags & NODE_ARRAY_LENGTH) return object->op == IR_NEW_ARRAY ? object->inputs[0] : NULL;
    if (node_is_class_load(load)) {
        KnownType type = known_type(s, object);
        return type.exact ? graph_metadata(s->graph, type.bound) : NULL;
    }
    return load->offset == MIRROR_CLASS_OFFSET && load->access == TYPE_INT ? node_mirrored_class(object) : NULL;
}

Node *fold_load(Simplifier *s, Node *load) {
    if (node_base(load)->op == IR_BOXED && node_base(load)->location == load->location)
        return node_base(load)->inputs[1];
    if (node_base(load)->flags & NODE_STABLE_ELEMENTS && load->location) load->flags |= NODE_STABLE;
    if (!(load->flags & (NODE_IMMUTABLE | NODE_STABLE))) return NULL;
    const void *address = known_address(load);
    if (!address) return load->flags & NODE_IMMUTABLE ? fold_header_load(s, load) : NULL;
    Value value = value_load(address, load->access);
    if (!value.j && !(load->flags & NODE_IMMUTABLE)) return NULL;
    return load->type == IR_REF ? fold_to_object(s, load, value.ref) : graph_constant(s->graph, load->type, value.j);
}
