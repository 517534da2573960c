// Memory pools and their managers. The class library keeps the beans; the VM knows each by its name.
#include "jdk/management/management.h"

#include "base/options.h"
#include "heap/generations.h"
#include "jdk/upcalls.h"
#include "runtime/allocate.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include <errno.h>
#include <string.h>

#define FACTORY "sun/management/ManagementFactoryHelper"

// The whole heap is no pool, but has the same figures.
typedef enum Pool { POOL_EDEN, POOL_SURVIVORS, POOL_OLD, POOL_METADATA, POOL_COUNT, WHOLE_HEAP = POOL_COUNT } Pool;
typedef enum Manager { MANAGER_YOUNG, MANAGER_FULL, MANAGER_METADATA, MANAGER_COUNT } Manager;

static const char *const pool_names[POOL_COUNT] = {"Eden Space", "Survivor Space", "Old Gen", "Metaspace"};
static const char *const manager_names[MANAGER_COUNT] = {"Young", "Full", "Metaspace Manager"};

static const int64_t undefined = -1;

// The most that has been seen in each pool: usage is sampled only when a program asks for it.
static int64_t peak_used[WHOLE_HEAP + 1], peak_committed[WHOLE_HEAP + 1];

static uint32_t find_name(Ref name, const char *const *names, uint32_t count) {
    uint32_t index = 0;
    while (index + 1 < count && string_to_symbol(name) != symbol_of(names[index])) index++;
    return index;
}

static Pool pool_of(Ref bean) {
    return find_name(FIELD(Ref, bean, KNOWN_OFFSET("sun/management/MemoryPoolImpl", "name")), pool_names, POOL_COUNT);
}

static Manager manager_of(Ref bean) {
    return find_name(FIELD(Ref, bean, KNOWN_OFFSET("sun/management/MemoryManagerImpl", "name")), manager_names,
                     MANAGER_COUNT);
}

int64_t management_collection_count(Ref bean) {
    return (int64_t)(manager_of(bean) == MANAGER_YOUNG ? heap_usage().young_collections
                                                       : heap_usage().full_collections);
}

int64_t management_collection_nanos(Ref bean) {
    return manager_of(bean) == MANAGER_YOUNG ? heap_usage().young_nanos : heap_usage().full_nanos;
}

static Ref pool_new(Thread *t, uint32_t pool) {
    Method *create =
        KNOWN_METHOD(FACTORY, "createMemoryPool", "(Ljava/lang/String;ZJJ)Ljava/lang/management/MemoryPoolMXBean;");
    Ref name = string_new(t, pool_names[pool]);
    return name ? call_static(t, create, name, pool != POOL_METADATA, undefined, undefined).ref : 0;
}

static Ref manager_new(Thread *t, uint32_t manager) {
    Method *create =
        manager == MANAGER_METADATA
            ? KNOWN_METHOD(FACTORY, "createMemoryManager",
                           "(Ljava/lang/String;)Ljava/lang/management/MemoryManagerMXBean;")
            : KNOWN_METHOD(FACTORY, "createGarbageCollector",
                           "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/management/GarbageCollectorMXBean;");
    Ref name = string_new(t, manager_names[manager]);
    return name ? call_static(t, create, name, (Ref)0).ref : 0;
}

// An array of the beans from `first` to `last`.
static jobjectArray bean_array(Thread *t, Class *array_class, Ref (*make)(Thread *, uint32_t), uint32_t first,
                               uint32_t last) {
    jobjectArray array = jni_local(t, array_new(t, array_class, (int32_t)(last - first + 1)));
    for (uint32_t i = first; array && i <= last; i++) {
        Ref bean = make(t, i);
        if (t->exception) return NULL;
        array_store_ref(jni_ref(array), (int32_t)(i - first), bean);
    }
    return array;
}

// Those of `manager`, or all for null.
static jobjectArray get_pools(JNIEnv *env, jobject manager) {
    VM_ENTRY(env);
    static const Pool first[] = {POOL_EDEN, POOL_EDEN, POOL_METADATA, POOL_EDEN};
    static const Pool last[] = {POOL_SURVIVORS, POOL_OLD, POOL_METADATA, POOL_METADATA};
    Manager which = manager ? manager_of(jni_ref(manager)) : MANAGER_COUNT;
    return bean_array(t, KNOWN_CLASS("[Ljava/lang/management/MemoryPoolMXBean;"), pool_new, first[which], last[which]);
}

