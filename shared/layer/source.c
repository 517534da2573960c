#include "layer/source.h"

#include "base/table.h"
#include "base/vector.h"
#include "classfile/jimage.h"
#include "jdk/opened_jars.h"
#include "wire/message.h"
#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

// The records of a zip file's central directory, and the places of their members.
enum { END_BYTES = 22, END_DIRECTORY_SIZE = 12, LONGEST_COMMENT = 0xffff };
enum { LOCATOR_BYTES = 20, ZIP64_END_BYTES = 56 };
enum { ENTRY_BYTES = 46, ENTRY_METHOD = 10, ENTRY_SIZE = 20, ENTRY_NAME_LENGTH = 28, ENTRY_EXTRA_LENGTH = 30 };
enum { ENTRY_CRC = 16, ENTRY_FULL_SIZE = 24, ENTRY_COMMENT_LENGTH = 32, ENTRY_OFFSET = 42, STORED = 0 };
enum { HEADER_BYTES = 30, HEADER_NAME_LENGTH = 26, HEADER_EXTRA_LENGTH = 28 };
enum { LARGEST_DIRECTORY = 64 << 20 };

typedef VECTOR(const Symbol *) UrlList;

static const char versions[] = "META-INF/versions/";

typedef struct Listing {
    SourcePlace place;
    bool is_folder;
    Table entries;  // Of a jar: a set of hashes of names and of checksums.
} Listing;

static Arena arena;
static VECTOR(Listing) listings;
static Table numbers;  // From a source to 1 + its place in `listings`.

// What follows the scheme, or NULL.
static const char *path_of(const Symbol *source) {
    if (!source) return NULL;
    const char *url = source->text + (text_starts_with(source->text, "jar:") ? strlen("jar:") : 0);
    return text_starts_with(url, "file:/") || text_starts_with(url, "nested:/") ? strchr(url, '/') : NULL;
}

bool source_is_url_of_file(const Symbol *source) { return path_of(source) != NULL; }

bool url_decode(char *url) {
    char *out = url;
    for (const char *in = url; *in; in++, out++) {
        *out = *in;
        if (*in != '%') continue;
        if (!isxdigit((uint8_t)in[1]) || !isxdigit((uint8_t)in[2])) return false;
        *out = (char)strtol((char[]){in[1], in[2], '\0'}, NULL, 16);
        if (!*out) return false;
        in += 2;
    }
    *out = '\0';
    return true;
}

// Spring Boot writes "app.jar!/inner.jar!/" and, since 3.2, "app.jar/!inner.jar!/".
bool source_parse(Arena *into, const Symbol *source, SourcePlace *place) {
    const char *url = path_of(source);
    if (!url || source->length >= PATH_MAX) return false;
    char *path = arena_format(into, "%s", url);
    char *separator = strstr(path, "/!");
    if (!separator || strstr(path, "!/") == separator - 1) separator = strstr(path, "!/");
    char *inner = separator ? separator + 2 : path + strlen(path);
    if (separator) *separator = '\0';
    for (char *end = inner + strlen(inner); end > inner && strchr("!/", end[-1]);) *--end = '\0';
    *place = (SourcePlace){path, inner};
    return url_decode(path) && url_decode(inner);
}

static uint32_t little_u16(const uint8_t *at) { return at[0] | (uint32_t)at[1] << 8; }

static uint32_t little_u32(const uint8_t *at) { return little_u16(at) | little_u16(at + 2) << 16; }

static const void *entry_key(const void *name, size_t length) { return table_key_of_hash(XXH64(name, length, 0)); }

static Bytes read_before(Arena *into, int fd, size_t end, size_t size) {
    uint8_t *data = arena_allocate(into, size);
    return size <= end && pread(fd, data, size, (off_t)(end - size)) == (ssize_t)size ? (Bytes){data, size}
                                                                                      : (Bytes){data, 0};
}

// Of the jar that ends at `file_size`.
static Bytes read_central_directory(Arena *into, int fd, size_t file_size) {
    Bytes tail = read_before(into, fd, file_size, MIN(file_size, LOCATOR_BYTES + END_BYTES + LONGEST_COMMENT));
    for (size_t after = tail.length; after >= LOCATOR_BYTES + END_BYTES; after--) {
        const uint8_t *end = tail.data + after - END_BYTES;
        if (memcmp(end, "PK\5\6", 4) != 0) continue;
        size_t size = little_u32(end + END_DIRECTORY_SIZE);
        size_t trailer = tail.length - after + END_BYTES;
        if (memcmp(end - LOCATOR_BYTES, "PK\6\7", 4) == 0) trailer += LOCATOR_BYTES + ZIP64_END_BYTES;
        if (size <= LARGEST_DIRECTORY && trailer <= file_size) return read_before(into, fd, file_size - trailer, size);
    }
    return (Bytes){tail.data, 0};
}

// The entry at `*at`, which this moves past it; or NULL.
static const uint8_t *next_entry(Bytes directory, size_t *at) {
    if (*at + ENTRY_BYTES > directory.length) return NULL;
    const uint8_t *entry = directory.data + *at;
    *at += ENTRY_BYTES + little_u16(entry + ENTRY_NAME_LENGTH) + little_u16(entry + ENTRY_EXTRA_LENGTH) +
           little_u16(entry + ENTRY_COMMENT_LENGTH);
    return *at <= directory.length ? entry : NULL;
}

