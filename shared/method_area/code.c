#include "method_area/code.h"

#include "base/lock.h"
#include <string.h>

enum { CODE_ALIGNMENT = 16, CODE_CHUNK = 64 << 10, FIRST_INDEX_CAPACITY = 256 };

typedef struct IndexEntry {
    Narrow start, code;
} IndexEntry;

// The Codes of one layer, or of this process, by address.
typedef struct CodeIndex {
    const struct CodeIndex *older;
    uint32_t count, capacity;
    IndexEntry entries[];
} CodeIndex;

LAYERED static const CodeIndex *layer_index;
static CodeIndex *private_index;  // Replaced when full; readers may still be in the old one, so that is kept.

static Lock lock = LOCK_INITIALIZER;
static uint8_t *cursor, *limit;  // Code is never released, so each chunk lies above the one before.
static Arena data = {.source = 1 + SECTION_CONSTANT};
static Arena index_arena;

static size_t data_bytes;

void *code_allocate_data(size_t size) {
    __atomic_add_fetch(&data_bytes, size, __ATOMIC_RELAXED);
    return arena_allocate(&data, size);
}

size_t code_data_bytes(void) { return __atomic_load_n(&data_bytes, __ATOMIC_RELAXED); }

static CodeIndex *copy_private_index(Arena *arena, uint32_t capacity) {
    CodeIndex *copy = arena_allocate(arena, sizeof(CodeIndex) + capacity * sizeof(IndexEntry));
    if (private_index) memcpy(copy, private_index, sizeof(CodeIndex) + private_index->count * sizeof(IndexEntry));
    copy->older = layer_index;
    copy->capacity = capacity;
    return copy;
}

static void add_to_index(const Code *code) {
    uint32_t count = private_index ? private_index->count : 0;
    if (!private_index || count == private_index->capacity)
        STORE_RELEASE(&private_index, copy_private_index(&index_arena, MAX(2 * count, FIRST_INDEX_CAPACITY)));
    private_index->entries[count] = (IndexEntry){narrow(code->start), narrow(code)};
    STORE_RELEASE(&private_index->count, count + 1);
}

static uint8_t *allocate_instructions(size_t size, size_t alignment) {
    cursor = (uint8_t *)align_up((uintptr_t)cursor, alignment);
    if (!cursor || size > (size_t)(limit - cursor)) {
        size_t chunk_size = align_up(size, CODE_CHUNK);
        uint8_t *chunk = section_allocate(SECTION_CODE, chunk_size);
        if (!chunk) return NULL;
        if (chunk != limit) cursor = chunk;
        limit = chunk + chunk_size;
    }
    cursor += size;
    return cursor - size;
}

Code *code_allocate(uint32_t size, uint32_t alignment) {
    LOCK_SCOPE(&lock);
    uint8_t *start = allocate_instructions(size, MAX(alignment, CODE_ALIGNMENT));
    if (!start) return NULL;
    Code *code = code_allocate_data(sizeof(Code));
    *code = (Code){.start = start, .size = size};
    add_to_index(code);
    return code;
}

static const CodeIndex *newest_index(void) {
    const CodeIndex *index = LOAD_ACQUIRE(&private_index);
    return index ? index : layer_index;
}

const Code *code_at(uintptr_t pc) {
    for (const CodeIndex *index = newest_index(); index; index = index->older) {
        uint32_t count = LOAD_ACQUIRE(&index->count);
        const IndexEntry *entry = index->entries;
        if (!count || pc < entry->start) continue;
        for (; count > 1; count -= count / 2) entry += entry[count / 2].start <= pc ? count / 2 : 0;
        const Code *code = widen(entry->code);
        return pc - entry->start < code->size ? code : NULL;
    }
    return NULL;
}

void code_visit_all(void (*visit)(const Code *code, void *context), void *context) {
    for (const CodeIndex *index = newest_index(); index; index = index->older) {
        for (uint32_t i = 0; i < LOAD_ACQUIRE(&index->count); i++) visit(widen(index->entries[i].code), context);
    }
}

void code_freeze(void) {
    LOCK_SCOPE(&lock);
    if (!private_index) return;
    layer_index = copy_private_index(&data, private_index->count);
    private_index = NULL;
}
