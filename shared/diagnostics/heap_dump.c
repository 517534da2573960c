// Names, classes and stacks come first, then every object, then the roots.
#include "diagnostics/heap_dump.h"

#include "base/futex.h"
#include "base/options.h"
#include "diagnostics/hprof_writer.h"
#include "heap/walk.h"
#include "jdk/upcalls.h"
#include "method_area/loader.h"
#include "runtime/allocate.h"
#include "runtime/backtrace.h"
#include "runtime/class_mirror.h"
#include "runtime/java_thread.h"
#include "runtime/monitor.h"
#include "runtime/safepoint.h"
#include "runtime/upcalls.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RECORD_TEXT = 1, RECORD_CLASS = 2, RECORD_FRAME = 4, RECORD_TRACE = 5 };
enum { ROOT_GLOBAL = 1, ROOT_FRAME = 3, ROOT_NATIVE_STACK = 4, ROOT_CLASS = 5, ROOT_MONITOR = 7, ROOT_THREAD = 8 };
enum { ROOT_OTHER = 0xff, ENTRY_CLASS = 0x20, ENTRY_INSTANCE, ENTRY_REFERENCE_ARRAY, ENTRY_PRIMITIVE_ARRAY };

// Objects name this trace, which is empty. A thread's trace has the thread's number, which counts on from it.
enum { EMPTY_TRACE = 1, LINE_OF_NATIVE = -3, UNKNOWN_FRAME = -1 };

typedef struct Dump {
    HprofWriter out;
    void *written_symbols;  // A tree of tsearch.
    uintptr_t frame_count;
    uint32_t thread_number;
} Dump;

static int compare_addresses(const void *a, const void *b) { return (a > b) - (a < b); }
static void keep_symbol(void *symbol UNUSED) {}

static void write_symbol(Dump *dump, const Symbol *symbol) {
    if (tfind(symbol, &dump->written_symbols, compare_addresses)) return;
    checked_allocation(tsearch(symbol, &dump->written_symbols, compare_addresses));
    hprof_record(&dump->out, RECORD_TEXT, HPROF_ID_BYTES + symbol->length);
    hprof_id(&dump->out, symbol);
    hprof_bytes(&dump->out, symbol->text, symbol->length);
}

// A class of a slot has none until it is claimed.
static bool has_mirror(const Class *klass) { return klass->kind != KIND_PRIMITIVE && klass->mirror && *klass->mirror; }

static void for_each_class(Dump *dump, void (*write)(Dump *dump, const Class *klass)) {
    for (const Loader *loader = loaders_first(); loader; loader = loader->next)
        for (const Class *klass = loader->defined; klass; klass = klass->next_in_loader)
            if (has_mirror(klass)) write(dump, klass);
}

static void for_each_thread(Dump *dump, void (*write)(Dump *dump, Thread *peer)) {
    dump->thread_number = EMPTY_TRACE;
    for (Thread *peer = threads_first(); peer; peer = peer->next) {
        if (!java_thread_is_alive(peer)) continue;
        dump->thread_number++;
        write(dump, peer);
    }
}

static void write_class_name(Dump *dump, const Class *klass) {
    write_symbol(dump, klass->name);
    for (uint32_t i = 0; i < klass->field_count; i++) write_symbol(dump, klass->fields[i].name);
    hprof_record(&dump->out, RECORD_CLASS, 8 + 2 * HPROF_ID_BYTES);
    hprof_u32(&dump->out, narrow(klass));
    hprof_ref(&dump->out, class_mirror(klass));
    hprof_u32(&dump->out, EMPTY_TRACE);
    hprof_id(&dump->out, klass->name);
}

static void write_frame(Dump *dump, TraceFrame frame) {
    const Method *method = widen(frame.method);
    const ClassFile *file = method->holder->file;
    const Symbol *texts[] = {method->name, method->descriptor, file->source_file ?: SYMBOL("Unknown Source")};
    for (size_t i = 0; i < COUNT_OF(texts); i++) write_symbol(dump, texts[i]);
    hprof_record(&dump->out, RECORD_FRAME, 8 + 4 * HPROF_ID_BYTES);
    hprof_number(&dump->out, ++dump->frame_count, HPROF_ID_BYTES);
    for (size_t i = 0; i < COUNT_OF(texts); i++) hprof_id(&dump->out, texts[i]);
    hprof_u32(&dump->out, narrow(method->holder));
    hprof_u32(&dump->out, (uint32_t)(frame.bci < 0 ? LINE_OF_NATIVE
                                                   : classfile_line_number(file, method->info, (uint32_t)frame.bci)));
}

