#include "base/address_space.h"

#include "base/lock.h"
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

// Section i spans [bounds[i], bounds[i + 1]).
static const uintptr_t bounds[SECTION_COUNT + 1] = {STUBS_END, 0x14000000, 0x34000000, 0x60000000, 0x78000000};

enum { BLOCK_ALIGNMENT = 64, SIZE_CLASSES = 32 };

typedef struct FreeBlock {
    struct FreeBlock *next;
    size_t size;
} FreeBlock;

typedef struct SectionState {
    uint8_t *layer_top, *top;
    FreeBlock *free[SIZE_CLASSES];  // By the logarithm of their size. Arenas ask for few distinct sizes.
} SectionState;

static SectionState sections[SECTION_COUNT];
static size_t private_bytes;
static Lock lock = LOCK_INITIALIZER;

static void reserve(uintptr_t start, uintptr_t end, int protection) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    if (mmap((void *)start, end - start, protection, flags, -1, 0) != (void *)start)
        fatal("cannot reserve the method area at %#zx: %s", (size_t)start, strerror(errno));
}

void address_space_reserve(void) {
    reserve(STUBS_BASE, bounds[SECTION_CODE], PROT_READ | PROT_WRITE);
    reserve(bounds[SECTION_CODE], bounds[SECTION_COUNT], PROT_READ | PROT_WRITE | PROT_EXEC);
    for (Section section = 0; section < SECTION_COUNT; section++) section_adopt(section, section_start(section));
}

void address_space_reset(void) {
    int error = errno;
    munmap((void *)STUBS_BASE, bounds[SECTION_COUNT] - STUBS_BASE);
    address_space_reserve();
    errno = error;
}

static FreeBlock **free_list(Section section, size_t size) {
    return &sections[section].free[63 - __builtin_clzl(size)];
}

static void *reuse_block(Section section, size_t size) {
    for (FreeBlock **link = free_list(section, size); *link; link = &(*link)->next) {
        FreeBlock *block = *link;
        if (block->size != size) continue;
        *link = block->next;
        return memset(block, 0, size);
    }
    return NULL;
}

void *section_allocate(Section section, size_t size) {
    size = align_up(size, BLOCK_ALIGNMENT);
    SectionState *state = &sections[section];
    LOCK_SCOPE(&lock);
    if (size > bounds[section + 1] - bounds[section]) return NULL;
    void *block = reuse_block(section, size);
    if (!block) {
        if (size > bounds[section + 1] - (uintptr_t)state->top) return NULL;
        block = state->top;
        state->top += size;
    }
    if (section != SECTION_CODE) private_bytes += size;
    return block;
}

void section_release(Section section, void *block, size_t size) {
    size = align_up(size, BLOCK_ALIGNMENT);
    LOCK_SCOPE(&lock);
    FreeBlock **list = free_list(section, size);
    *(FreeBlock *)block = (FreeBlock){*list, size};
    *list = block;
    if (section != SECTION_CODE) private_bytes -= size;
}

uint8_t *section_start(Section section) { return (uint8_t *)bounds[section]; }

uint8_t *section_top(Section section) { return sections[section].top; }

void section_adopt(Section section, uint8_t *top) { sections[section].layer_top = sections[section].top = top; }

bool address_is_layered(const void *address) {
    for (Section section = SECTION_COUNT; section-- > 0;) {
        if ((uintptr_t)address >= bounds[section]) return (const uint8_t *)address < sections[section].layer_top;
    }
    return false;
}

size_t sections_private_bytes(void) { return __atomic_load_n(&private_bytes, __ATOMIC_RELAXED); }
