// The image is a header, a perfect hash table from names to locations, the locations, their strings, and then the
// resources. Its offsets are checked as they are used.
#include "classfile/jimage.h"

#include "base/options.h"
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define IMAGE_MAGIC 0xcafedadaU
enum { IMAGE_VERSION = 1 << 16, HASH_MULTIPLIER = 0x01000193 };

typedef struct Header {
    uint32_t magic, version, flags, resource_count, table_length, locations_size, strings_size;
} Header;

// What a location holds. The first four are offsets of strings that make up "/module/parent/base.extension".
enum {
    LOCATION_END,
    LOCATION_MODULE,
    LOCATION_PARENT,
    LOCATION_BASE,
    LOCATION_EXTENSION,
    LOCATION_OFFSET,
    LOCATION_COMPRESSED_SIZE,
    LOCATION_SIZE,
    LOCATION_KINDS = 32
};

typedef struct Location {
    uint64_t values[LOCATION_KINDS];
} Location;

// The resource "/packages/<dotted name>" is an array of these.
typedef struct PackageEntry {
    uint32_t is_empty, module;
} PackageEntry;

static struct {
    Bytes whole;
    uint32_t table_length;
    const int32_t *redirects;  // By hash: 0 for no such name, -1 - its index, or the seed of a second hash.
    const uint32_t *offsets;
    Bytes locations, strings, resources;
} image;

static _Noreturn void refuse(const char *reason) {
    fprintf(stderr, "Error occurred during initialization of VM\n%s/lib/modules %s\n", options.jdk_home, reason);
    _exit(1);
}

static Bytes map_file(void) {
    AUTO_FREE char *path = text_format("%s/lib/modules", options.jdk_home);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0) refuse("cannot be opened");
    void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, file, 0);
    if (data == MAP_FAILED) refuse("cannot be mapped");
    close(file);
    return (Bytes){data, (size_t)status.st_size};
}

static void require(bool is_sound) {
    if (!is_sound) refuse("is damaged");
}

void jimage_use(Bytes whole) {
    if (whole.length < sizeof(Header)) refuse("is not a run-time image");
    image.whole = whole;
    const Header *header = (const Header *)whole.data;
    size_t index_size =
        sizeof(Header) + 8 * (size_t)header->table_length + header->locations_size + header->strings_size;
    if (header->magic != IMAGE_MAGIC || header->version != IMAGE_VERSION || !header->table_length ||
        index_size > image.whole.length)
        refuse("is not a run-time image");
    image.table_length = header->table_length;
    image.redirects = (const int32_t *)(header + 1);
    image.offsets = (const uint32_t *)(image.redirects + header->table_length);
    image.locations = (Bytes){(const uint8_t *)(image.offsets + header->table_length), header->locations_size};
    image.strings = (Bytes){image.locations.data + header->locations_size, header->strings_size};
    image.resources = (Bytes){whole.data + index_size, whole.length - index_size};
}

static void open_image(void) {
    if (!image.whole.data) jimage_use(map_file());
}

static const char *string_at(uint64_t offset) {
    require(offset < image.strings.length && memchr(image.strings.data + offset, '\0', image.strings.length - offset));
    return (const char *)image.strings.data + offset;
}

static uint8_t location_byte(size_t offset) {
    require(offset < image.locations.length);
    return image.locations.data[offset];
}

Bytes jimage_contents(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_image);
    return image.whole;
}

static uint32_t hash_text(uint32_t hash, const char *text) {
    while (*text) hash = hash * HASH_MULTIPLIER ^ (uint8_t)*text++;
    return hash;
}

static uint32_t table_index(uint32_t seed, const char *module, const char *path) {
    uint32_t hash = hash_text(hash_text(hash_text(hash_text(seed, "/"), module), "/"), path);
    return (hash & INT32_MAX) % image.table_length;
}

static Location read_location(size_t at) {
    Location location = {{0}};
    for (uint32_t kind; (kind = location_byte(at) >> 3) != LOCATION_END;) {
        for (uint32_t length = (location_byte(at++) & 7U) + 1; length; length--)
            location.values[kind] = location.values[kind] << 8 | location_byte(at++);
    }
    return location;
}

static bool consume(const char **text, const char *prefix) {
    size_t length = strlen(prefix);
    if (strncmp(*text, prefix, length) != 0) return false;
    *text += length;
    return true;
}

static bool location_is_named(const Location *location, const char *module, const char *path) {
    const char *parent = string_at(location->values[LOCATION_PARENT]);
    const char *extension = string_at(location->values[LOCATION_EXTENSION]);
    return strcmp(module, string_at(location->values[LOCATION_MODULE])) == 0 &&
           (!*parent || (consume(&path, parent) && consume(&path, "/"))) &&
           consume(&path, string_at(location->values[LOCATION_BASE])) &&
           (!*extension || (consume(&path, ".") && consume(&path, extension))) && !*path;
}

Bytes jimage_find(const char *module, const char *path) {
    jimage_contents();
    int32_t redirect = image.redirects[table_index(HASH_MULTIPLIER, module, path)];
    if (!redirect) return (Bytes){0};
    uint32_t index = redirect < 0 ? (uint32_t)(-1 - redirect) : table_index((uint32_t)redirect, module, path);
    require(index < image.table_length);
    Location location = read_location(image.offsets[index]);
    if (!location_is_named(&location, module, path)) return (Bytes){0};
    if (location.values[LOCATION_COMPRESSED_SIZE]) refuse("is compressed (jlink --compress), which is not supported");
    uint64_t offset = location.values[LOCATION_OFFSET], size = location.values[LOCATION_SIZE];
    if (offset > image.resources.length || size > image.resources.length - offset) refuse("is truncated");
    return (Bytes){image.resources.data + offset, size};
}

const char *jimage_package_module(const char *package) {
    char dotted[PATH_MAX];
    size_t length = strlen(package);
    if (length >= sizeof dotted || strchr(package, '.')) return NULL;
    for (size_t i = 0; i <= length; i++) dotted[i] = (char)(package[i] == '/' ? '.' : package[i]);
    Bytes entries = jimage_find("packages", dotted);
    for (size_t at = 0; at + sizeof(PackageEntry) <= entries.length; at += sizeof(PackageEntry)) {
        PackageEntry entry;
        memcpy(&entry, entries.data + at, sizeof entry);
        if (!entry.is_empty) return string_at(entry.module);
    }
    return NULL;
}