// Of the last `depth` frames that were written.
static void write_trace(Dump *dump, uint32_t number, uint32_t thread_number, uint32_t depth) {
    hprof_record(&dump->out, RECORD_TRACE, 12 + (size_t)depth * HPROF_ID_BYTES);
    hprof_u32(&dump->out, number);
    hprof_u32(&dump->out, thread_number);
    hprof_u32(&dump->out, depth);
    while (depth-- > 0) hprof_number(&dump->out, dump->frame_count - depth, HPROF_ID_BYTES);
}

static void write_stack(Dump *dump, Thread *peer) {
    TraceFrame frames[TRACE_MAX_DEPTH];
    uint32_t depth = trace_capture(frames_of(peer), frames);
    for (uint32_t i = 0; i < depth; i++) write_frame(dump, frames[i]);
    write_trace(dump, dump->thread_number, dump->thread_number, depth);
}

static bool write_root(Dump *dump, uint8_t kind, Ref object) {
    if (!object) return false;
    hprof_entry(&dump->out, kind);
    hprof_ref(&dump->out, object);
    return true;
}

// NOLINTBEGIN(readability-non-const-parameter): these are RefVisitors.
static void write_frame_root(Ref *place, void *context) {
    Dump *dump = context;
    if (!write_root(dump, ROOT_FRAME, *place)) return;
    hprof_u32(&dump->out, dump->thread_number);
    hprof_u32(&dump->out, (uint32_t)UNKNOWN_FRAME);
}

static void write_global_root(Ref *place, void *dump) {
    if (write_root(dump, ROOT_GLOBAL, *place)) hprof_id(&((Dump *)dump)->out, place);
}

static void write_monitor_root(Ref *place, void *dump) { write_root(dump, ROOT_MONITOR, *place); }

static void write_constant_root(Ref *place, void *dump) {
    if (*place && object_class(*place)->kind != KIND_MIRROR) write_root(dump, ROOT_OTHER, *place);
}
// NOLINTEND(readability-non-const-parameter)

static void write_thread_roots(Dump *dump, Thread *peer) {
    write_root(dump, ROOT_THREAD, peer->object);
    hprof_u32(&dump->out, dump->thread_number);
    hprof_u32(&dump->out, dump->thread_number);
    frames_visit_refs(peer, write_frame_root, dump);
    for (Handle handle = peer->handle_base; handle != peer->handle_top; handle++)
        if (write_root(dump, ROOT_NATIVE_STACK, *handle)) hprof_u32(&dump->out, dump->thread_number);
}

// What the VM injects is left out.
static bool is_dumped(const Field *field, bool is_static) {
    return field->info && (bool)(field->access & ACC_STATIC) == is_static;
}

static void write_field_list(HprofWriter *out, const Class *klass, bool is_static) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < klass->field_count; i++) count += is_dumped(&klass->fields[i], is_static);
    hprof_number(out, count, 2);
    for (const Field *field = klass->fields; count; field++) {
        if (!is_dumped(field, is_static)) continue;
        hprof_id(out, field->name);
        hprof_type(out, field->type);
        if (is_static) hprof_value(out, &FIELD(uint8_t, class_mirror(klass), field->offset), field->type);
        count--;
    }
}

static uint32_t instance_bytes(const Class *klass) {
    size_t size = 0;
    for (; klass; klass = klass->super)
        for (uint32_t i = 0; i < klass->field_count; i++)
            if (is_dumped(&klass->fields[i], false)) size += hprof_value_size(klass->fields[i].type);
    return (uint32_t)size;
}

static void start_object(HprofWriter *out, uint8_t tag, Ref object) {
    hprof_entry(out, tag);
    hprof_ref(out, object);
    hprof_u32(out, EMPTY_TRACE);
}

static void write_class(Dump *dump, const Class *klass) {
    HprofWriter *out = &dump->out;
    if (klass->loader->kind != LOADER_CUSTOM) write_root(dump, ROOT_CLASS, class_mirror(klass));
    start_object(out, ENTRY_CLASS, class_mirror(klass));
    hprof_ref(out, klass->super && has_mirror(klass->super) ? class_mirror(klass->super) : 0);
    hprof_ref(out, *klass->loader->object);
    hprof_ref(out, 0);  // Signers.
    hprof_ref(out, mirror_protection_domain(klass));
    hprof_ref(out, 0);  // Two that are reserved.
    hprof_ref(out, 0);
    hprof_u32(out, instance_bytes(klass));
    hprof_number(out, 0, 2);  // Constants.
    write_field_list(out, klass, true);
    write_field_list(out, klass, false);
}

