#include "runtime/exception.h"

#include "base/options.h"
#include "runtime/allocate.h"
#include "runtime/backtrace.h"
#include "runtime/call.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "runtime/upcalls.h"
#include "runtime/whereabouts.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define THROWABLE(field) KNOWN_OFFSET("java/lang/Throwable", field)

// Thrown, without a stack trace, when not even a few more bytes can be had.
static Handle last_resort_error LAYERED;

// Runs the constructor that takes a message, or else the one without parameters.
static Ref exception_new(Thread *t, const char *class_name, const char *message) {
    Class *klass = known_class(class_name);
    Method *plain = class_declared_method(klass, SYMBOL("<init>"), SYMBOL("()V"));
    if (!message && plain) return call_new(t, plain);
    Method *constructor = class_declared_method(klass, SYMBOL("<init>"), SYMBOL("(Ljava/lang/String;)V"));
    if (!constructor) fatal("%s takes no message", class_name);
    Ref text = message ? string_new(t, message) : 0;
    return t->exception ? 0 : call_new(t, constructor, text);
}

static void throw_formatted(Thread *t, const char *class_name, Ref cause, const char *format, va_list arguments) {
    AUTO_FREE char *message = NULL;
    if (format && vasprintf(&message, format, arguments) < 0) fatal("out of memory for the message of %s", class_name);
    if (!t->object && !options.building_layer)
        fatal("%s while the VM starts: %s", class_name, message ? message : "(no message)");
    HANDLE_SCOPE(t);
    Handle held_cause = handle_new(t, cause);
    t->exception = 0;
    Ref exception = exception_new(t, class_name, message);
    if (!exception) return;
    if (*held_cause) object_store_ref(exception, THROWABLE("cause"), *held_cause);
    t->exception = exception;
}

void exception_throw(Thread *t, const char *class_name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    throw_formatted(t, class_name, 0, format, arguments);
    va_end(arguments);
}

void exception_wrap(Thread *t, const char *class_name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    throw_formatted(t, class_name, t->exception, format, arguments);
    va_end(arguments);
}

void throw_null_pointer(Thread *t) { exception_throw(t, "java/lang/NullPointerException", NULL); }

void throw_array_index(Thread *t, int32_t index, int32_t length) {
    exception_throw(t, "java/lang/ArrayIndexOutOfBoundsException", "Index %d out of bounds for length %d", index,
                    length);
}

void throw_class_cast(Thread *t, const Class *from, const Class *to) {
    SCRATCH_ARENA(arena);
    exception_throw(t, "java/lang/ClassCastException", "class %s cannot be cast to class %s (%s)",
                    class_external_name(&arena, from), class_external_name(&arena, to),
                    classes_whereabouts(&arena, from, to));
}

void throw_array_store(Thread *t, const Class *value) {
    SCRATCH_ARENA(arena);
    exception_throw(t, "java/lang/ArrayStoreException", "%s", class_external_name(&arena, value));
}

// The two errors of exhaustion run no constructor, and take their memory from beyond the heap's limit.

static Ref reserve_object(Class *klass, size_t size) {
    Object *object = heap_allocate_tenured(size);
    if (!object) return 0;
    object->klass = narrow(klass);
    return object_ref(object);
}

static Ref reserve_array(Thread *t UNUSED, Class *array_class, int32_t length) {
    Ref array = reserve_object(array_class, array_size(array_class, length));
    if (array) ((Array *)object_at(array))->length = length;
    return array;
}

// `text` is ASCII.
static Ref reserve_string(Thread *t, const char *text) {
    size_t length = strlen(text);
    Class *string_class = KNOWN_CLASS("java/lang/String");
    Ref bytes = reserve_array(t, primitive_array_class(TYPE_BYTE), (int32_t)length);
    Ref string = bytes ? reserve_object(string_class, string_class->instance_size) : 0;
    if (!string) return 0;
    memcpy(ARRAY_DATA(char, bytes), text, length);
    object_store_ref(string, KNOWN_OFFSET("java/lang/String", "value"), bytes);
    return string;
}

static Ref reserve_out_of_memory_error(Thread *t, const char *what) {
    Class *klass = KNOWN_CLASS("java/lang/OutOfMemoryError");
    Ref message = reserve_string(t, what);
    Ref error = message ? reserve_object(klass, klass->instance_size) : 0;
    if (error) object_store_ref(error, THROWABLE("detailMessage"), message);
    return error;
}

// Throws `error` with a stack trace. Having no list for them, it ignores suppressed exceptions.
static void throw_unconstructed(Thread *t, Ref error, ArrayMaker make_array) {
    HANDLE_SCOPE(t);
    Handle held = handle_new(t, error);
    backtrace_fill(t, held, make_array);
    t->exception = *held;
}

bool exceptions_start(Thread *t) {
    if (!class_initialize(t, KNOWN_CLASS("java/lang/OutOfMemoryError"))) return false;
    if (!last_resort_error)
        last_resort_error =
            loader_root_new(loader_builtin(LOADER_BOOT), reserve_out_of_memory_error(t, "Java heap space"));
    return true;
}

static _Noreturn void exit_for_lack_of_memory(const char *what) {
    printf("Terminating due to java.lang.OutOfMemoryError: %s\n", what);
    fflush(stdout);
    _exit(3);
}

void throw_out_of_memory(Thread *t, const char *what) {
    if (options.dump_on_out_of_memory) diagnostics_out_of_memory(t, what);
    if (options.exit_on_out_of_memory) exit_for_lack_of_memory(what);
    if (!last_resort_error) fatal("out of memory while the VM starts: %s", what);
    t->exception = 0;
    Ref error = reserve_out_of_memory_error(t, what);
    if (error) {
        throw_unconstructed(t, error, reserve_array);
    } else {
        t->exception = *last_resort_error;
    }
}

void throw_stack_overflow(Thread *t) {
    t->exception = 0;
    // Throwable is initialized and the classes below it have no initializers, so no Java code runs here.
    Class *klass = KNOWN_CLASS("java/lang/StackOverflowError");
    bool borrowed = thread_borrow_stack(t);
    Ref error = class_initialize(t, klass) ? object_new(t, klass) : 0;
    if (error) throw_unconstructed(t, error, array_new);
    if (borrowed) thread_return_stack(t);
}
