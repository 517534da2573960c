#include "layer/file.h"

#include "base/options.h"
#include "layer/layer.h"
#include "wire/message.h"
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

// The linker's bounds of the LAYERED globals.
extern uint8_t layered_start[] __asm__("__start_carafe_layered"), layered_end[] __asm__("__stop_carafe_layered");

static const char magic[8] = LAYER_MAGIC;

// Parts that jobs seldom or never write are padded to whole huge pages, which the page cache can then map with one
// fault each. A small part takes few faults anyway, since each maps 64 KiB.
enum { HUGE_PAGE_BYTES = 2 << 20, LARGEST_UNPADDED_PART = 512 << 10 };

static LayerFile mapped = {.fd = -1};  // The top layer.

static size_t globals_size(void) { return (size_t)(layered_end - layered_start); }
static bool is_read_only(int part) { return part == SECTION_CONSTANT || part == SECTION_CODE; }

static bool is_padded(int part, size_t size) {
    return (is_read_only(part) || part == SECTION_STATE) && size > LARGEST_UNPADDED_PART;
}

static size_t small_paged_bytes(const LayerHeader *header, int part) {
    return part == SECTION_CONSTANT && !header->base_id ? MIN(JDK_CLASS_FILE_BYTES, header->parts[part].size) : 0;
}

static uint64_t part_address(int index, const LayerHeader *below) {
    if (index == PART_HEAP) return (uintptr_t)heap_pinned_space().data;
    if (!is_read_only(index) || !below) return (uintptr_t)section_start(index);
    return below->parts[index].address + below->parts[index].size;
}

// Parts are mapped over whatever is there, so each must stay in its own place.
static bool parts_fit(const LayerFile *layer, const LayerFile *base) {
    for (int index = 0; index < PART_COUNT; index++) {
        const LayerPart *part = &layer->header.parts[index];
        uint64_t end = index == PART_HEAP ? HEAP_BASE + 4 * GIB : (uintptr_t)section_start(index + 1);
        if (part->address != part_address(index, base ? &base->header : NULL) || part->size > end - part->address ||
            (part->size | part->offset) % PAGE_BYTES)
            return false;
        bool is_in_file = part->offset && part->offset < layer->size && part->size <= layer->size - part->offset;
        if (part->size && !is_in_file) return false;
    }
    const LayerHeader *header = &layer->header;
    return header->heap_bytes <= header->parts[PART_HEAP].size &&
           header->state_bytes <= header->parts[SECTION_STATE].size;
}

bool layer_file_read(LayerFile *layer, const LayerFile *base) {
    LayerHeader *header = &layer->header;
    struct stat file;
    if (!layer->size && fstat(layer->fd, &file) == 0) layer->size = (size_t)file.st_size;
    return pread(layer->fd, header, sizeof(*header), 0) == sizeof(*header) &&
           memcmp(header->magic, magic, sizeof(magic)) == 0 && header->globals_size == globals_size() &&
           header->base_id == (base ? base->header.id : 0) && parts_fit(layer, base);
}

void layer_file_close(LayerFile *layer) {
    if (layer->fd >= 0) close(layer->fd);
    layer->fd = -1;
}

LayerFile layer_file_open(const char *key, const LayerFile *base, Wire__LayerUse *use) {
    LayerFile layer = {0};
    layer.fd = layer_open(key, use, &layer.size);
    if (layer.fd >= 0 && !layer_file_read(&layer, base)) {
        *use = WIRE__LAYER_USE__STALE;
        layer_file_close(&layer);
    }
    return layer;
}

LayerFile layer_file_open_jdk(const Wire__Jdk *jdk, Wire__LayerUse *use) {
    bool is_same_jdk = jdk_is_as_stamped(jdk);  // First, for the layer of a replaced JDK is gone before it is stamped.
    LayerFile layer = layer_file_open(jdk->key, NULL, use);
    if (layer.fd >= 0 && !is_same_jdk) {
        *use = WIRE__LAYER_USE__CHANGED;
        layer_file_close(&layer);
    }
    return layer;
}

