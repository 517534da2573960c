#include "runtime/java_string.h"

#include "base/utf8.h"
#include "runtime/allocate.h"
#include "runtime/known.h"
#include "runtime/string_text.h"
#include <stdlib.h>
#include <string.h>

#define STRING "java/lang/String"

StringText string_text(Ref string) {
    Ref value = FIELD(Ref, string, KNOWN_OFFSET(STRING, "value"));
    Bytes bytes = value ? (Bytes){ARRAY_DATA(uint8_t, value), (size_t)array_length(value)}
                        : (Bytes){(const uint8_t *)"", 0};  // One that no constructor has run on.
    return (StringText){bytes, FIELD(uint8_t, string, KNOWN_OFFSET(STRING, "coder"))};
}

static StringText text_of_utf16(Arena *scratch, const uint16_t *units, size_t length) {
    uint16_t seen = 0;
    for (size_t i = 0; i < length; i++) seen |= units[i];
    if (seen > UINT8_MAX) return (StringText){{(const uint8_t *)units, length * sizeof(uint16_t)}, CODER_UTF16};
    uint8_t *narrowed = arena_allocate(scratch, length + 1);
    for (size_t i = 0; i < length; i++) narrowed[i] = (uint8_t)units[i];
    return (StringText){{narrowed, length}, CODER_LATIN1};
}

StringText string_text_of_utf8(Arena *scratch, const char *text, size_t length) {
    if (utf8_is_ascii(text, length)) return (StringText){{(const uint8_t *)text, length}, CODER_LATIN1};
    uint16_t *units = ARENA_ARRAY(scratch, uint16_t, length);
    return text_of_utf16(scratch, units, utf8_decode(text, length, units));
}

Ref string_from_text(Thread *t, StringText text) {
    HANDLE_SCOPE(t);
    int32_t size = (int32_t)MIN(text.bytes.length, INT32_MAX);  // Which is too long for an array.
    Handle value = handle_new(t, array_new(t, primitive_array_class(TYPE_BYTE), size));
    if (!*value) return 0;
    if (size) memcpy(ARRAY_DATA(uint8_t, *value), text.bytes.data, text.bytes.length);
    Ref string = object_new(t, KNOWN_CLASS(STRING));
    if (!string) return 0;
    FIELD(uint8_t, string, KNOWN_OFFSET(STRING, "coder")) = text.coder;
    object_store_ref(string, KNOWN_OFFSET(STRING, "value"), *value);
    return string;
}

Ref string_new(Thread *t, const char *text) { return string_from_utf8(t, text, strlen(text)); }

Ref string_from_utf8(Thread *t, const char *text, size_t length) {
    SCRATCH_ARENA(scratch);
    return string_from_text(t, string_text_of_utf8(&scratch, text, length));
}

Ref string_from_utf16(Thread *t, const uint16_t *units, int32_t length) {
    SCRATCH_ARENA(scratch);
    return string_from_text(t, text_of_utf16(&scratch, units, (size_t)length));
}

int32_t string_length(Ref string) {
    StringText text = string_text(string);
    return (int32_t)(text.bytes.length >> text.coder);
}

static uint16_t unit_at(StringText text, int32_t index) {
    return text.coder == CODER_LATIN1 ? text.bytes.data[index] : ((const uint16_t *)text.bytes.data)[index];
}

void string_get_utf16(Ref string, int32_t start, int32_t count, uint16_t *units) {
    StringText text = string_text(string);
    for (int32_t i = 0; i < count; i++) units[i] = unit_at(text, start + i);
}

size_t string_utf8_length(Ref string, int32_t start, int32_t count) {
    StringText text = string_text(string);
    size_t length = 0;
    for (int32_t i = 0; i < count; i++) length += utf8_unit_length(unit_at(text, start + i));
    return length;
}

void string_get_utf8(Ref string, int32_t start, int32_t count, char *text) {
    StringText source = string_text(string);
    for (int32_t i = 0; i < count; i++) {
        uint16_t unit = unit_at(source, start + i);
        if (LIKELY(utf8_unit_length(unit) == 1)) {
            *text++ = (char)unit;
        } else {
            text = utf8_encode_unit(unit, text);
        }
    }
    *text = '\0';
}

char *string_to_utf8(Ref string) {
    int32_t count = string_length(string);
    char *text = checked_allocation(malloc(string_utf8_length(string, 0, count) + 1));
    string_get_utf8(string, 0, count, text);
    return text;
}

const Symbol *string_to_symbol(Ref string) {
    AUTO_FREE char *text = string_to_utf8(string);
    size_t length = strlen(text);
    return length <= SYMBOL_MAX_LENGTH ? symbol_intern(text, length) : NULL;
}
