// A layer's header. An input is the header after its magic; the file is that, and zeroes.
#include "layer/file.h"
#include "layer/layer.h"
#include "tests/fuzz/fuzz.h"
#include "wire/message.h"

#include <string.h>
#include <unistd.h>

enum { FILE_BYTES = 16 * PAGE_BYTES };

extern uint8_t layered_start[] __asm__("__start_carafe_layered"), layered_end[] __asm__("__stop_carafe_layered");

Bytes heap_pinned_space(void) { return (Bytes){(const uint8_t *)HEAP_BASE, 0}; }

int LLVMFuzzerInitialize(UNUSED int *count, UNUSED char ***arguments) {
    address_space_reserve();
    return 0;
}

static void read_last_bytes(const LayerHeader *header) {
    for (Section section = 0; section < SECTION_COUNT; section++) {
        const LayerPart *part = &header->parts[section];
        CHECK(section_top(section) >= section_start(section));
        if (part->size) CHECK(((volatile uint8_t *)part->address)[part->size - 1] == 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length) {
    LayerHeader header = {.magic = LAYER_MAGIC};
    memcpy(&header.id, data, MIN(length, sizeof header - sizeof header.magic));
    header.globals_size += (size_t)(layered_end - layered_start);  // So that a seed need not know it.
    AUTO_CLOSE int file = fuzz_file((Bytes){(const uint8_t *)&header, sizeof header});
    CHECK(ftruncate(file, FILE_BYTES) == 0);
    LayerFile layer = {.fd = file, .size = FILE_BYTES};
    if (!layer_file_read(&layer, NULL) || !layer_file_map(&layer, NULL)) return 0;
    read_last_bytes(&layer.header);
    address_space_reset();
    return 0;
}
