// A string's characters as java.lang.String keeps them: Latin-1 if they all fit, else UTF-16. So equal strings have
// equal bytes. For the files that implement runtime/java_string.h.
#pragma once

#include "runtime/thread.h"

typedef enum Coder { CODER_LATIN1, CODER_UTF16 } Coder;  // Also log2 of a character's size.

typedef struct StringText {
    Bytes bytes;
    Coder coder;
} StringText;

// Points into the heap.
StringText string_text(Ref string);

// Points to `text` itself or into `scratch`.
StringText string_text_of_utf8(Arena *scratch, const char *text, size_t length);

// `text` is outside the heap. Returns 0 with an exception pending when it fails. May collect.
MUST_CHECK Ref string_from_text(Thread *t, StringText text);
