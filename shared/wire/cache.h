// The cache folder, and the layers that the daemon has published in it. Not for use by several threads at once.
//
// Each build has a folder of its own, named by its id, below CARAFE_DIR, $XDG_CACHE_HOME/carafe or ~/.cache/carafe.
// A layer is the file <key>.layer there. Beside it lies its stamp, the symbolic link <key>.stamp, whose text is the
// inode, size and ctime that the file had when the daemon checksummed it. Beside a JDK's layer, <key>.image is
// such a stamp for that JDK's lib/modules.
#pragma once

#include "base/common.h"
#include "proto/daemon.pb-c.h"

#include <limits.h>
#include <sys/stat.h>

#define LAYER_SUFFIX ".layer"
#define STAMP_SUFFIX ".stamp"
#define IMAGE_SUFFIX ".image"
#define JDK_IMAGE "/lib/modules"

enum { KEY_LENGTH = 32, STAMP_SIZE = 80 };

// A name for a layer, or any other 128-bit hash, as text.
typedef struct Key {
    char text[KEY_LENGTH + 1];
} Key;

Key key_of(const void *data, size_t length);
Key key_from_hash(uint64_t high, uint64_t low);
bool key_is_valid(const char *text);

// This build's folder. NULL if it is missing or not to be trusted; cache_problem then says which.
const char *cache_folder(void);

// The same, but makes the folder, private, if it is missing.
const char *cache_folder_create(void);

// Why there is no folder, in words; NULL if it is merely not made yet.
const char *cache_problem(void);

// Opens the published layer `key`, read-only and close-on-exec, if it is as it was when it was checksummed.
// Else returns -1. Sets `use` to USED, ABSENT, CHANGED or UNUSABLE, and on success `size`, unless that is NULL.
// Layers are published one by one: the caller checks that an application's layer was built on the JDK layer in hand.
int layer_open(const char *key, Wire__LayerUse *use, size_t *size);

// Whether the JDK's classes are as they were when the daemon found them to be those in its layer.
bool jdk_is_as_stamped(const Wire__Jdk *jdk);

// The state of the image of the JDK at `home`; zeroes if there is none.
struct stat jdk_image_state(const char *home);

// The text of the stamp for a file in this state.
void stamp_format(char stamp[STAMP_SIZE], const struct stat *file);

// Whether the link at `stamp_path` holds that text.
bool stamp_matches(const char *stamp_path, const struct stat *file);
