// The table of functions behind java.lang.management, which the JDK's libmanagement gets from JVM_GetManagement.
#pragma once

#include "jni/jni_support.h"

// The places in the table that Carafe fills. A call through any other throws UnsupportedOperationException.
typedef enum ManagementEntry {
    MANAGEMENT_VERSION = 2,
    MANAGEMENT_OPTIONAL_SUPPORT = 3,
    MANAGEMENT_THREAD_INFO = 4,
    MANAGEMENT_MEMORY_POOLS = 5,
    MANAGEMENT_MEMORY_MANAGERS = 6,
    MANAGEMENT_POOL_USAGE = 7,
    MANAGEMENT_POOL_PEAK_USAGE = 8,
    MANAGEMENT_MEMORY_USAGE = 11,
    MANAGEMENT_LONG_ATTRIBUTE = 12,
    MANAGEMENT_BOOLEAN_ATTRIBUTE = 13,
    MANAGEMENT_SET_BOOLEAN_ATTRIBUTE = 14,
    MANAGEMENT_MONITOR_DEADLOCKS = 16,
    MANAGEMENT_VM_OPTION_NAMES = 18,
    MANAGEMENT_VM_OPTIONS = 19,
    MANAGEMENT_RESET_STATISTIC = 21,
    MANAGEMENT_POOL_COLLECTION_USAGE = 24,
    MANAGEMENT_COLLECTION_ATTRIBUTES = 25,
    MANAGEMENT_LAST_COLLECTION = 26,
    MANAGEMENT_THREAD_CPU_TIME = 27,
    MANAGEMENT_THREAD_CPU_TIMES = 28,
    MANAGEMENT_DUMP_HEAP = 29,
    MANAGEMENT_DEADLOCKS = 30,
    MANAGEMENT_DUMP_THREADS = 33,
    MANAGEMENT_ENTRY_COUNT = 40,
} ManagementEntry;

void management_add_memory_functions(void **table);
void management_add_option_functions(void **table);
void management_add_thread_functions(void **table);

int32_t management_option_count(void);

// How often and how long the collector that `bean` stands for has run.
int64_t management_collection_count(Ref bean);
int64_t management_collection_nanos(Ref bean);

void management_reset_peak_usage(Ref pool);

// Forgets how long all threads have been blocked and have waited. May collect.
void management_reset_delay_times(Thread *t);
