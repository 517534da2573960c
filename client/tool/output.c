#include "client/tool/output.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { COLUMN_LIMIT = 12, GAP = 2, SHORT_KEY_LENGTH = 8 };

json_t *output_string(const char *text) {
    json_t *string = json_string(text);
    if (string) return string;
    AUTO_FREE char *ascii = text_format("%s", text);
    for (char *c = ascii; *c; c++)
        if (!isascii(*c)) *c = '?';
    return json_string(ascii);
}

void output_json(const json_t *value) {
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    putchar('\n');
}

static char *format_bytes(double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < COUNT_OF(units); unit++) bytes /= 1024;
    return text_format("%.*f %s", unit > 0, bytes, units[unit]);
}

static char *format_age(long long seconds) {
    enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };
    if (seconds < MINUTE) return text_format("%lld s ago", MAX(seconds, 0));
    if (seconds < HOUR) return text_format("%lld min ago", seconds / MINUTE);
    if (seconds < DAY) return text_format("%lld h ago", seconds / HOUR);
    return text_format("%lld d ago", seconds / DAY);
}

// Names come from class files and command lines, and must not steer the terminal.
static char *format_text(const char *text) {
    char *printable = text_format("%s", text ? text : "");
    for (char *c = printable; *c; c++)
        if (iscntrl((uint8_t)*c)) *c = '?';
    return printable;
}

static char *format_cell(const json_t *object, const Column *column) {
    const json_t *value = json_object_get(object, column->member);
    if (!value || json_is_null(value)) return text_format("-");
    switch (column->format) {
    case FORMAT_KEY: return text_format("%.*s", SHORT_KEY_LENGTH, json_string_value(value));
    case FORMAT_YES_NO: return text_format("%s", json_is_true(value) ? "yes" : "no");
    case FORMAT_COUNT: return text_format("%lld", json_integer_value(value));
    case FORMAT_BYTES: return format_bytes(json_number_value(value));
    case FORMAT_SHARE: return text_format("%.1f%%", 100 * json_number_value(value));
    case FORMAT_NANOSECONDS: return text_format("%.2f ms", json_number_value(value) / 1e6);
    case FORMAT_AGE: return format_age(time(NULL) - json_integer_value(value));
    default: return format_text(json_string_value(value));
    }
}

// In characters of UTF-8.
static int width_of(const char *text) {
    int width = 0;
    for (; *text; text++) width += (*text & 0xc0) != 0x80;
    return width;
}

static void print_cell(const char *text, const Column *column, int width) {
    int padding = width - width_of(text);
    bool is_last = !column[1].heading, to_the_right = column->format >= FORMAT_COUNT;
    printf("%*s%s", to_the_right ? padding : 0, "", text);
    if (is_last)
        putchar('\n');
    else
        printf("%*s", (to_the_right ? 0 : padding) + GAP, "");
}

static void print_table(const json_t *rows, const Column *columns) {
    int widths[COLUMN_LIMIT];
    for (size_t i = 0; columns[i].heading; i++) {
        CHECK(i < COLUMN_LIMIT);
        widths[i] = width_of(columns[i].heading);
        for (size_t row = 0; row < json_array_size(rows); row++) {
            AUTO_FREE char *text = format_cell(json_array_get(rows, row), &columns[i]);
            widths[i] = MAX(widths[i], width_of(text));
        }
        print_cell(columns[i].heading, &columns[i], widths[i]);
    }
    for (size_t row = 0; row < json_array_size(rows); row++) {
        for (size_t i = 0; columns[i].heading; i++) {
            AUTO_FREE char *text = format_cell(json_array_get(rows, row), &columns[i]);
            print_cell(text, &columns[i], widths[i]);
        }
    }
}

void output_record(const json_t *object, const Column *columns) {
    int width = 0;
    for (const Column *column = columns; column->heading; column++) width = MAX(width, width_of(column->heading));
    for (const Column *column = columns; column->heading; column++) {
        if (json_is_null(json_object_get(object, column->member))) continue;
        AUTO_FREE char *text = format_cell(object, column);
        printf("%-*s%s\n", width + GAP, column->heading, text);
    }
}

void output_list(const json_t *rows, bool json, const Column *columns, const char *if_empty) {
    if (json)
        output_json(rows);
    else if (json_array_size(rows))
        print_table(rows, columns);
    else
        puts(if_empty);
}

void output_section(const json_t *rows, const Column *columns) {
    if (!json_array_size(rows)) return;
    putchar('\n');
    print_table(rows, columns);
}
