#include "base/symbol.h"

#include "base/intern_set.h"
#include "base/lock.h"
#include <string.h>

static LAYERED InternSet frozen;
static InternSet added;
static Arena texts = {.source = 1 + SECTION_CONSTANT};
static Lock lock = LOCK_INITIALIZER;

static bool has_text(Narrow item, const void *key) {
    const Symbol *symbol = widen(item);
    const Bytes *text = key;
    return symbol->length == text->length && memcmp(symbol->text, text->data, text->length) == 0;
}

static const Symbol *add(uint32_t hash, Bytes text) {
    Symbol *symbol = arena_allocate(&texts, offsetof(Symbol, text) + text.length + 1);
    symbol->hash = hash;
    symbol->length = (uint16_t)text.length;
    memcpy(symbol->text, text.data, text.length);
    intern_set_add(&added, (InternBucket){hash, narrow(symbol)});
    return symbol;
}

static const Symbol *look_up(const char *characters, size_t length, bool add_if_absent) {
    Bytes text = {(const uint8_t *)characters, length};
    uint32_t hash = intern_hash(text);
    const Symbol *symbol = widen(intern_set_find(&frozen, hash, has_text, &text));
    if (symbol) return symbol;
    LOCK_SCOPE(&lock);
    symbol = widen(intern_set_find(&added, hash, has_text, &text));
    return symbol || !add_if_absent ? symbol : add(hash, text);
}

const Symbol *symbol_intern(const char *text, size_t length) {
    CHECK(length <= SYMBOL_MAX_LENGTH);
    return look_up(text, length, true);
}

const Symbol *symbol_of(const char *text) { return symbol_intern(text, strlen(text)); }

const Symbol *symbol_find(const char *text, size_t length) { return look_up(text, length, false); }

void symbols_freeze(void) { intern_set_freeze(&frozen, &added, &texts); }