// Where the jar `name` ends in the file, if it is stored there without compression; else 0.
static size_t end_of_nested_jar(Arena *scratch, int fd, Bytes outer, const char *name) {
    size_t at = 0, length = strlen(name);
    for (const uint8_t *entry; (entry = next_entry(outer, &at));) {
        if (little_u16(entry + ENTRY_NAME_LENGTH) != length || memcmp(entry + ENTRY_BYTES, name, length) != 0) continue;
        size_t header_end = (size_t)little_u32(entry + ENTRY_OFFSET) + HEADER_BYTES;
        Bytes header = read_before(scratch, fd, header_end, HEADER_BYTES);
        if (!header.length || little_u16(entry + ENTRY_METHOD) != STORED) return 0;
        return header_end + little_u16(header.data + HEADER_NAME_LENGTH) +
               little_u16(header.data + HEADER_EXTRA_LENGTH) + little_u32(entry + ENTRY_SIZE);
    }
    return 0;
}

static void list_entry(Listing *listing, const uint8_t *name, size_t length) {
    size_t prefix = strlen(versions);
    const uint8_t *slash =
        length > prefix && !memcmp(name, versions, prefix) ? memchr(name + prefix, '/', length - prefix) : NULL;
    size_t skipped = slash ? (size_t)(slash + 1 - name) : 0;
    const void *key = entry_key(name + skipped, length - skipped);
    table_put(&listing->entries, &arena, key, key);
}

static void list_place(Listing *listing) {
    struct stat file;
    if (stat(listing->place.path, &file) != 0) return;
    listing->is_folder = S_ISDIR(file.st_mode);
    if (!S_ISREG(file.st_mode)) return;
    AUTO_CLOSE int fd = open(listing->place.path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    SCRATCH_ARENA(scratch);
    Bytes directory = read_central_directory(&scratch, fd, (size_t)file.st_size);
    size_t nested_end = *listing->place.inner ? end_of_nested_jar(&scratch, fd, directory, listing->place.inner) : 0;
    if (nested_end) {
        directory = read_central_directory(&scratch, fd, nested_end);
        listing->place.inner = "";
    }
    size_t at = 0;
    for (const uint8_t *entry; (entry = next_entry(directory, &at));) {
        list_entry(listing, entry + ENTRY_BYTES, little_u16(entry + ENTRY_NAME_LENGTH));
        const void *key =
            checksum_key(entry_checksum(little_u32(entry + ENTRY_CRC), little_u32(entry + ENTRY_FULL_SIZE)));
        table_put(&listing->entries, &arena, key, key);
    }
}

static const Listing *listing_of(const Symbol *source) {
    if (!table_get(&numbers, source)) {
        Listing listing = {0};
        if (source_parse(&arena, source, &listing.place)) list_place(&listing);
        VECTOR_PUSH(&arena, &listings, listing);
        table_put(&numbers, &arena, source, widen(listings.count));
    }
    return &listings.items[narrow(table_get(&numbers, source)) - 1];
}

static bool lists(const Listing *listing, const char *entry) {
    return table_get(&listing->entries, entry_key(entry, strlen(entry)));
}

bool source_holds_class(const Symbol *source, const Class *klass) {
    const Symbol *name = klass->name;
    if (source && text_starts_with(source->text, "jrt:/")) {
        AUTO_FREE char *file = text_format("%s.class", name->text);
        return jimage_find(source->text + strlen("jrt:/"), file).data;
    }
    if (!source_is_url_of_file(source)) return false;
    const Listing *listing = listing_of(source);
    if (!listing->is_folder && !listing->entries.buckets) return false;
    const char *folder = listing->is_folder ? listing->place.path : listing->place.inner;
    AUTO_FREE char *file = text_format("%s%s%s.class", folder, *folder ? "/" : "", name->text);
    if (listing->is_folder) return access(file, F_OK) == 0;
    return lists(listing, file) || table_get(&listing->entries, checksum_key(class_checksum(klass->file->bytes)));
}

// A path with characters that mean something in a URL is left out.
static void add_url(UrlList *urls, const char *path) {
    char resolved[PATH_MAX];
    if (realpath(path, resolved) && !strpbrk(resolved, "%!"))
        VECTOR_PUSH(&arena, urls, symbol_of(arena_format(&arena, "file:%s", resolved)));
}

const Symbol *source_among_opened_jars(const Class *klass) {
    static UrlList urls;
    TextList paths = urls.count ? (TextList){0} : opened_jars(&arena);
    VECTOR_EACH (path, &paths) add_url(&urls, *path);
    VECTOR_EACH (url, &urls) {
        if (source_holds_class(*url, klass)) return *url;
    }
    return NULL;
}

uint64_t class_content_hash(Bytes bytes) { return XXH3_64bits(bytes.data, bytes.length); }

uint64_t class_checksum(Bytes bytes) {
    return entry_checksum(libdeflate_crc32(0, bytes.data, bytes.length), bytes.length);
}

const void *checksum_key(uint64_t checksum) { return entry_key(&checksum, sizeof(checksum)); }

const char *class_refusal_key(Arena *into, const Symbol *name, uint64_t content_hash) {
    return arena_format(into, "%.*s %" PRIx64, PATH_MAX, name->text, content_hash);
}
