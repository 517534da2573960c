// The fixed addresses that layers and machine code are built for.
//
// All metadata and code lies below 2 GiB (and below ASan's shadow), so a pointer to it fits an object's header, an
// instruction's immediate or displacement, and a rel32 call. Each section grows upwards; a layer is a prefix of every
// section, and a job's private metadata follows it.
#pragma once

#define STUBS_BASE 0x10000000          // Hand-written glue between tiers: the same in every process of one build.
#define RUNTIME_TABLE_BASE 0x10008000  // Addresses of the C functions that stubs and compiled code call.
#define STUBS_END 0x10010000
#define HEAP_BASE 0x200000000000  // Reference 0. The card table lies just below.

#ifndef __ASSEMBLER__
#include "base/common.h"

enum { PAGE_BYTES = 4096 };

typedef enum Section {
    SECTION_GUARDS,    // Single bytes that most jobs write, packed so that they dirty few pages. Copy-on-write.
    SECTION_STATE,     // Whatever else a job may write. Copy-on-write.
    SECTION_CONSTANT,  // Never written once it is complete. Mapped read-only from a layer.
    SECTION_CODE,      // Machine code. Mapped read-only and executable from a layer.
    SECTION_COUNT
} Section;

// Reserves the stub area (writable) and the sections. Call once, first; stops the process if they are taken.
void address_space_reserve(void);

// Undoes the mapping of layers, before anything has been allocated. Keeps errno.
void address_space_reset(void);

// Returns `size` zeroed, writable bytes aligned to 64, or NULL when the section is full. Any thread.
MUST_CHECK void *section_allocate(Section section, size_t size);

// Takes back a block that section_allocate gave with this size.
void section_release(Section section, void *block, size_t size);

uint8_t *section_start(Section section);
uint8_t *section_top(Section section);

// Declares that a layer is mapped up to `top`, which is page-aligned: allocation goes on from there.
void section_adopt(Section section, uint8_t *top);

// Whether `address` lies in a mapped layer.
bool address_is_layered(const void *address);

// Bytes of metadata (code aside) that this process has allocated and not released.
size_t sections_private_bytes(void);

// A pointer into a section, in 32 bits.
typedef uint32_t Narrow;
static inline Narrow narrow(const void *pointer) { return (Narrow)(uintptr_t)pointer; }
static inline void *widen(Narrow pointer) { return (void *)(uintptr_t)pointer; }
#endif
