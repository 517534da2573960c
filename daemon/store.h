// The files of layers and hints (see state/folder.h), in the daemon's working folder. Knows nothing of the catalog.
#pragma once

#include "daemon/state/folder.h"

// A name in the cache folder.
typedef struct FileName {
    char text[96];
} FileName;

FileName store_layer_name(const char *key);
FileName store_hints_name(const char *key);
FileName store_pending_name(const char *key, const char *digest);
FileName store_draft_name(const char *kind);  // Where the builder writes.

// Checksums and syncs the file `draft`, and puts it in place as the layer `key`, stamped. Else leaves errno set.
MUST_CHECK bool store_publish(const char *draft, const char *key, Key *checksum, uint64_t *bytes);

// Whether the layer `key` bears its stamp, so that a job would use it.
bool store_is_stamped(const char *key);

// Whether the layer `key` has this checksum. If so, it is stamped anew.
bool store_recheck(const char *key, const char *checksum);

// Whether key_of would give `checksum` for the content of the file `name`.
bool store_has_checksum(const char *name, const char *checksum);

// A JDK's lib/modules at one moment. The checksum is empty if it cannot be read.
typedef struct JdkImage {
    struct stat state;
    Key checksum;
} JdkImage;

JdkImage store_read_image(const char *home);

// Vouches that the JDK layer `key` holds the classes of `image`. Else leaves errno set.
MUST_CHECK bool store_stamp_image(const char *key, const JdkImage *image);
bool store_image_is_stamped(const char *key, const char *home);

void store_remove_layer(const char *key);

// Writes a whole new file, unsynced, or leaves none.
MUST_CHECK bool store_write(const char *name, Bytes content);

// Removes all drafts, and each layer's file that `is_wanted` does not want.
void store_sweep(bool (*is_wanted)(const char *name, const char *key));

// Removes another build's folder, unless its daemon runs.
bool store_remove_build(const char *path);