static bool map_part(const LayerFile *layer, int index) {
    const LayerPart *part = &layer->header.parts[index];
    int protection = PROT_READ | (index == SECTION_CODE ? PROT_EXEC : is_read_only(index) ? 0 : PROT_WRITE);
    if (part->size && mmap((void *)part->address, part->size, protection, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE,
                           layer->fd, (off_t)part->offset) == MAP_FAILED)
        return false;
    // What has left the page cache, as after a reboot, would otherwise come back in small pages and stay so.
    size_t small = small_paged_bytes(&layer->header, index);
    if (is_padded(index, part->size)) madvise((void *)(part->address + small), part->size - small, MADV_HUGEPAGE);
    return true;
}

static bool map_sections(const LayerFile *jdk, const LayerFile *top) {
    for (Section section = 0; section < SECTION_COUNT; section++) {
        if (top != jdk && is_read_only(section) && !map_part(jdk, section)) return false;
        if (!map_part(top, section)) return false;
        const LayerPart *part = &top->header.parts[section];
        // A job that wrote to the padding would break up a huge page; a layer that skipped it would be larger.
        bool fills_padding = section == SECTION_STATE && options.building_layer;
        size_t used = fills_padding ? align_up(top->header.state_bytes, PAGE_BYTES) : part->size;
        section_adopt(section, (uint8_t *)(part->address + used));
    }
    return true;
}

bool layer_file_map(const LayerFile *jdk, const LayerFile *application) {
    const LayerFile *top = application ? application : jdk;
    uint8_t globals[globals_size()];
    if (pread(top->fd, globals, sizeof(globals), sizeof(LayerHeader)) != (ssize_t)sizeof(globals)) return false;
    if (!map_sections(jdk, top)) {
        address_space_reset();
        return false;
    }
    memcpy(layered_start, globals, sizeof(globals));
    mapped = *top;
    return true;
}

size_t layer_heap_bytes(void) { return mapped.header.heap_bytes; }

void layer_map_heap(void) {
    if (mapped.fd < 0) return;
    if (!map_part(&mapped, PART_HEAP)) fatal("cannot map the cached heap: %s", strerror(errno));
    close(mapped.fd);
}

static LayerPart part_to_write(int index, uint64_t free_offset) {
    uint64_t address = part_address(index, mapped.header.id ? &mapped.header : NULL);
    size_t size = index == PART_HEAP ? heap_pinned_space().length : (uintptr_t)section_top(index) - address;
    size_t alignment = is_padded(index, size) ? HUGE_PAGE_BYTES : PAGE_BYTES;
    return (LayerPart){address, align_up(size, alignment), align_up(free_offset, alignment)};
}

static bool write_at(int fd, uint64_t offset, const void *data, size_t size) {
    return lseek(fd, (off_t)offset, SEEK_SET) >= 0 && write_fully(fd, (Bytes){data, size});
}

// The page cache keeps a file in pages no larger than the writes.
static bool write_part(int fd, const LayerPart *part, size_t small_bytes) {
    enum { SMALL_WRITE_BYTES = 64 << 10 };
    const uint8_t *data = (const uint8_t *)part->address;
    // A write that meets an untouched page goes on in small pieces.
    madvise((void *)data, part->size, MADV_POPULATE_READ);
    for (size_t at = 0, size = 0; at < part->size; at += size) {
        size = at < small_bytes ? SMALL_WRITE_BYTES : part->size - at;
        if (!write_at(fd, part->offset + at, data + at, size)) return false;
    }
    return true;
}

bool layer_file_write(int fd, const LayerSummary *summary) {
    LayerHeader header = {
        .base_id = mapped.header.id, .globals_size = globals_size(), .heap_bytes = heap_pinned_space().length};
    header.state_bytes = (size_t)(section_top(SECTION_STATE) - section_start(SECTION_STATE));
    header.summary = *summary;
    memcpy(header.magic, magic, sizeof(magic));
    if (getrandom(&header.id, sizeof(header.id), 0) != sizeof(header.id)) return false;
    static const int order[PART_COUNT] = {SECTION_GUARDS, PART_HEAP, SECTION_STATE, SECTION_CONSTANT, SECTION_CODE};
    uint64_t free_offset = sizeof(header) + globals_size();
    for (int i = 0; i < PART_COUNT; i++) {
        LayerPart part = header.parts[order[i]] = part_to_write(order[i], free_offset);
        if (!write_part(fd, &part, small_paged_bytes(&header, order[i]))) return false;
        free_offset = part.offset + part.size;
    }
    return write_at(fd, 0, &header, sizeof(header)) && write_at(fd, sizeof(header), layered_start, globals_size());
}
