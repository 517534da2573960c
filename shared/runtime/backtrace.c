#include "runtime/backtrace.h"

#include "runtime/allocate.h"
#include "runtime/compiled_frame.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include <string.h>

#define THROWABLE(field) KNOWN_OFFSET("java/lang/Throwable", field)
#define ELEMENT(field) KNOWN_OFFSET("java/lang/StackTraceElement", field)

// Throwable.backtrace is an int[] with a flag for backtrace_starts_at_origin and then the TraceFrames. If some belong
// to loaders that could die, it is an Object[] that holds that array and then those loaders.
enum { PACKED_AT_ORIGIN, PACKED_FRAMES, INTS_PER_FRAME = sizeof(TraceFrame) / sizeof(int32_t) };

uint32_t trace_capture(FrameWalker walker, TraceFrame *frames) {
    uint32_t count = 0;
    while (count < TRACE_MAX_DEPTH && frames_next(&walker)) {
        if (!method_is_hidden(walker.method)) frames[count++] = (TraceFrame){narrow(walker.method), walker.bci};
        if (walker.compiled.code)
            count += compiled_frames_capture_rest(&walker, frames + count, TRACE_MAX_DEPTH - count);
    }
    return count;
}

// Moves `walker` past the frames of methods called `name` that instances of `klass` inherit or have.
static void skip_own_frames(FrameWalker *walker, const Class *klass, const Symbol *name) {
    for (FrameWalker ahead = *walker; frames_next(&ahead); *walker = ahead) {
        if (ahead.method->name != name || !class_is_subtype(klass, ahead.method->holder)) return;
    }
}

int32_t trace_hold_loaders(Thread *t, const TraceFrame *frames, uint32_t count) {
    const Ref *first = t->handle_top;
    const Loader *previous = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const Loader *loader = ((const Method *)widen(frames[i].method))->holder->loader;
        if (loader == previous || loader->kind != LOADER_CUSTOM) continue;
        previous = loader;
        const Ref *held = first;
        while (held < t->handle_top && *held != *loader->object) held++;
        if (held == t->handle_top) handle_new(t, *loader->object);
    }
    return (int32_t)(t->handle_top - first);
}

static Ref backtrace_new(Thread *t, const TraceFrame *frames, uint32_t count, bool at_origin, ArrayMaker make_array) {
    HANDLE_SCOPE(t);
    int32_t length = PACKED_FRAMES + INTS_PER_FRAME * (int32_t)count;
    Handle packed = handle_new(t, make_array(t, primitive_array_class(TYPE_INT), length));
    if (!*packed) return 0;
    ARRAY_DATA(int32_t, *packed)[PACKED_AT_ORIGIN] = at_origin;
    memcpy(ARRAY_DATA(int32_t, *packed) + PACKED_FRAMES, frames, count * sizeof(TraceFrame));
    int32_t loader_count = trace_hold_loaders(t, frames, count);
    if (loader_count == 0) return *packed;
    Ref holder = make_array(t, KNOWN_CLASS("[Ljava/lang/Object;"), 1 + loader_count);
    for (int32_t i = 0; holder && i <= loader_count; i++) array_store_ref(holder, i, packed[i]);
    return holder;
}

void backtrace_fill(Thread *t, Handle throwable, ArrayMaker make_array) {
    FrameWalker walker = frames_of(t);
    skip_own_frames(&walker, object_class(*throwable), SYMBOL("fillInStackTrace"));
    skip_own_frames(&walker, object_class(*throwable), SYMBOL("<init>"));
    FrameWalker origin = walker;
    bool at_origin = frames_next(&origin) && !method_is_hidden(origin.method);

    TraceFrame frames[TRACE_MAX_DEPTH];
    uint32_t count = trace_capture(walker, frames);
    Ref backtrace = backtrace_new(t, frames, count, at_origin, make_array);
    if (!backtrace) exception_take(t);
    object_store_ref(*throwable, THROWABLE("backtrace"), backtrace);
    FIELD(int32_t, *throwable, THROWABLE("depth")) = backtrace ? (int32_t)count : 0;
}

// The int[] of `throwable`, or 0.
static Ref packed_frames(Ref throwable) {
    Ref backtrace = FIELD(Ref, throwable, THROWABLE("backtrace"));
    bool has_loaders = backtrace && object_class(backtrace)->kind == KIND_REFERENCE_ARRAY;
    return has_loaders ? ARRAY_DATA(Ref, backtrace)[0] : backtrace;
}

