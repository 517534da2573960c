// Interned names. Equal text means the same Symbol, in a layer or outside one. Symbols are never freed.
#pragma once

#include "base/common.h"

typedef struct Symbol {
    uint32_t hash;
    uint16_t length;
    char text[];  // Modified UTF-8, with a terminating NUL.
} Symbol;

enum { SYMBOL_MAX_LENGTH = UINT16_MAX };

// Finds or adds `text`, copying it. `length` is at most SYMBOL_MAX_LENGTH. Any thread; never collects.
const Symbol *symbol_intern(const char *text, size_t length) __attribute__((returns_nonnull));
const Symbol *symbol_of(const char *text) __attribute__((returns_nonnull));

// Returns NULL if no such symbol exists. Any length.
const Symbol *symbol_find(const char *text, size_t length);

// Evaluates `expression`, which is never 0 and always gives the same, once for each place of use.
#define ONCE(expression)                                                                                               \
    __extension__({                                                                                                    \
        static __typeof__(expression) once_kept;                                                                       \
        __auto_type once_value = LOAD_ACQUIRE(&once_kept);                                                             \
        if (UNLIKELY(!once_value)) STORE_RELEASE(&once_kept, once_value = (expression));                               \
        once_value;                                                                                                    \
    })

#define SYMBOL(literal) ONCE(symbol_of(literal))

// For the builder: puts all symbols in one read-only table, so that a job's new symbols dirty no shared page.
void symbols_freeze(void);
