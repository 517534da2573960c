#include "base/arena.h"

#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Chunks start small, because a program may have thousands of loaders with one class each.
enum { FIRST_SECTION_CHUNK = 256, FIRST_SCRATCH_CHUNK = 4 << 10, LARGEST_CHUNK = 64 << 10 };

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
};

static Section section_of(const Arena *arena) { return (Section)(arena->source - 1); }

static uint8_t *add_chunk(Arena *arena, size_t size) {
    ArenaChunk *chunk = arena->source ? section_allocate(section_of(arena), size) : checked_allocation(malloc(size));
    if (!chunk) fatal("the method area is full");
    *chunk = (ArenaChunk){arena->chunks, size};
    arena->chunks = chunk;
    return (uint8_t *)(chunk + 1);
}

static COLD void *allocate_in_new_chunk(Arena *arena, size_t size) {
    size_t chunk_size = MAX(arena->next_chunk_size, arena->source ? FIRST_SECTION_CHUNK : FIRST_SCRATCH_CHUNK);
    arena->next_chunk_size = (uint32_t)MIN(chunk_size * 2, LARGEST_CHUNK);
    if (size > chunk_size / 2) return add_chunk(arena, sizeof(ArenaChunk) + size);
    uint8_t *block = add_chunk(arena, chunk_size);
    arena->cursor = block + size;
    arena->limit = block + chunk_size - sizeof(ArenaChunk);
    return block;
}

void arena_reserve(Arena *arena, size_t size) {
    arena->cursor = add_chunk(arena, sizeof(ArenaChunk) + size);
    arena->limit = arena->cursor + size;
}

static void *bump(Arena *arena, size_t size) {
    uint8_t *block = arena->cursor;
    if (UNLIKELY(!block || size > (size_t)(arena->limit - block))) return allocate_in_new_chunk(arena, size);
    arena->cursor = block + size;
    return block;
}

static void *allocate_in_section(Arena *arena, size_t size) {
    static const uint8_t alignment[SECTION_COUNT] = {1, 8, 8, 16};
    while (__atomic_test_and_set(&arena->busy, __ATOMIC_ACQUIRE)) sched_yield();
    // What is left of a layer's last chunk is read-only, or at best shared.
    if (address_is_layered(arena->chunks)) *arena = (Arena){.source = arena->source, .busy = true};
    void *block = bump(arena, align_up(size, alignment[section_of(arena)]));
    __atomic_clear(&arena->busy, __ATOMIC_RELEASE);
    return block;
}

void *arena_allocate(Arena *arena, size_t size) {
    return arena->source ? allocate_in_section(arena, size) : memset(bump(arena, align_up(size, 8)), 0, size);
}

void *guards_allocate(size_t size) {
    static Arena arena = {.source = 1 + SECTION_GUARDS};
    return arena_allocate(&arena, align_up(size, 8));
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_allocate(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(Arena *arena) {
    for (ArenaChunk *chunk = arena->chunks, *next; chunk && !address_is_layered(chunk); chunk = next) {
        next = chunk->next;
        if (arena->source) {
            section_release(section_of(arena), chunk, chunk->size);
        } else {
            free(chunk);
        }
    }
    *arena = (Arena){.source = arena->source};
}
