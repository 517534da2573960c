// The reader of lib/modules.
#include "base/options.h"
#include "classfile/jimage.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static void check_inside(Bytes image, const void *data, size_t length) {
    size_t offset = (size_t)((const uint8_t *)data - image.data);
    CHECK(!data || (offset <= image.length && length <= image.length - offset));
}

static void look_things_up(Bytes image) {
    jimage_use(image);
    static const char *const paths[] = {"a/B.class", "module-info.class", "a/b/c", ""};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Bytes resource = jimage_find("m", paths[i]);
        check_inside(image, resource.data, resource.length);
    }
    const char *module = jimage_package_module("a");
    if (module) check_inside(image, module, strlen(module) + 1);
}

int LLVMFuzzerInitialize(UNUSED int *count, UNUSED char ***arguments) {
    options.jdk_home = "/fuzzed";
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length) {
    fuzz_try(look_things_up, (Bytes){data, length});
    return 0;
}
