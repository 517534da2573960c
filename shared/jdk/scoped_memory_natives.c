// Closing a memory scope that threads share.
#include "jni/jni_support.h"
#include "runtime/frame.h"
#include "runtime/known.h"

// Sets the bool at `context` if another thread is in the middle of an access, to whichever scope.
static void find_access(Thread *t, void *context) {
    const Class *accessor = KNOWN_CLASS("jdk/internal/misc/ScopedMemoryAccess");
    for (const Thread *other = threads_first(); other; other = other->next) {
        for (FrameWalker walker = frames_of(other); other != t && frames_next(&walker);) {
            if (walker.method->holder == accessor && walker.method->name != SYMBOL("closeScope0") &&
                walker.method->name != SYMBOL("closeScope"))
                *(bool *)context = true;
        }
    }
}

// The scope is marked as closing, so accesses that start from now on fail. Those under way get a few chances to end.
static Value close_scope(Thread *t, Slot *arguments UNUSED) {
    enum { ATTEMPTS = 100 };
    bool busy = true;
    for (int attempt = 0; busy && attempt < ATTEMPTS; attempt++) {
        busy = false;
        safepoint_run(t, find_access, &busy);
    }
    return (Value){.i = !busy};
}

static Value register_natives(Thread *t UNUSED, Slot *arguments UNUSED) { return NO_VALUE; }

static const NativeMethod methods[] = {
    {"registerNatives", "()V", register_natives, NULL},
    {"closeScope0",
     "(Ljdk/internal/misc/ScopedMemoryAccess$Scope;Ljdk/internal/misc/ScopedMemoryAccess$Scope$ScopedAccessError;)Z",
     close_scope, NULL},
};
NATIVE_CLASS("jdk/internal/misc/ScopedMemoryAccess", methods);