static jobjectArray get_managers(JNIEnv *env, jobject pool) {
    VM_ENTRY(env);
    static const Manager first[] = {MANAGER_YOUNG, MANAGER_YOUNG, MANAGER_FULL, MANAGER_METADATA, MANAGER_YOUNG};
    static const Manager last[] = {MANAGER_FULL, MANAGER_FULL, MANAGER_FULL, MANAGER_METADATA, MANAGER_METADATA};
    Pool which = pool ? pool_of(jni_ref(pool)) : POOL_COUNT;
    return bean_array(t, KNOWN_CLASS("[Ljava/lang/management/MemoryManagerMXBean;"), manager_new, first[which],
                      last[which]);
}

// The young spaces have no limit of their own.
static HeapUsage usage_of(Pool pool) {
    if (pool == WHOLE_HEAP) return heap_usage();
    size_t metadata = sections_private_bytes();
    if (pool == POOL_METADATA)
        return (HeapUsage){.used = metadata, .committed = metadata, .limit = options.metaspace_max};
    Generations heap = heap_generations();
    SpaceUsage space = pool == POOL_EDEN ? heap.eden : pool == POOL_SURVIVORS ? heap.survivors : heap.old;
    return (HeapUsage){.used = space.used, .committed = space.capacity, .limit = pool == POOL_OLD ? heap.all.limit : 0};
}

static jobject usage_new(Thread *t, Pool pool, bool at_peak) {
    HeapUsage now = usage_of(pool);
    int64_t used = (int64_t)now.used, committed = (int64_t)now.committed;
    int64_t most_used = peak_used[pool] = MAX(peak_used[pool], used);
    int64_t most_committed = peak_committed[pool] =
        MAX(peak_committed[pool], most_used > committed ? most_used : committed);
    int64_t initial = pool == WHOLE_HEAP && options.heap_initial ? (int64_t)options.heap_initial : undefined;
    int64_t limit = now.limit ? MAX((int64_t)now.limit, most_committed) : undefined;
    Method *constructor = KNOWN_METHOD("java/lang/management/MemoryUsage", "<init>", "(JJJJ)V");
    return jni_local(
        t, call_new(t, constructor, initial, at_peak ? most_used : used, at_peak ? most_committed : committed, limit));
}

void management_reset_peak_usage(Ref pool) { peak_used[pool_of(pool)] = peak_committed[pool_of(pool)] = 0; }

static jobject get_memory_usage(JNIEnv *env, jboolean of_heap) {
    VM_ENTRY(env);
    return usage_new(t, of_heap ? WHOLE_HEAP : POOL_METADATA, false);
}

static jobject get_pool_usage(JNIEnv *env, jobject pool) {
    VM_ENTRY(env);
    return usage_new(t, pool_of(jni_ref(pool)), false);
}

static jobject get_pool_peak_usage(JNIEnv *env, jobject pool) {
    VM_ENTRY(env);
    return usage_new(t, pool_of(jni_ref(pool)), true);
}

// Null is how a pool says that it keeps no such figure.
static jobject get_pool_collection_usage(UNUSED JNIEnv *env, UNUSED jobject pool) { return NULL; }

typedef struct CollectionAttribute {
    const char *name;
    char type;
    const char *description;
} CollectionAttribute;

// The class library insists on one.
static jint get_collection_attributes(UNUSED JNIEnv *env, UNUSED jobject manager, CollectionAttribute *attributes,
                                      jint count) {
    if (count > 0) *attributes = (CollectionAttribute){"GcThreadCount", 'I', "Number of GC threads"};
    return count > 0;
}

// The record starts with the collection's number, and 0 there is how a collector says that it keeps no such record.
static void get_last_collection(UNUSED JNIEnv *env, UNUSED jobject manager, jlong *record) { *record = 0; }

static jint dump_heap(JNIEnv *env, jstring file, jboolean only_live) {
    VM_ENTRY(env);
    if (!jni_require_object(t, file)) return JNI_ERR;
    AUTO_FREE char *path = string_to_utf8(jni_ref(file));
    if (diagnostics_dump_heap(t, path, only_live) >= 0) return JNI_OK;
    exception_throw(t, "java/io/IOException", "%s", strerror(errno));
    return JNI_ERR;
}

void management_add_memory_functions(void **table) {
    table[MANAGEMENT_COLLECTION_ATTRIBUTES] = get_collection_attributes;
    table[MANAGEMENT_LAST_COLLECTION] = get_last_collection;
    table[MANAGEMENT_DUMP_HEAP] = dump_heap;
    table[MANAGEMENT_MEMORY_POOLS] = get_pools;
    table[MANAGEMENT_MEMORY_MANAGERS] = get_managers;
    table[MANAGEMENT_MEMORY_USAGE] = get_memory_usage;
    table[MANAGEMENT_POOL_USAGE] = get_pool_usage;
    table[MANAGEMENT_POOL_PEAK_USAGE] = get_pool_peak_usage;
    table[MANAGEMENT_POOL_COLLECTION_USAGE] = get_pool_collection_usage;
}
