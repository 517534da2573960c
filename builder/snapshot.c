#include "builder/snapshot.h"

#include "base/options.h"
#include "builder/audit.h"
#include "builder/classes.h"
#include "builder/failure.h"
#include "interpreter/interpreter.h"
#include "jdk/boot_heap.h"
#include "jdk/unsafe.h"
#include "runtime/allocate.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include <string.h>

#define STRING "Ljava/lang/String;"

static void initialize(Thread *t, const char *name) {
    if (!class_initialize(t, known_class(name))) build_check(t, name);
}

static void set_static(const char *class_name, const char *name, Ref value) {
    const Field *field = known_field(class_name, name);
    field_store(class_mirror(field->holder), field, (Value){.ref = value});
}

// These initializers start a thread, or read the user's name and folders. Each job runs them itself, Reference's before
// any other Java code can use a reference; here the classes only have to seem initialized.
static void pretend_initialized(Thread *t, ClassState state) {
    static const char *const names[] = {"java/lang/ref/Reference", "jdk/internal/util/StaticProperty", "java/io/File"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Class *klass = known_class(names[i]);
        if (!class_link(t, klass)) build_check(t, names[i]);
        *klass->state = state;
    }
}

static void set_property(Thread *t, const char *name, size_t name_length, const char *value) {
    HANDLE_SCOPE(t);
    Handle key = handle_new(t, string_from_utf8(t, name, name_length));
    Ref text = string_new(t, value);
    call_static(t, KNOWN_METHOD("java/lang/System", "setProperty", "(" STRING STRING ")" STRING), *key, text);
    build_check(t, "setting a property");
}

// It drops what it is given, without a word.
static Ref new_closed_stream(Thread *t) {
    initialize(t, "java/io/PrintStream");
    return object_new(t, KNOWN_CLASS("java/io/PrintStream"));
}

static void watch_call(Thread *t, const MethodFrame *frame) {
    audit_call(t, frame);
    if (frame->method == KNOWN_METHOD("java/io/PrintStream", "println", "(" STRING ")V"))
        boot_heap_keep_warning(slot_ref(&frame->slots[1]));
}

// What initializers expect of a started library: properties that tell only the JDK's version, and its folder.
static void raise_scaffold(Thread *t) {
    pretend_initialized(t, CLASS_INITIALIZED);
    Ref properties = call_new(t, KNOWN_METHOD("java/util/Properties", "<init>", "()V"));
    set_static("java/lang/System", "props", properties);
    set_static("jdk/internal/misc/VM", "savedProps", properties);
    call_static(t, KNOWN_METHOD("java/lang/VersionProps", "init", "(Ljava/util/Map;)V"), properties);
    set_static("jdk/internal/util/StaticProperty", "JAVA_HOME", string_new(t, options.java_home));
    set_static("java/io/File", "pathSeparator", string_new(t, ":"));
    build_check(t, "making the properties");
    set_static("java/lang/System", "err", new_closed_stream(t));
    interpreter_observe(watch_call);
}

static void remove_scaffold(Thread *t) {
    set_static("java/lang/System", "props", 0);
    set_static("java/lang/System", "err", 0);
    set_static("jdk/internal/misc/VM", "savedProps", 0);
    set_static("jdk/internal/misc/VM", "initLevel", 0);
    set_static("jdk/internal/util/StaticProperty", "JAVA_HOME", 0);
    set_static("java/io/File", "pathSeparator", 0);
    pretend_initialized(t, CLASS_LINKED);
    audit_natives();
}

// These two read the clock and the number of processors. The first only for a salt that each job sets anew and that
// must therefore not be folded; the second only to decide how finely a resize is shared out.
static void initialize_excused_classes(Thread *t) {
    initialize(t, "java/util/ImmutableCollections");
    known_field("java/util/ImmutableCollections", "SALT32L")->access &= ~ACC_FINAL;
    known_field("java/util/ImmutableCollections", "REVERSE")->access &= ~ACC_FINAL;
    initialize(t, "java/util/concurrent/ConcurrentHashMap");
    natives_unbind_all();
}

void snapshot_jdk(Thread *t) {
    initialize(t, "java/lang/String");
    initialize(t, "java/lang/System");
    initialize(t, "java/lang/Class");
    if (unsafe_set_constants(t)) call_static(t, KNOWN_METHOD("java/lang/System", "setJavaLangAccess", "()V"));
    build_check(t, "starting the library");
    initialize(t, "jdk/internal/misc/VM");
    initialize_excused_classes(t);
    raise_scaffold(t);
    initialize(t, "java/lang/reflect/Method");
    if (!exceptions_start(t)) build_check(t, "reserving an error");
#define INITIALIZED(name) initialize(t, name);
#include "jdk/boot_heap.def"
    remove_scaffold(t);
}

// With a main module and no class path, the application loader starts out with nothing to search.
static void make_loaders(Thread *t) {
    static const char main_module[] = "jdk.module.main";
    set_property(t, main_module, strlen(main_module), "");
    initialize(t, "jdk/internal/loader/ClassLoaders");
    Ref name = string_new(t, main_module);
    call_static(t, KNOWN_METHOD("java/lang/System", "clearProperty", "(" STRING ")" STRING), name);
    build_check(t, "making the class loaders");
}

void snapshot_modules(Thread *t, const Wire__App *application) {
    raise_scaffold(t);
    set_static("jdk/internal/misc/VM", "initLevel", 1);
    make_loaders(t);
    for (size_t i = 0; i < application->n_module_options; i++) {
        const char *option = application->module_options[i];
        const char *equals = strchr(option, '=');
        set_property(t, option, (size_t)(equals - option), equals + 1);
    }
    Value layer =
        call_static(t, KNOWN_METHOD("jdk/internal/module/ModuleBootstrap", "boot", "()Ljava/lang/ModuleLayer;"));
    build_check(t, "resolving modules");
    set_static("java/lang/System", "bootLayer", layer.ref);
#define INITIALIZED_WITH_MODULES(name) initialize(t, name);
#include "jdk/boot_heap.def"
    remove_scaffold(t);
}

static bool has_nothing_to_run(const Class *klass) {
    if (class_is_initialized(klass)) return true;
    return class_state(klass) == CLASS_LINKED && !klass->initializer && !klass->has_interfaces_to_initialize &&
           (!klass->super || has_nothing_to_run(klass->super));
}

void snapshot_trivial_classes(Thread *t) {
    for (Class *klass = loader_builtin(LOADER_BOOT)->defined; klass; klass = klass->next_in_loader) {
        if (has_nothing_to_run(klass) && !class_initialize(t, klass)) build_check(t, klass->name->text);
    }
}
