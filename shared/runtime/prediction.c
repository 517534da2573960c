#include "runtime/prediction.h"

#include "method_area/loader_slot.h"
#include "runtime/frame.h"
#include "runtime/loading.h"
#include "runtime/package_access.h"
#include "runtime/resolve.h"
#include "runtime/upcalls.h"

bool prediction_replay(Thread *t, const Class *klass) {
    for (const Narrow *next = klass->prerequisites; next && *next; next++) {
        const Class *predicted = widen(*next);
        if (class_load(t, klass->loader, predicted->name) != predicted) return false;
    }
    return true;
}

// The entry keeps the class, so that a security manager is asked once at most.
static void resolve_restricted(Thread *t, Class *from, uint32_t index, uint8_t *guard) {
    const Class *found = resolve_class(t, from, index);
    if (found && found != from->predicted[index]) prediction_failed(t, from);
    if (found == from->predicted[index]) STORE_RELEASE(guard, 1);
}

void prediction_resolve(Thread *t, const Constant *entry) {
    FrameWalker walker = frames_of(t);
    CHECK(frames_next(&walker));
    Class *from = walker.method->holder;
    uint32_t index = (uint32_t)(entry - from->file->constants);
    uint8_t *access_guard = package_access_find_guard(entry);
    if (access_guard) {
        resolve_restricted(t, from, index, access_guard);
        return;
    }
    ConstantTag tag = from->file->tags[index];
    const void *found = tag == CONSTANT_CLASS   ? (void *)resolve_class_afresh(t, from, index)
                        : tag == CONSTANT_FIELD ? (void *)resolve_field(t, from, index)
                                                : (void *)resolve_method(t, from, index);
    if (found && !loader_slot_confirm(from->loader->slot, tag == CONSTANT_CLASS ? class_element(found) : found))
        prediction_failed(t, from);
}

void prediction_failed(Thread *t, Class *klass) {
    klass->mispredicted = true;
    compiler_drop_mispredicted(t);
}

void prediction_set_prerequisites(Class *klass, Class *const *classes, uint32_t count) {
    SCRATCH_ARENA(scratch);
    Narrow *list = ARENA_ARRAY(&scratch, Narrow, count + 1);
    uint32_t length = 0;
    Table listed = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Class *element = class_element(classes[i]);
        if (!element->file || element == klass || table_get(&listed, element)) continue;
        table_put(&listed, &scratch, element, element);
        list[length++] = narrow(element);
    }
    if (length) klass->prerequisites = arena_copy(&klass->loader->constant, list, (length + 1) * sizeof(Narrow));
}
