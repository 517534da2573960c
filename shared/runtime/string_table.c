// Interned strings: those of the layers in a read-only table, and this process's own in one that holds them weakly.
#include "base/intern_set.h"
#include "base/lock.h"
#include "runtime/java_string.h"
#include "runtime/string_text.h"
#include <string.h>

static LAYERED InternSet frozen;
static InternSet added;
static Lock lock = LOCK_INITIALIZER;

static bool has_text(Ref string, const void *key) {
    const StringText *text = key;
    StringText own = string_text(string);
    return own.coder == text->coder && own.bytes.length == text->bytes.length &&
           memcmp(own.bytes.data, text->bytes.data, text->bytes.length) == 0;
}

// The interned string with `text`. If there is none, `candidate` becomes it, unless that is 0.
static Ref look_up(StringText text, Ref candidate) {
    uint32_t hash = intern_hash(text.bytes);
    Ref string = intern_set_find(&frozen, hash, has_text, &text);
    if (string) return string;
    LOCK_SCOPE(&lock);
    string = intern_set_find(&added, hash, has_text, &text);
    if (string || !candidate) return string;
    intern_set_add(&added, (InternBucket){hash, candidate});
    return candidate;
}

Ref string_intern(Thread *t UNUSED, Ref string) { return look_up(string_text(string), string); }

Ref string_intern_symbol(Thread *t, const Symbol *text) {
    SCRATCH_ARENA(scratch);
    StringText wanted = string_text_of_utf8(&scratch, text->text, text->length);
    Ref string = look_up(wanted, 0);
    if (string) return string;
    string = string_from_text(t, wanted);
    return string ? look_up(wanted, string) : 0;
}

void strings_visit_interned(RefVisitor visit, void *context) {
    for (uint32_t i = 0; i < added.capacity; i++) {
        if (added.buckets[i].item) visit(&added.buckets[i].item, context);
    }
}

void strings_visit_shared(void (*visit)(Ref string, void *context), void *context) {
    for (uint32_t i = 0; i < frozen.capacity; i++) {
        if (frozen.buckets[i].item) visit(frozen.buckets[i].item, context);
    }
}

static void check_pinned(Ref *string, void *context UNUSED) { CHECK(heap_is_pinned(*string)); }

void strings_freeze(void) {
    static Arena arena = {.source = 1 + SECTION_CONSTANT};
    strings_visit_interned(check_pinned, NULL);
    intern_set_freeze(&frozen, &added, &arena);
}
