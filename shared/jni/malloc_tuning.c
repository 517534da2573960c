#include "jni/malloc_tuning.h"

#include "base/symbol.h"
#include "jni/jni_support.h"
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <string.h>

// Blocks from these sizes on get a mapping of their own, which calloc has no need to clear.
enum { USUAL_MAPPED_BYTES = 1 << 20, TABLE_MAPPED_BYTES = 128 << 10 };

// By default malloc returns memory as soon as it can, and each large class file or compilation faults it in again.
void malloc_tune(void) {
    mallopt(M_MMAP_THRESHOLD, USUAL_MAPPED_BYTES);
    mallopt(M_TRIM_THRESHOLD, 4 * MIB);
}

void *dlopen_sparing_memory(const char *path) {
    mallopt(M_MMAP_THRESHOLD, TABLE_MAPPED_BYTES);
    void *handle = dlopen(path, RTLD_LAZY);
    mallopt(M_MMAP_THRESHOLD, USUAL_MAPPED_BYTES);
    return handle;
}

// Stands in front of the C library's, for all libraries, to skip the stores that would change no byte.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's names are reserved.
JVM_EXPORT int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes) {
    static const pthread_mutex_t initialized = PTHREAD_MUTEX_INITIALIZER;
    if (!attributes && memcmp(mutex->__size, initialized.__size, sizeof(initialized)) == 0) return 0;
    __typeof__(&pthread_mutex_init) initialize = ONCE(dlsym(RTLD_NEXT, "pthread_mutex_init"));
    return initialize(mutex, attributes);
}