static void write_instance(HprofWriter *out, Ref object) {
    const Class *klass = object_class(object);
    start_object(out, ENTRY_INSTANCE, object);
    hprof_ref(out, class_mirror(klass));
    hprof_u32(out, instance_bytes(klass));
    for (; klass; klass = klass->super) {
        for (uint32_t i = 0; i < klass->field_count; i++) {
            const Field *field = &klass->fields[i];
            if (is_dumped(field, false)) hprof_value(out, &FIELD(uint8_t, object, field->offset), field->type);
        }
    }
}

// One that is too large for the format is cut, as HotSpot cuts it.
static void write_array(HprofWriter *out, Ref array) {
    const Class *klass = object_class(array);
    BasicType type = klass->component->type;
    size_t length = MIN((size_t)array_length(array), HPROF_LARGEST_ENTRY / hprof_value_size(type));
    start_object(out, type == TYPE_REFERENCE ? ENTRY_REFERENCE_ARRAY : ENTRY_PRIMITIVE_ARRAY, array);
    hprof_u32(out, (uint32_t)length);
    if (type == TYPE_REFERENCE) {
        hprof_ref(out, class_mirror(klass));
    } else {
        hprof_type(out, type);
    }
    const uint8_t *elements = ARRAY_DATA(uint8_t, array);
    if (klass->element_shift == 0) {
        hprof_bytes(out, elements, length);
    } else {
        for (size_t i = 0; i < length; i++) hprof_value(out, elements + (i << klass->element_shift), type);
    }
}

// A mirror has been written as its class, unless that is a primitive type.
static void write_object(Ref object, void *out) {
    const Class *klass = object_class(object);
    if (class_is_array(klass)) {
        write_array(out, object);
    } else if (klass->kind != KIND_MIRROR || !has_mirror(mirror_class(object))) {
        write_instance(out, object);
    }
}

static void write_all(Thread *t UNUSED, void *context) {
    Dump *dump = context;
    hprof_start(&dump->out);
    for_each_class(dump, write_class_name);
    write_trace(dump, EMPTY_TRACE, 0, 0);
    for_each_thread(dump, write_stack);
    tdestroy(dump->written_symbols, keep_symbol);

    for_each_class(dump, write_class);
    heap_walk(&(HeapWalk){.on_object = write_object, .context = &dump->out});
    for_each_thread(dump, write_thread_roots);
    global_handles_visit(false, write_global_root, dump);
    monitors_visit(write_monitor_root, dump);
    for (LoaderKind kind = LOADER_BOOT; kind < LOADER_CUSTOM; kind++)
        loader_visit_roots(loader_builtin(kind), write_constant_root, dump);
    hprof_finish(&dump->out);
}

int64_t diagnostics_dump_heap(Thread *t, const char *path, bool collect_first) {
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0) return -1;
    Dump dump = {.out.file = checked_allocation(fdopen(fd, "w"))};
    AUTO_FREE char *buffer = checked_allocation(malloc(MIB));
    setvbuf(dump.out.file, buffer, _IOFBF, MIB);
    if (collect_first) collect_fully(t);
    safepoint_run(t, write_all, &dump);
    bool has_failed = ferror(dump.out.file);
    if (fclose(dump.out.file) == 0 && !has_failed) return dump.out.size;
    int error = errno;
    unlink(path);
    errno = error;
    return -1;
}

static char *path_for_out_of_memory(void) {
    const char *given = options.heap_dump_path && *options.heap_dump_path ? options.heap_dump_path : NULL;
    struct stat status;
    if (given && (stat(given, &status) != 0 || !S_ISDIR(status.st_mode))) return text_format("%s", given);
    return text_format("%s%sjava_pid%d.hprof", given ?: "", given && !text_ends_with(given, "/") ? "/" : "", getpid());
}

bool heap_dump_announced(Thread *t, FILE *out, const char *path, bool collect_first) {
    fprintf(out, "Dumping heap to %s ...\n", path);
    fflush(out);
    int64_t start = monotonic_nanos(), size = diagnostics_dump_heap(t, path, collect_first);
    if (size < 0) {
        fprintf(out, "Unable to create %s: %s\n", path, strerror(errno));
    } else {
        fprintf(out, "Heap dump file created [%" PRId64 " bytes in %.3f secs]\n", size,
                (double)(monotonic_nanos() - start) / NANOS_PER_SECOND);
    }
    fflush(out);
    return size >= 0;
}

// The world lock makes a second thread that runs out wait, so that it does not end the job with the dump half written.
void diagnostics_out_of_memory(Thread *t, const char *what) {
    static bool has_dumped;
    WORLD_SCOPE(t);
    if (has_dumped) return;
    has_dumped = true;
    AUTO_FREE char *path = path_for_out_of_memory();
    printf("java.lang.OutOfMemoryError: %s\n", what);
    heap_dump_announced(t, stdout, path, false);
}
