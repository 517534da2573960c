#include "client/tool/output.h"

#include "base/arena.h"
#include "client/tool/glyphs.h"
#include "client/tool/rows.h"

#include <ctype.h>
#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { GAP = 2, SHORT_KEY_LENGTH = 8, BAR_WIDTH = 40, BESIDE_BAR = 46, PARAGRAPH_WIDTH = 120 };

// Of a column of text. One long cell must not push the next column of every row far away. On a screen, spare columns go
// before a text is shortened below the second width.
enum { WIDEST_COLUMN = 72, ROOMY_COLUMN = 44, NARROWEST_COLUMN = 8 };

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

static int screen_width = INT_MAX;

void output_fit_tables(int width) { screen_width = width; }

json_t *output_string(const char *text) {
    json_t *string = json_string(text);
    if (string) return string;
    AUTO_FREE char *ascii = text_format("%s", text);
    for (char *c = ascii; *c; c++)
        if (!isascii(*c)) *c = '?';
    return json_string(ascii);
}

void output_json(const json_t *value) {
    AUTO_FREE char *text = checked_allocation(json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(6)));
    puts(text);
}

static bool uses_colour(void) {
    static int answer = -1;
    if (answer < 0) {
        const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
        answer = isatty(STDOUT_FILENO) && !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0);
    }
    return answer;
}

void output_in_bulk(void) {
    static char buffer[64 * KIB];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
}

static int print_text(Style style, const char *text, int room) {
    static const char codes[][8] = {
        [STYLE_HEADING] = "1", [STYLE_FAINT] = "2", [STYLE_ACCENT] = "36", [STYLE_ALARM] = "1;31"};
    bool is_styled = style != STYLE_PLAIN && uses_colour();
    if (is_styled) printf("\033[%sm", codes[style]);
    int width = glyphs_print(text, room);
    if (is_styled) fputs("\033[m", stdout);
    return width;
}

void output_text(Style style, const char *format, ...) {
    AUTO_FREE char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    CHECK(vasprintf(&text, format, arguments) >= 0);
    va_end(arguments);
    print_text(style, text, INT_MAX);
}

void output_paragraph(int indent, const char *text) {
    for (int room = MAX(MIN(screen_width, PARAGRAPH_WIDTH) - indent, 1); *text; text += strspn(text, " ")) {
        const char *space = (int)strlen(text) > room ? memrchr(text, ' ', (size_t)room + 1) : NULL;
        int length = (int)(space ? (size_t)(space - text) : strlen(text));
        printf("%*s%.*s\n", indent, "", length, text);
        text += length;
    }
}

static const char *format_bytes(Arena *arena, double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < COUNT_OF(units); unit++) bytes /= 1024;
    return arena_format(arena, "%.*f %s", unit > 0, bytes, units[unit]);
}

static const char *format_seconds(Arena *arena, long long seconds, const char *suffix) {
    if (seconds < MINUTE) return arena_format(arena, "%lld s%s", MAX(seconds, 0), suffix);
    if (seconds < HOUR) return arena_format(arena, "%lld min%s", seconds / MINUTE, suffix);
    if (seconds < DAY) return arena_format(arena, "%lld h%s", seconds / HOUR, suffix);
    return arena_format(arena, "%lld d%s", seconds / DAY, suffix);
}

static const char *format_duration(Arena *arena, double millis) {
    if (millis < 1e3) return arena_format(arena, "%.*f ms", millis < 100 ? 2 : 0, millis);
    if (millis < 1e3 * 10 * MINUTE) return arena_format(arena, "%.*f s", millis < 1e4 ? 2 : 1, millis / 1e3);
    return format_seconds(arena, (long long)(millis / 1e3), "");
}

static const char *format_bar(Arena *arena, double share) {
    setlocale(LC_CTYPE, "");
    const char *block = strcmp(nl_langinfo(CODESET), "UTF-8") == 0 ? "\u2588" : "#", *bar = "";
    setlocale(LC_CTYPE, "C");
    int width = MIN(BAR_WIDTH, MAX(screen_width - BESIDE_BAR, 0));
    for (int i = 0; i < width && i + 0.5 <= share * width; i++) bar = arena_format(arena, "%s%s", bar, block);
    return bar;
}

static const char *format_cell(Arena *arena, const json_t *object, const Column *column) {
    const json_t *value = json_object_get(object, column->member);
    if (!value || json_is_null(value)) return "-";
    switch (column->format) {
    case FORMAT_KEY: return arena_format(arena, "%.*s", SHORT_KEY_LENGTH, json_string_value(value));
    case FORMAT_YES_NO: return json_is_true(value) ? "yes" : "no";
    case FORMAT_BAR: return format_bar(arena, json_number_value(value));
    case FORMAT_COUNT: return arena_format(arena, "%lld", json_integer_value(value));
    case FORMAT_BYTES: return format_bytes(arena, json_number_value(value));
    case FORMAT_SHARE: return arena_format(arena, "%.1f%%", 100 * json_number_value(value));
    case FORMAT_NANOSECONDS: return format_duration(arena, json_number_value(value) / 1e6);
    case FORMAT_AGE: return format_seconds(arena, time(NULL) - json_integer_value(value), " ago");
    default: return json_string_value(value) ?: "";
    }
}

