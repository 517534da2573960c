// Reads the JDK's lib/modules in place, without libjimage and the libstdc++ that it would load.
#pragma once

#include "base/common.h"

// The image of options.jdk_home is mapped at the first call of any of these. Any thread; never collects.

// The bytes of "/<module>/<path>", valid for the life of the process; `data` is NULL if there is no such resource.
Bytes jimage_find(const char *module, const char *path);

// The name of the module that holds `package` (with slashes), or NULL.
const char *jimage_package_module(const char *package);

// The whole file, for jdk.internal.jimage.NativeImageBuffer.
Bytes jimage_contents(void);

// Makes `whole`, which is aligned to 4, the image in place of that file. For tests.
void jimage_use(Bytes whole);
