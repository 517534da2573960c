#include "jdk/instrumentation.h"

#include "base/options.h"
#include "jdk/platform_string.h"
#include "jni/jni_support.h"
#include "runtime/allocate.h"
#include "runtime/call.h"
#include "runtime/constraints.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "runtime/modules.h"
#include "runtime/upcalls.h"
#include <stdlib.h>
#include <string.h>

#define INSTRUMENTATION "sun/instrument/InstrumentationImpl"
#define STRING "Ljava/lang/String;"
#define CLASS "Ljava/lang/Class;"

// Java code knows each by its index.
typedef struct Agent {
    Handle instrumentation;
    bool can_retransform;
    bool has_transformers[2];  // Without and with the capability to retransform, which is the order in which they run.
} Agent;

static Agent agents[MOST_AGENTS];
static uint32_t agent_count;

// A bit for each agent whose transformers this thread is in. What they load themselves does not come back to them.
static _Thread_local uint64_t busy_agents;

static bool append_to_class_path(Thread *t, Handle jar) {
    Ref loader =
        call_static(t, KNOWN_METHOD("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;")).ref;
    if (t->exception) return false;
    Method *append =
        class_find_method(object_class(loader), SYMBOL("appendToClassPathForInstrumentation"), SYMBOL("(" STRING ")V"));
    if (append) {
        call_java(t, append, loader, *jar);
    } else {
        exception_throw(t, "java/lang/UnsupportedOperationException", "Not supported");
    }
    return !t->exception;
}

bool instrumentation_start_agent(Thread *t, const AgentDescription *description) {
    HANDLE_SCOPE(t);
    CHECK(agent_count < MOST_AGENTS);
    Handle jar = handle_new(t, platform_string_new(t, description->jar));
    if (!*jar || !append_to_class_path(t, jar) || !class_load(t, loader_builtin(LOADER_BOOT), SYMBOL(INSTRUMENTATION)))
        return false;
    Ref instrumentation = call_new(t, KNOWN_METHOD(INSTRUMENTATION, "<init>", "(JZZ)V"), (int64_t)agent_count,
                                   description->can_redefine, description->can_prefix_natives);
    if (!instrumentation) return false;
    Agent *agent = &agents[agent_count];
    *agent = (Agent){global_handle_new(instrumentation), .can_retransform = description->can_retransform};
    STORE_RELEASE(&agent_count, agent_count + 1);

    Method *premain = KNOWN_METHOD(INSTRUMENTATION, "loadClassAndCallPremain", "(" STRING STRING ")V");
    Handle name = handle_new(t, string_new(t, description->premain_class));
    Ref arguments = *name && description->arguments ? platform_string_new(t, description->arguments) : 0;
    if (!t->exception) call_java(t, premain, *agent->instrumentation, *name, arguments);
    return !t->exception;
}

// 0 for an unnamed module, which Java code finds by itself.
static Ref named_module_of(const ClassDefinition *definition) {
    const Symbol *name = definition->name;
    const Symbol *package_name = name ? symbol_find(name->text, package_name_length(name)) : NULL;
    const Package *package = package_name ? table_get(&definition->loader->packages, package_name) : NULL;
    return package && package->module ? module_object(package->module) : 0;
}

// The class file as the transformers of one kind leave it, or 0 if they leave it alone. As in `java`, a failure to
// call them counts as that.
static Ref run_transformers(Thread *t, const Agent *agent, bool kind, const ClassDefinition *definition) {
    Method *transform = KNOWN_METHOD(INSTRUMENTATION, "transform",
                                     "(Ljava/lang/Module;Ljava/lang/ClassLoader;" STRING CLASS
                                     "Ljava/security/ProtectionDomain;[BZ)[B");
    HANDLE_SCOPE(t);
    Handle name = handle_new(t, definition->name ? string_new(t, definition->name->text) : 0);
    Ref bytes = t->exception ? 0 : array_new(t, primitive_array_class(TYPE_BYTE), (int32_t)definition->bytes.length);
    if (bytes) {
        memcpy(ARRAY_DATA(uint8_t, bytes), definition->bytes.data, definition->bytes.length);
        Ref domain = definition->protection_domain ? *definition->protection_domain : 0;
        bytes = call_java(t, transform, *agent->instrumentation, named_module_of(definition),
                          *definition->loader->object, *name, (Ref)0, domain, bytes, kind)
                    .ref;
    }
    return exception_take(t) ? 0 : bytes;
}

// What an agent has added to a class is bound to use the agent's own classes.
static void let_module_read_agents(Thread *t, const ClassDefinition *definition) {
    Method *transformed = KNOWN_METHOD("jdk/internal/module/Modules", "transformedByAgent", "(Ljava/lang/Module;)V");
    if (named_module_of(definition) && class_initialize(t, transformed->holder))
        call_java(t, transformed, named_module_of(definition));
    exception_take(t);
}

void instrumentation_transform(Thread *t, Arena *arena, ClassDefinition *definition) {
    const uint8_t *original = definition->bytes.data;
    for (int kind = 0; kind < 2; kind++) {
        for (uint32_t i = 0; i < LOAD_ACQUIRE(&agent_count); i++) {
            if (!LOAD_ACQUIRE(&agents[i].has_transformers[kind]) || busy_agents >> i & 1) continue;
            busy_agents ^= (uint64_t)1 << i;
            Ref bytes = run_transformers(t, &agents[i], kind, definition);
            busy_agents ^= (uint64_t)1 << i;
            if (!bytes) continue;
            size_t length = (size_t)array_length(bytes);
            definition->bytes = (Bytes){arena_copy(arena, ARRAY_DATA(uint8_t, bytes), length), length};
            definition->in_image = false;
        }
    }
    if (definition->bytes.data != original) let_module_read_agents(t, definition);
}

