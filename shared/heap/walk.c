#include "heap/walk.h"

#include "heap/collector.h"
#include "heap/marks.h"
#include "heap/roots.h"
#include "heap/scan.h"

static RefVisitor on_place;
static Ref *work_top;

static void follow(Ref *place, void *holder) {
    if (!*place) return;
    if (on_place) on_place(place, holder);
    if (heap_is_pinned(*place) || is_marked(*place)) return;
    marks_set(*place, 1);
    *work_top++ = *place;
}

static void visit_object(const HeapWalk *walk, Ref object) {
    if (walk->on_object) walk->on_object(object, walk->context);
    scan_object(object, false, follow, object_at(object));
}

void heap_walk(const HeapWalk *walk) {
    on_place = walk->on_place;
    work_top = heap.work;
    for (uint8_t *at = pinned_start(); at < pinned_top(); at += object_size(object_ref(at)))
        visit_object(walk, object_ref(at));
    roots_visit_strong(follow, NULL);
    roots_visit_custom_loaders(follow, NULL);
    roots_visit_weak(follow, NULL);
    follow(heap_pending_references(), NULL);
    while (work_top > heap.work) visit_object(walk, *--work_top);
    marks_clear();
}
