// Native libraries. Java code keeps track of which loader has which; the VM remembers only the JDK's own, so that
// binding a method of a boot class needs no call to Java.
#include "base/lock.h"
#include "base/options.h"
#include "jni/functions.h"
#include "jni/malloc_tuning.h"
#include "jni/start.h"
#include "runtime/exception.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

typedef struct JdkLibrary {
    void *handle;
    struct JdkLibrary *next;
} JdkLibrary;

// In the order of loading, so libjava is first. They are never closed. Readers take no lock.
static JdkLibrary *jdk_libraries;
static Lock jdk_libraries_lock = LOCK_INITIALIZER;

static bool has_loaded_others;

// The link that points to the entry for `handle`, or the list's last.
static JdkLibrary **find_jdk_library(const void *handle) {
    JdkLibrary **link = &jdk_libraries;
    while (*link && (*link)->handle != handle) link = &(*link)->next;
    return link;
}

static bool is_in_jdk(const char *path) {
    size_t length = strlen(options.jdk_home);
    return !strncmp(path, options.jdk_home, length) && !strncmp(path + length, "/lib/", strlen("/lib/"));
}

static void *open_library(const char *path) {
    void *handle = is_in_jdk(path) ? dlopen_sparing_memory(path) : dlopen(path, RTLD_LAZY);
    if (!handle) return NULL;
    if (!is_in_jdk(path)) {
        STORE_RELEASE(&has_loaded_others, true);
        return handle;
    }
    LOCK_SCOPE(&jdk_libraries_lock);
    JdkLibrary **link = find_jdk_library(handle);
    if (!*link) {
        JdkLibrary *library = checked_allocation(calloc(1, sizeof *library));
        library->handle = handle;
        STORE_RELEASE(link, library);
    }
    return handle;
}

bool jni_has_loaded_foreign_library(void) { return LOAD_ACQUIRE(&has_loaded_others); }

void *jni_load_jdk_library(const char *file_name) {
    AUTO_FREE char *path = text_format("%s/lib/%s", options.jdk_home, file_name);
    void *handle = open_library(path);
    if (!handle) fatal("%s", dlerror());
    return handle;
}

void *jni_boot_library_symbol(const char *name) {
    for (JdkLibrary *library = LOAD_ACQUIRE(&jdk_libraries); library; library = LOAD_ACQUIRE(&library->next)) {
        void *address = dlsym(library->handle, name);
        if (address) return address;
    }
    return NULL;
}

// The handle of the JDK's libzip, which is opened only when one of its natives is wanted. It has no JNI_OnLoad, and a
// warm job mostly reads its jars without it (jdk/inflater_natives.c).
static char unopened_zip;

JVM_EXPORT void *JVM_LoadLibrary(const char *path, jboolean throw_on_failure) {
    if (is_in_jdk(path) && strcmp(basename(path), "libzip.so") == 0) return &unopened_zip;
    void *handle = open_library(path);
    if (handle || !throw_on_failure) return handle;
    AUTO_FREE char *message = text_format("%s: %s", path, dlerror());
    VM_ENTRY(env_of_thread(current_thread));
    exception_throw(t, "java/lang/UnsatisfiedLinkError", "%s", message);
    return NULL;
}

static bool is_jdk_library(const void *handle) {
    LOCK_SCOPE(&jdk_libraries_lock);
    return *find_jdk_library(handle) != NULL;
}

JVM_EXPORT void JVM_UnloadLibrary(void *handle) {
    if (handle != &unopened_zip && !is_jdk_library(handle)) dlclose(handle);
}

JVM_EXPORT void *JVM_FindLibraryEntry(void *handle, const char *name) {
    if (handle != &unopened_zip) return dlsym(handle, name);
    return text_starts_with(name, "Java_java_util_zip_") ? dlsym(jni_load_jdk_library("libzip.so"), name) : NULL;
}
