#include "heap/walk.h"

#include "base/machine.h"
#include "heap/collector.h"
#include "heap/roots.h"
#include "heap/scan.h"
#include <sys/mman.h>

static RefVisitor on_place;
static Ref *work_top;
static uint8_t *seen;  // A bit for each word. The marks may be in use.

static void follow(Ref *place, void *holder) {
    if (!*place) return;
    if (on_place) on_place(place, holder);
    if (heap_is_pinned(*place) || seen[*place / 8] >> *place % 8 & 1) return;
    seen[*place / 8] |= (uint8_t)(1U << *place % 8);
    *work_top++ = *place;
}

static void visit_object(const HeapWalk *walk, Ref object) {
    if (walk->on_object) walk->on_object(object, walk->context);
    scan_object(object, NULL, follow, object_at(object));
}

void heap_walk(const HeapWalk *walk) {
    on_place = walk->on_place;
    work_top = heap.work;
    size_t seen_bytes = object_ref(heap.old.top) / 8 + 1;
    seen = machine_reserve(seen_bytes);
    for (uint8_t *at = pinned_start(); at < pinned_top(); at += object_size(object_ref(at)))
        visit_object(walk, object_ref(at));
    roots_visit_strong(follow, NULL);
    roots_visit_custom_loaders(follow, NULL);
    roots_visit_weak(follow, NULL);
    follow(heap_pending_references(), NULL);
    while (work_top > heap.work) visit_object(walk, *--work_top);
    munmap(seen, seen_bytes);
}
