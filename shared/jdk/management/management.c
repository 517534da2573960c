// The table itself, and the single figures and switches that it gives by number.
#include "jdk/management/management.h"

#include "base/futex.h"
#include "base/log.h"
#include "base/machine.h"
#include "base/options.h"
#include "compiler/compiler.h"
#include "jdk/boot.h"
#include "runtime/blocking.h"
#include "runtime/class_table.h"
#include "runtime/exception.h"
#include "runtime/java_thread.h"
#include "runtime/unloading.h"

#include <pthread.h>
#include <unistd.h>

enum { INTERFACE_VERSION = 0x20030000 };

// Bits of the set of optional features.
enum {
    SUPPORTS_COMPILATION_TIME = 1 << 1,
    SUPPORTS_DELAY_TIMES = 1 << 2,
    SUPPORTS_OWN_CPU_TIME = 1 << 3,
    SUPPORTS_OTHER_CPU_TIME = 1 << 4,
    SUPPORTS_HELD_MONITORS = 1 << 5,
    SUPPORTS_HELD_SYNCHRONIZERS = 1 << 6,
};

typedef enum ManagementAttribute {
    CLASSES_LOADED = 1,
    CLASSES_UNLOADED = 2,
    THREADS_STARTED = 3,
    THREADS_ALIVE = 4,
    THREADS_PEAK = 5,
    THREADS_DAEMON = 6,
    START_MILLIS = 7,
    COMPILATION_MILLIS = 8,
    COLLECTION_MILLIS = 9,
    COLLECTION_COUNT = 10,
    UPTIME_MILLIS = 11,
    VERBOSE_COLLECTIONS = 21,
    VERBOSE_CLASSES = 22,
    MEASURE_DELAYS = 23,
    MEASURE_CPU_TIME = 24,
    VM_OPTION_COUNT = 104,
    PROCESS_ID = 201,
    PHYSICAL_MEMORY_BYTES = 202,
    COLLECTION_ATTRIBUTE_COUNT = 401,
    PEAK_THREAD_STATISTIC = 801,
    DELAY_TIME_STATISTIC = 803,
    PEAK_USAGE_STATISTIC = 805,
} ManagementAttribute;

enum { UNKNOWN_FIGURE = -1 };

static bool measure_cpu_time = true;  // The kernel measures it regardless; the class library checks this switch.

static jlong throw_unsupported(JNIEnv *env) {
    VM_ENTRY(env);
    exception_throw(t, "java/lang/UnsupportedOperationException", "Carafe does not support this management operation");
    return 0;
}

static jint get_version(UNUSED JNIEnv *env) { return INTERFACE_VERSION; }

static jint get_optional_support(UNUSED JNIEnv *env, uint32_t *features) {
    *features = SUPPORTS_COMPILATION_TIME | SUPPORTS_DELAY_TIMES | SUPPORTS_OWN_CPU_TIME | SUPPORTS_OTHER_CPU_TIME |
                SUPPORTS_HELD_MONITORS | SUPPORTS_HELD_SYNCHRONIZERS;
    return 0;
}

static int64_t uptime_nanos(void) { return monotonic_nanos() - vm_start_nanos; }

static jlong get_long_attribute(JNIEnv *env, jobject bean, ManagementAttribute attribute) {
    VM_ENTRY(env);
    switch (attribute) {
    case CLASSES_LOADED:
        return (jlong)class_table_counts().defined + class_table_counts().claimed + class_table_count_preloaded();
    case CLASSES_UNLOADED: return unloaded_class_count();
    case THREADS_STARTED: return (jlong)java_threads_count().started;
    case THREADS_ALIVE: return java_threads_count().alive;
    case THREADS_PEAK: return java_threads_count().peak;
    case THREADS_DAEMON: return java_threads_count().daemons;
    case START_MILLIS: return (wall_clock_nanos() - uptime_nanos()) / NANOS_PER_MILLI;
    case UPTIME_MILLIS: return uptime_nanos() / NANOS_PER_MILLI;
    case COMPILATION_MILLIS: return compiler_nanos_spent() / NANOS_PER_MILLI;
    case COLLECTION_MILLIS: return management_collection_nanos(jni_ref(bean)) / NANOS_PER_MILLI;
    case COLLECTION_COUNT: return management_collection_count(jni_ref(bean));
    case VM_OPTION_COUNT: return management_option_count();
    case COLLECTION_ATTRIBUTE_COUNT: return 1;
    case PROCESS_ID: return getpid();
    case PHYSICAL_MEMORY_BYTES: return (jlong)machine_memory_bytes();
    default: return UNKNOWN_FIGURE;
    }
}

static jboolean get_boolean_attribute(UNUSED JNIEnv *env, ManagementAttribute attribute) {
    switch (attribute) {
    case VERBOSE_COLLECTIONS: return log_is_verbose("gc");
    case VERBOSE_CLASSES: return log_is_verbose("class,load") && log_is_verbose("class,load,cause");
    case MEASURE_DELAYS: return delays_are_timed;
    case MEASURE_CPU_TIME: return measure_cpu_time;
    default: return false;
    }
}

// Returns the earlier value.
static jboolean set_boolean_attribute(JNIEnv *env, ManagementAttribute attribute, jboolean value) {
    jboolean before = get_boolean_attribute(env, attribute);
    if (attribute == MEASURE_CPU_TIME) {
        measure_cpu_time = value;
    } else if (attribute == MEASURE_DELAYS) {
        delays_are_timed = value;
    } else if (attribute == VERBOSE_COLLECTIONS) {
        log_set_verbose("gc", false, value);
    } else if (attribute == VERBOSE_CLASSES) {
        log_set_verbose("class+load", true, value);
    } else if (value != before) {
        throw_unsupported(env);
    }
    return before;
}

static jboolean reset_statistic(JNIEnv *env, jvalue subject, ManagementAttribute statistic) {
    VM_ENTRY(env);
    switch (statistic) {
    case PEAK_THREAD_STATISTIC: java_threads_reset_peak(); return true;
    case DELAY_TIME_STATISTIC: management_reset_delay_times(t); return true;
    case PEAK_USAGE_STATISTIC: management_reset_peak_usage(jni_ref(subject.l)); return true;
    default: return false;
    }
}

static void *table[MANAGEMENT_ENTRY_COUNT];

static void fill_table(void) {
    for (size_t i = 0; i < COUNT_OF(table); i++) table[i] = throw_unsupported;
    table[MANAGEMENT_VERSION] = get_version;
    table[MANAGEMENT_OPTIONAL_SUPPORT] = get_optional_support;
    table[MANAGEMENT_LONG_ATTRIBUTE] = get_long_attribute;
    table[MANAGEMENT_BOOLEAN_ATTRIBUTE] = get_boolean_attribute;
    table[MANAGEMENT_SET_BOOLEAN_ATTRIBUTE] = set_boolean_attribute;
    table[MANAGEMENT_RESET_STATISTIC] = reset_statistic;
    management_add_option_functions(table);
    management_add_memory_functions(table);
    management_add_thread_functions(table);
}

JVM_EXPORT void *JVM_GetManagement(jint version) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_table);
    return version == INTERFACE_VERSION ? table : NULL;
}