static void print_spaces(int count) {
    static const char spaces[] = "                                ";
    for (; count > 0; count -= sizeof spaces - 1)
        fwrite_unlocked(spaces, 1, MIN((size_t)count, sizeof spaces - 1), stdout);
}

static void print_line(const char *const *cells, const Column *columns, const int *widths, Style style) {
    int used = 0, start = 0;
    for (size_t i = 0; columns[i].heading; i++) {
        if (!widths[i]) continue;
        int from = start + (columns[i].format >= FORMAT_COUNT ? widths[i] - glyphs_width(cells[i]) : 0);
        start += widths[i] + GAP;
        if (!*cells[i]) continue;
        from = MAX(from, used ? used + GAP : 0);
        print_spaces(from - used);
        bool is_fitted = screen_width < INT_MAX && columns[i].format == FORMAT_TEXT;
        used = from + print_text(columns[i].format == FORMAT_BAR ? STYLE_ACCENT : style, cells[i],
                                 is_fitted ? widths[i] : INT_MAX);
    }
    putchar_unlocked('\n');
}

static int table_width(const Column *columns, const int *widths, int widest_text) {
    int total = -GAP;
    for (size_t i = 0; columns[i].heading; i++)
        if (widths[i]) total += GAP + (columns[i].format == FORMAT_TEXT ? MIN(widths[i], widest_text) : widths[i]);
    return total;
}

// Gives the columns that are left out a width of 0, and returns how wide a text may be.
static int fit_to_screen(const Column *columns, int *widths) {
    for (size_t i = 0; columns[i].heading; i++)
        if (columns[i].is_spare && table_width(columns, widths, ROOMY_COLUMN) > screen_width) widths[i] = 0;
    int widest = screen_width;
    while (widest > NARROWEST_COLUMN && table_width(columns, widths, widest) > screen_width) widest--;
    return widest;
}

void output_headings(const Column *columns, int *widths) {
    const char *cells[COLUMN_LIMIT];
    for (size_t i = 0; columns[i].heading; i++) {
        cells[i] = columns[i].heading;
        widths[i] = MAX(widths[i], glyphs_width(cells[i]));
    }
    int widest = screen_width < INT_MAX ? fit_to_screen(columns, widths) : WIDEST_COLUMN;
    for (size_t i = 0; columns[i].heading; i++)
        if (columns[i].format == FORMAT_TEXT) widths[i] = MIN(widths[i], widest);
    print_line(cells, columns, widths, STYLE_HEADING);
}

void output_cells(const char *const *cells, const Column *columns, const int *widths) {
    print_line(cells, columns, widths, STYLE_PLAIN);
}

void output_row(const json_t *row, const Column *columns, const int *widths) {
    SCRATCH_ARENA(arena);
    const char *cells[COLUMN_LIMIT];
    for (size_t i = 0; columns[i].heading; i++) cells[i] = format_cell(&arena, row, &columns[i]);
    output_cells(cells, columns, widths);
}

void output_table(const json_t *rows, const Column *columns, int *widths) {
    SCRATCH_ARENA(arena);
    EACH_ROW (row, rows) {
        for (size_t i = 0; columns[i].heading; i++) {
            int width = glyphs_width(format_cell(&arena, row, &columns[i]));
            widths[i] = MAX(widths[i], width);
        }
    }
    output_headings(columns, widths);
    EACH_ROW (row, rows) output_row(row, columns, widths);
}

void output_record(const json_t *object, const Column *columns) {
    SCRATCH_ARENA(arena);
    int width = 0;
    for (const Column *column = columns; column->heading; column++) width = MAX(width, glyphs_width(column->heading));
    for (const Column *column = columns; column->heading; column++) {
        if (json_is_null(json_object_get(object, column->member))) continue;
        output_text(STYLE_HEADING, "%-*s", width + GAP, column->heading);
        print_text(STYLE_PLAIN, format_cell(&arena, object, column), INT_MAX);
        putchar('\n');
    }
}

void output_list(json_t *rows, const Invocation *invocation, const Column *columns, const char *if_empty) {
    rows_select(rows, invocation, columns);
    if (invocation->json)
        output_json(rows);
    else if (json_array_size(rows))
        output_table(rows, columns, (int[COLUMN_LIMIT]){0});
    else
        puts(invocation->filter ? "Nothing matches." : if_empty);
}

void output_section(const json_t *rows, const Column *columns) {
    if (!json_array_size(rows)) return;
    putchar('\n');
    output_table(rows, columns, (int[COLUMN_LIMIT]){0});
}
