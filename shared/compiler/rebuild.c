#include "compiler/rebuild.h"

#include "compiler/safepoint_map.h"
#include "runtime/allocate.h"
#include "runtime/boxing.h"
#include "runtime/monitor.h"

static int32_t header_value(const ResumeFrame *object, uint32_t index) { return slot_int(object->slots + index); }

static const Slot *first_value(const ResumeFrame *object) { return object->slots + OBJECT_HEADER_VALUES + 1; }

static Ref find_cached_box(const ResumeFrame *object) {
    BasicType type = box_type((Class *)object->method);
    return box_find_cached(type, slot_value(first_value(object), type));
}

// `first` is the current value of its first place, if that is a reference.
static Ref make_object(Thread *t, const ResumeFrame *object, const Ref *first) {
    Origin origin = (Origin)header_value(object, OBJECT_ORIGIN);
    if (origin == ORIGIN_FIRST_PLACE) return *first;
    Ref box = origin == ORIGIN_VALUE_OF ? find_cached_box(object) : 0;
    return box ?: object_new_surely(t, (Class *)object->method, header_value(object, OBJECT_LENGTH));
}

static void fill_object(Ref made, const ResumeFrame *object) {
    for (const Slot *slot = object->slots + OBJECT_HEADER_VALUES; slot < object->slots + object->slot_count;) {
        uint32_t offset = slot->bits >> PLACE_OFFSET_SHIFT;
        BasicType type = (BasicType)(uint8_t)slot->bits;
        if (offset) value_store(&FIELD(uint8_t, made, offset), type, slot_value(slot + 1, type));
        if (type == TYPE_REFERENCE) object_wrote_refs(made, offset, sizeof(Ref));
        slot += 1 + type_slots(type);
    }
}

static uint32_t index_of(const ResumeFrame *objects, uint32_t count, uint32_t number) {
    uint32_t index = 0;
    while (index < count && objects[index].bci != number) index++;
    CHECK(index < count);
    return index;
}

void rebuild_objects(Thread *t, const ResumeFrame *objects, uint32_t count, Slot *slots, uint32_t slot_count) {
    HANDLE_SCOPE(t);
    const Ref *kept = t->handle_top;
    for (uint32_t i = 0; i < slot_count; i++) handle_new(t, slots[i].is_ref == true ? slot_ref(&slots[i]) : 0);
    const Ref *made = t->handle_top;
    for (uint32_t i = 0; i < count; i++) {
        Handle object = handle_new(t, make_object(t, &objects[i], kept + (first_value(&objects[i]) - slots)));
        for (int32_t depth = header_value(&objects[i], OBJECT_LOCK_DEPTH); depth > 0; depth--)
            monitor_enter(t, *object);
    }
    for (uint32_t i = 0; i < slot_count; i++) {
        if (!slots[i].is_ref) continue;
        slots[i] = slot_of_ref(slots[i].is_ref == true ? kept[i] : made[index_of(objects, count, slots[i].bits)]);
    }
    for (uint32_t i = 0; i < count; i++) fill_object(made[i], &objects[i]);
}
