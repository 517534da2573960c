// HotSpotDiagnosticMXBean.getVMOption, for the flags of HotSpot that state a fact about Carafe too. Libraries such
// as Lucene ask for them to estimate the sizes of objects.
#include "jdk/management/management.h"

#include "heap/collector.h"
#include "jdk/platform_string.h"
#include "runtime/java_string.h"
#include <string.h>

typedef enum OptionType { OPTION_BOOLEAN = 1, OPTION_LONG = 3 } OptionType;
enum { ORIGIN_DEFAULT = 1 };

// As libmanagement_ext lays it out, and clears it.
typedef struct OptionRecord {
    jstring name;
    jvalue value;
    OptionType type;
    int origin;
    unsigned permissions;
    void *reserved[2];
} OptionRecord;

static int64_t always(void) { return true; }
static int64_t object_alignment(void) { return 8; }
static int64_t heap_limit(void) { return (int64_t)heap_usage().limit; }

typedef struct VmOption {
    const char *name;
    OptionType type;
    int64_t (*value)(void);
} VmOption;

static const VmOption vm_options[] = {
    {"CompactStrings", OPTION_BOOLEAN, always},
    {"MaxHeapSize", OPTION_LONG, heap_limit},
    {"ObjectAlignmentInBytes", OPTION_LONG, object_alignment},
    {"UseCompressedClassPointers", OPTION_BOOLEAN, always},
    {"UseCompressedOops", OPTION_BOOLEAN, always},
};

int32_t management_option_count(void) { return COUNT_OF(vm_options); }

static const VmOption *option_named(Ref name) {
    AUTO_FREE char *text = string_to_utf8(name);
    for (size_t i = 0; i < COUNT_OF(vm_options); i++) {
        if (strcmp(vm_options[i].name, text) == 0) return &vm_options[i];
    }
    return NULL;
}

// Without `names`, describes all options. Returns how many it has found.
static jint get_options(JNIEnv *env, jobjectArray names, OptionRecord *records, jint count) {
    VM_ENTRY(env);
    jint found = 0;
    for (jint i = 0; i < MIN(count, names ? array_length(jni_ref(names)) : management_option_count()); i++) {
        const VmOption *option = names ? option_named(ARRAY_DATA(Ref, jni_ref(names))[i]) : &vm_options[i];
        if (!option) continue;
        jstring name = jni_local(t, string_new(t, option->name));
        if (!name) return 0;
        records[i] = (OptionRecord){.name = name, .value.j = option->value(), option->type, ORIGIN_DEFAULT};
        found++;
    }
    return found;
}

static jobjectArray get_option_names(JNIEnv *env) {
    VM_ENTRY(env);
    const char *names[COUNT_OF(vm_options)];
    for (size_t i = 0; i < COUNT_OF(names); i++) names[i] = vm_options[i].name;
    return jni_local(t, platform_string_array_new(t, (TextList){.items = names, .count = COUNT_OF(names)}));
}

void management_add_option_functions(void **table) {
    table[MANAGEMENT_VM_OPTIONS] = get_options;
    table[MANAGEMENT_VM_OPTION_NAMES] = get_option_names;
}
