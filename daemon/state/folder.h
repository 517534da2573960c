// What lies in a build's cache folder, besides the socket (wire/endpoint.h):
//
//   <key>.layer, <key>.stamp   a published layer (wire/cache.h)
//   <key>.image                the stamp of the JDK behind a JDK layer
//   <key>.hints                all that the builder has learnt about an application
//   <key>.<digest>.pending     one report's hints, until a build has taken them in
//   new.<pid>.*                the builder's output, until it is published
#pragma once

#include "base/vector.h"
#include "wire/cache.h"

#include <dirent.h>

#define CATALOG_FILE "catalog.db"
#define LOG_FILE "daemon.log"

// Runs the following statement for each `entry` of `folder`, a DIR that may be NULL.
#define FOLDER_EACH(entry, folder) for (const struct dirent *entry = NULL; (folder) && ((entry) = readdir(folder));)

// Closes a DIR, unless it is NULL, when the variable goes out of scope.
#define AUTO_CLOSEDIR __attribute__((cleanup(closedir_pointee)))
void closedir_pointee(DIR **folder);

// Whether `name` is that of a file that belongs to a layer, and if so to which.
bool folder_file_key(const char *name, Key *key);

// The bytes of layers and hints in one build's folder: what counts against the cache's limit.
uint64_t folder_bytes(const char *path);

typedef struct OtherBuild {
    char *path;
    uint64_t bytes;
    time_t last_used;
} OtherBuild;

typedef VECTOR(OtherBuild) OtherBuilds;

// The folders that other builds of Carafe keep beside the one at `path`, the least recently used first.
OtherBuilds folder_other_builds(Arena *arena, const char *path);

// folder_bytes of the folder at `path` and of all other builds.
uint64_t folder_cache_bytes(const char *path);
