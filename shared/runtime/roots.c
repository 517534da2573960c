#include "heap/roots.h"

#include "method_area/loader.h"
#include "runtime/frame.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/monitor.h"
#include "runtime/unloading.h"

static void visit_thread(Thread *thread, RefVisitor visit, void *context) {
    visit(&thread->object, context);
    visit(&thread->exception, context);
    visit(&thread->injected_exception, context);
    visit(&thread->reentered, context);
    for (Handle handle = thread->handle_base; handle != thread->handle_top; handle++) visit(handle, context);
    frames_visit_refs(thread, visit, context);
}

void roots_visit_strong(RefVisitor visit, void *context) {
    for (LoaderKind kind = LOADER_BOOT; kind < LOADER_CUSTOM; kind++)
        loader_visit_roots(loader_builtin(kind), visit, context);
    for (Thread *thread = threads_first(); thread; thread = thread->next) visit_thread(thread, visit, context);
    global_handles_visit(false, visit, context);
    monitors_visit(visit, context);
}

void roots_visit_custom_loaders(RefVisitor visit, void *context) {
    for (Loader *loader = loaders_first(); loader; loader = loader->next) {
        if (loader->kind == LOADER_CUSTOM) loader_visit_roots(loader, visit, context);
    }
}

void roots_visit_loader(Ref loader_object, RefVisitor visit, void *context) {
    Loader *loader = widen(FIELD(Narrow, loader_object, KNOWN_OFFSET("java/lang/ClassLoader", "vmloader")));
    if (loader && loader->kind == LOADER_CUSTOM) loader_visit_roots(loader, visit, context);
}

void roots_visit_running_loaders(RefVisitor visit, void *context) {
    for (Thread *thread = threads_first(); thread; thread = thread->next) {
        for (FrameWalker walker = frames_of(thread); frames_next(&walker);)
            visit(walker.method->holder->loader->object, context);
    }
}

void roots_unload_loaders(bool (*is_live)(Ref object)) { unload_dead_loaders(is_live); }

void roots_visit_weak(RefVisitor visit, void *context) {
    global_handles_visit(true, visit, context);
    strings_visit_interned(visit, context);
}
