// The layer file: a header, the LAYERED globals, then memory exactly as the builder had it.
//
// An application's layer stands on one JDK layer. It adds to that one's read-only sections, which all jobs share,
// and replaces the writable ones and the heap whole, since the builder has changed them.
#pragma once

#include "base/address_space.h"
#include "wire/cache.h"

enum { PART_HEAP = SECTION_COUNT, PART_COUNT };

typedef struct LayerPart {
    uint64_t address, size, offset;
} LayerPart;

// The JDK layer's constant part starts with this much of its class files, which is most of them. A warm job reads only
// a few bytes here and there, so they are kept in small pages.
enum { JDK_CLASS_FILE_BYTES = 12 << 20 };

enum { SUMMARY_JARS = 128 };

// Enough about an application's layer to tell whether another application could use it.
typedef struct LayerSummary {
    Key module_options;
    uint32_t jar_count;
    uint32_t jar_sizes[SUMMARY_JARS];
} LayerSummary;

#define LAYER_MAGIC "CARAFE\r\n"

typedef struct LayerHeader {
    char magic[8];
    uint64_t id;       // Random.
    uint64_t base_id;  // Of the JDK layer beneath, or 0.
    uint64_t globals_size;
    uint64_t heap_bytes, state_bytes;  // Those parts without their padding.
    LayerPart parts[PART_COUNT];
    LayerSummary summary;
} LayerHeader;

typedef struct LayerFile {
    int fd;       // Negative for none.
    size_t size;  // 0 if it is not known yet.
    LayerHeader header;
} LayerFile;

// Opens the published layer `key` and reads its header, as layer_open and the next function do. `fd` is negative if
// either fails.
LayerFile layer_file_open(const char *key, const LayerFile *base, Wire__LayerUse *use);
LayerFile layer_file_open_jdk(const Wire__Jdk *jdk, Wire__LayerUse *use);  // Checks the JDK's files too.
void layer_file_close(LayerFile *layer);

// Reads the header of `layer->fd`, and checks that this build can map the file, on top of `base` if that is not NULL.
MUST_CHECK bool layer_file_read(LayerFile *layer, const LayerFile *base);

// Maps `jdk`, and `application` unless it is NULL, and restores the LAYERED globals; keeps the top one's descriptor
// until layer_map_heap. Returns false with errno set and nothing changed if the system refuses.
MUST_CHECK bool layer_file_map(const LayerFile *jdk, const LayerFile *application);

// Writes this process's sections, globals and pinned objects as a layer on top of the one that it has mapped, if any.
// Returns false with errno set.
MUST_CHECK bool layer_file_write(int fd, const LayerSummary *summary);
