// Bump allocation, freed all at once. An arena draws either on a section (metadata) or on malloc (scratch work).
#pragma once

#include "base/address_space.h"

typedef struct ArenaChunk ArenaChunk;

// A zeroed Arena is an empty scratch arena.
typedef struct Arena {
    uint8_t *cursor, *limit;
    ArenaChunk *chunks;
    uint32_t next_chunk_size;
    uint8_t source;  // 0 for malloc, else 1 + Section.
    bool busy;
} Arena;

// An empty arena in `section`. Such an arena may be used by many threads at once, a scratch arena by one.
#define ARENA_IN(section) ((Arena){.source = 1 + (section)})

// Returns zeroed bytes, aligned to 8 (to 1 in SECTION_GUARDS, to 16 in SECTION_CODE). Never fails: callers that
// answer to a limit check sections_private_bytes first, and a full address space stops the process.
void *arena_allocate(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *data, size_t size) __attribute__((returns_nonnull));
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
#define ARENA_NEW(arena, Type) ((Type *)arena_allocate(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))

// Has the next `size` bytes of an arena in a section lie together.
void arena_reserve(Arena *arena, size_t size);

// Zeroed bytes in SECTION_GUARDS, aligned to 8 and never freed: for the few larger things that most jobs write.
void *guards_allocate(size_t size) __attribute__((returns_nonnull));

// Frees everything that is not in a layer, and leaves the arena empty and usable.
void arena_free(Arena *arena);

// Declares a scratch arena that is freed at the end of the enclosing block.
#define SCRATCH_ARENA(name) Arena name __attribute__((cleanup(arena_free))) = {0}
