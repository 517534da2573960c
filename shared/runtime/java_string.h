// java.lang.String from C. Those that return a Ref give 0 with an exception pending when they fail, and may collect.
#pragma once

#include "runtime/thread.h"

// From modified UTF-8; the four-byte forms of standard UTF-8 are taken too.
MUST_CHECK Ref string_new(Thread *t, const char *text);
MUST_CHECK Ref string_from_utf8(Thread *t, const char *text, size_t length);
MUST_CHECK Ref string_from_utf16(Thread *t, const uint16_t *units, int32_t length);  // `units` is outside the heap.

// The one interned string with this text. Strings that a job interns are held weakly.
MUST_CHECK Ref string_intern(Thread *t, Ref string);
MUST_CHECK Ref string_intern_symbol(Thread *t, const Symbol *text);

// These never collect.
int32_t string_length(Ref string);
void string_get_utf16(Ref string, int32_t start, int32_t count, uint16_t *units);
size_t string_utf8_length(Ref string, int32_t start, int32_t count);
void string_get_utf8(Ref string, int32_t start, int32_t count, char *text);  // Modified UTF-8; adds a NUL.
char *string_to_utf8(Ref string);                                            // A malloc block.
const Symbol *string_to_symbol(Ref string);                                  // NULL if it is too long for one.

// For the builder, after collect_into_pinned_space: puts all interned strings in one read-only table.
void strings_freeze(void);

// Those of that table.
void strings_visit_shared(void (*visit)(Ref string, void *context), void *context);

// For the collector: the strings that this process has interned, which are weak roots.
void strings_visit_interned(RefVisitor visit, void *context);