TraceFrame backtrace_frame(Ref throwable, int32_t index) {
    return ((const TraceFrame *)(ARRAY_DATA(int32_t, packed_frames(throwable)) + PACKED_FRAMES))[index];
}

bool backtrace_starts_at_origin(Ref throwable) {
    Ref packed = packed_frames(throwable);
    return packed && ARRAY_DATA(int32_t, packed)[PACKED_AT_ORIGIN];
}

// Leaves the field null if `text` is NULL.
static bool store_text(Thread *t, Handle element, size_t offset, const Symbol *text) {
    if (!text) return true;
    Ref string = string_intern_symbol(t, text);
    if (string) object_store_ref(*element, offset, string);
    return string;
}

bool trace_element_fill(Thread *t, Handle element, TraceFrame frame) {
    enum { NATIVE_LINE = -2 };
    const Method *method = widen(frame.method);
    const Class *holder = method->holder;
    FIELD(int32_t, *element, ELEMENT("lineNumber")) =
        frame.bci < 0 ? NATIVE_LINE : classfile_line_number(holder->file, method->info, (uint32_t)frame.bci);
    object_store_ref(*element, ELEMENT("declaringClassObject"), class_mirror(holder));
    Ref loader = *holder->loader->object;
    if (loader) {
        Ref name = FIELD(Ref, loader, KNOWN_OFFSET("java/lang/ClassLoader", "name"));
        object_store_ref(*element, ELEMENT("classLoaderName"), name);
    }
    SCRATCH_ARENA(arena);
    const Module *module = class_module(holder);
    return store_text(t, element, ELEMENT("declaringClass"), symbol_of(class_external_name(&arena, holder))) &&
           store_text(t, element, ELEMENT("methodName"), method->name) &&
           store_text(t, element, ELEMENT("fileName"), holder->file->source_file) &&
           store_text(t, element, ELEMENT("moduleName"), module->name) &&
           store_text(t, element, ELEMENT("moduleVersion"), module->version);
}

void trace_frame_print(FILE *out, TraceFrame frame) {
    SCRATCH_ARENA(arena);
    const Method *method = widen(frame.method);
    const ClassFile *file = method->holder->file;
    fprintf(out, "\tat %s.%s(", class_external_name(&arena, method->holder), method->name->text);
    int32_t line = frame.bci < 0 ? -1 : classfile_line_number(file, method->info, (uint32_t)frame.bci);
    fputs(frame.bci < 0 ? "Native Method" : file->source_file ? file->source_file->text : "Unknown Source", out);
    if (line >= 0) fprintf(out, ":%d", line);
    fputs(")\n", out);
}

void throwable_print(FILE *out, Ref throwable) {
    enum { MAX_CAUSES = 16 };  // They may form a cycle.
    SCRATCH_ARENA(arena);
    for (int causes = 0; throwable && causes < MAX_CAUSES; causes++) {
        Ref message = FIELD(Ref, throwable, THROWABLE("detailMessage"));
        AUTO_FREE char *text = message ? string_to_utf8(message) : NULL;
        fprintf(out, "%s%s%s%s\n", causes ? "Caused by: " : "", class_external_name(&arena, object_class(throwable)),
                text ? ": " : "", text ? text : "");
        for (int32_t i = 0; i < FIELD(int32_t, throwable, THROWABLE("depth")); i++)
            trace_frame_print(out, backtrace_frame(throwable, i));
        Ref cause = FIELD(Ref, throwable, THROWABLE("cause"));
        throwable = cause == throwable ? 0 : cause;
    }
}

Ref trace_elements_new(Thread *t, const TraceFrame *frames, uint32_t count) {
    HANDLE_SCOPE(t);
    Class *element_class = KNOWN_CLASS("java/lang/StackTraceElement");
    if (!class_initialize(t, element_class)) return 0;
    Handle elements = handle_new(t, array_new(t, class_array_of(element_class), (int32_t)count));
    Handle element = handle_new(t, 0);
    for (uint32_t i = 0; *elements && i < count; i++) {
        *element = object_new(t, element_class);
        if (!*element || !trace_element_fill(t, element, frames[i])) return 0;
        array_store_ref(*elements, (int32_t)i, *element);
    }
    return *elements;
}
