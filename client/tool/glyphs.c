#include "client/tool/glyphs.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#define ELLIPSIS "..."

bool glyphs_are_plain(const char *text, size_t length) {
    const uint64_t ones = UINT64_MAX / 0xff;
    uint64_t odd = 0, word = ones * ' ';
    // A byte's top bit gets set if the byte is below a space or above a tilde.
    for (size_t i = 0; i < length; i += sizeof word) {
        if (length >= sizeof word)
            memcpy(&word, text + MIN(i, length - sizeof word), sizeof word);
        else
            for (size_t j = 0; j < length; j++) word = word << 8 | (uint8_t)text[j];
        odd |= word | (word - ones * ' ') | (word + ones);
    }
    return !(odd & ones << 7);
}

typedef struct Glyph {
    int bytes, width;
    bool is_printable;
} Glyph;

// `text` is not at its end.
static Glyph glyph_at(const char *text) {
    static locale_t utf8;
    if (!utf8) utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL) ?: LC_GLOBAL_LOCALE;
    locale_t usual = uselocale(utf8);
    wchar_t character = 0;
    int bytes = (int)mbrtowc(&character, text, strnlen(text, 4), &(mbstate_t){0});
    int width = bytes > 0 ? wcwidth(character) : -1;
    uselocale(usual);
    return (Glyph){MAX(bytes, 1), width < 0 ? 1 : width, width >= 0};
}

int glyphs_width(const char *text) {
    size_t length = strlen(text);
    if (glyphs_are_plain(text, length)) return (int)length;
    int width = 0;
    for (Glyph glyph; *text; text += glyph.bytes) width += (glyph = glyph_at(text)).width;
    return width;
}

// Prints the glyphs that lie wholly within the columns [from, to) of the text.
static int print_part(const char *text, int from, int to) {
    int printed = 0;
    for (int column = 0; *text;) {
        Glyph glyph = glyph_at(text);
        if (column + glyph.width > to) break;
        if (column >= from) {
            fwrite_unlocked(glyph.is_printable ? text : "?", 1, glyph.is_printable ? (size_t)glyph.bytes : 1, stdout);
            printed += glyph.width;
        }
        column += glyph.width;
        text += glyph.bytes;
    }
    return printed;
}

int glyphs_print(const char *text, int room) {
    size_t length = strlen(text);
    if (length <= (size_t)room && glyphs_are_plain(text, length)) return (int)fwrite_unlocked(text, 1, length, stdout);
    int width = glyphs_width(text), kept = room - (int)strlen(ELLIPSIS);
    if (width <= room || kept <= 0) return print_part(text, 0, room);
    int printed = print_part(text, 0, kept / 3);
    fputs(ELLIPSIS, stdout);
    return printed + (int)strlen(ELLIPSIS) + print_part(text, width - (kept - printed), width);
}
