#include "client/launcher/words.h"

#include <ctype.h>
#include <string.h>

typedef struct Scanner {
    const uint8_t *at, *end;
    char *out;  // The words are written one after another; none is longer than its spelling.
} Scanner;

static bool is_line_end(uint8_t c) { return c == '\n' || c == '\r'; }
static bool is_blank(uint8_t c) { return c == ' ' || c == '\t' || c == '\f' || is_line_end(c); }

static void skip_blanks(Scanner *s) {
    while (s->at < s->end && is_blank(*s->at)) s->at++;
}

static void scan_escape(Scanner *s) {
    if (s->at == s->end) return;
    uint8_t c = *s->at++;
    switch (c) {
    case '\n':
    case '\r': skip_blanks(s); break;
    case 'n': *s->out++ = '\n'; break;
    case 'r': *s->out++ = '\r'; break;
    case 't': *s->out++ = '\t'; break;
    case 'f': *s->out++ = '\f'; break;
    default: *s->out++ = (char)c;
    }
}

// The end of the line closes an open quote.
static void scan_quoted(Scanner *s, uint8_t quote) {
    while (s->at < s->end && !is_line_end(*s->at)) {
        uint8_t c = *s->at++;
        if (c == quote) return;
        if (c == '\\') {
            scan_escape(s);
        } else {
            *s->out++ = (char)c;
        }
    }
}

// Returns NULL for a comment. As in `java`, a comment also swallows a word that it touches.
static const char *scan_word(Scanner *s) {
    char *word = s->out;
    while (s->at < s->end && !is_blank(*s->at)) {
        uint8_t c = *s->at++;
        if (c == '#') {
            while (s->at < s->end && !is_line_end(*s->at)) s->at++;
            return NULL;
        }
        if (c == '"' || c == '\'') {
            scan_quoted(s, c);
        } else {
            *s->out++ = (char)c;
        }
    }
    *s->out++ = '\0';
    return word;
}

TextList words_of_argument_file(Arena *arena, Bytes text) {
    TextList words = {0};
    Scanner s = {text.data, text.data + text.length, arena_allocate(arena, text.length + 1)};
    for (skip_blanks(&s); s.at < s.end; skip_blanks(&s)) {
        const char *word = scan_word(&s);
        if (word) VECTOR_PUSH(arena, &words, word);
    }
    return words;
}

bool words_of_variable(Arena *arena, const char *text, TextList *words) {
    char *out = arena_allocate(arena, strlen(text) + 1);
    for (;;) {
        while (isspace((uint8_t)*text)) text++;
        if (!*text) return true;
        VECTOR_PUSH(arena, words, out);
        for (; *text && !isspace((uint8_t)*text); text++) {
            if (*text != '"' && *text != '\'') {
                *out++ = *text;
                continue;
            }
            const char *closing = strchr(text + 1, *text);
            if (!closing) return false;
            out = mempcpy(out, text + 1, (size_t)(closing - text - 1));
            text = closing;
        }
        *out++ = '\0';
    }
}