// The natives' arguments: the Instrumentation, the agent's index in two slots, then their own.
enum { OWN_ARGUMENT = 3 };

static Agent *agent_of(const Slot *arguments) { return &agents[slot_long(arguments + 1)]; }

static Value set_has_transformers(Thread *t UNUSED, Slot *arguments) {
    STORE_RELEASE(&agent_of(arguments)->has_transformers[0], slot_int(arguments + OWN_ARGUMENT));
    return NO_VALUE;
}

static Value set_has_retransformers(Thread *t UNUSED, Slot *arguments) {
    STORE_RELEASE(&agent_of(arguments)->has_transformers[1], slot_int(arguments + OWN_ARGUMENT));
    return NO_VALUE;
}

static Value can_retransform(Thread *t UNUSED, Slot *arguments) {
    return (Value){.j = agent_of(arguments)->can_retransform};
}

static Value is_modifiable(Thread *t UNUSED, Slot *arguments) {
    const Class *klass = mirror_class(slot_ref(arguments + OWN_ARGUMENT));
    return (Value){.j = klass->file && !klass->hidden};
}

static Value refuse_to_change_classes(Thread *t, Slot *arguments UNUSED) {
    exception_throw(t, "java/lang/UnsupportedOperationException",
                    "Carafe cannot redefine or retransform a loaded class");
    return NO_VALUE;
}

static Value refuse_native_prefixes(Thread *t, Slot *arguments UNUSED) {
    exception_throw(t, "java/lang/UnsupportedOperationException", "Carafe has no prefixes for native methods");
    return NO_VALUE;
}

static Value get_object_size(Thread *t, Slot *arguments) {
    Ref object = slot_ref(arguments + OWN_ARGUMENT);
    if (!object) throw_null_pointer(t);
    return object ? (Value){.j = (int64_t)object_size(object)} : NO_VALUE;
}

// An array of the mirrors that are in the thread's handles from `first` on.
static Value gather_mirrors(Thread *t, const Ref *first) {
    Class *array_class = KNOWN_CLASS("[" CLASS);
    int32_t count = (int32_t)(t->handle_top - first);
    Ref array = array_new(t, array_class, count);
    for (int32_t i = 0; array && i < count; i++) array_store_ref(array, i, first[i]);
    return (Value){.ref = array};
}

static void hold_all_mirrors(Thread *t, void *context UNUSED) {
    for (const Loader *loader = loaders_first(); loader; loader = loader->next) {
        for (const Class *klass = loader->defined; klass; klass = klass->next_in_loader) {
            if (klass->kind != KIND_PRIMITIVE) handle_new(t, class_mirror(klass));
        }
    }
}

static Value get_all_classes(Thread *t, Slot *arguments UNUSED) {
    const Ref *first = t->handle_top;
    safepoint_run(t, hold_all_mirrors, NULL);
    return gather_mirrors(t, first);
}

static void hold_initiated_mirrors(Thread *t, const Loader *loader) {
    LOCK_SCOPE(&class_table_lock);
    TABLE_EACH (entry, &loader->classes) {
        for (const Class *klass = widen(entry->value); klass; klass = LOAD_ACQUIRE(&klass->array))
            handle_new(t, class_mirror(klass));
    }
}

static Value get_initiated_classes(Thread *t, Slot *arguments) {
    const Ref *first = t->handle_top;
    hold_initiated_mirrors(t, loader_of(slot_ref(arguments + OWN_ARGUMENT)));
    return gather_mirrors(t, first);
}

static Value append_to_search(Thread *t, Slot *arguments) {
    Handle jar = handle_new(t, slot_ref(arguments + OWN_ARGUMENT));
    if (slot_int(arguments + OWN_ARGUMENT + 1)) {
        static Arena boot_paths;
        AUTO_FREE char *path = string_to_utf8(*jar);
        options_extend_boot_path(&boot_paths, path);
    } else {
        append_to_class_path(t, jar);
    }
    return NO_VALUE;
}

static const NativeMethod methods[] = {
    {"setHasTransformers", "(JZ)V", set_has_transformers, NULL},
    {"setHasRetransformableTransformers", "(JZ)V", set_has_retransformers, NULL},
    {"isRetransformClassesSupported0", "(J)Z", can_retransform, NULL},
    {"isModifiableClass0", "(J" CLASS ")Z", is_modifiable, NULL},
    {"retransformClasses0", "(J[" CLASS ")V", refuse_to_change_classes, NULL},
    {"redefineClasses0", "(J[Ljava/lang/instrument/ClassDefinition;)V", refuse_to_change_classes, NULL},
    {"setNativeMethodPrefixes", "(J[" STRING "Z)V", refuse_native_prefixes, NULL},
    {"getObjectSize0", "(JLjava/lang/Object;)J", get_object_size, NULL},
    {"getAllLoadedClasses0", "(J)[" CLASS, get_all_classes, NULL},
    {"getInitiatedClasses0", "(JLjava/lang/ClassLoader;)[" CLASS, get_initiated_classes, NULL},
    {"appendToClassLoaderSearch0", "(J" STRING "Z)V", append_to_search, NULL},
};
NATIVE_CLASS(INSTRUMENTATION, methods);
