// What the commands print. Each gathers its facts as JSON, and then prints either that or a view of it for people.
#pragma once

#include "client/tool/tool.h"

#include <jansson.h>

typedef enum Format {
    FORMAT_TEXT,
    FORMAT_KEY,  // Shortened.
    FORMAT_YES_NO,
    FORMAT_BAR,    // From 0 to 1.
    FORMAT_COUNT,  // From here on, aligned to the right.
    FORMAT_BYTES,
    FORMAT_SHARE,  // From 0 to 1.
    FORMAT_NANOSECONDS,
    FORMAT_AGE,  // Of a time in seconds since 1970.
} Format;

// One member of the objects that are printed. A column without a heading ends a list of them.
typedef struct Column {
    const char *heading, *member;
    Format format;
    bool is_spare;  // A narrow screen may do without it.
} Column;

// These read a member, and give NULL or 0 if there is none.
static inline const char *member_text(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name));
}
static inline json_int_t member_integer(const json_t *object, const char *name) {
    return json_integer_value(json_object_get(object, name));
}

#define EACH_ROW(row, rows)                                                                                            \
    for (size_t row##_index = 0, row##_goes_on = true; row##_goes_on && row##_index < json_array_size(rows);           \
         row##_index++)                                                                                                \
        for (json_t * (row) = (row##_goes_on = false, json_array_get(rows, row##_index)); !row##_goes_on;              \
             row##_goes_on = true)

// A JSON string, even if `text` is not UTF-8.
json_t *output_string(const char *text);

// Before any output: has it written in large pieces, even to a terminal.
void output_in_bulk(void);

void output_json(const json_t *value);

typedef enum Style { STYLE_PLAIN, STYLE_HEADING, STYLE_FAINT, STYLE_ACCENT, STYLE_ALARM } Style;

// Prints text that may come from anywhere, in a style if the output is a terminal and NO_COLOR is not set.
void output_text(Style style, const char *format, ...) PRINTF_LIKE(2, 3);

// Prints the tool's own words, on as many lines as they need.
void output_paragraph(int indent, const char *text);

// From now on, tables leave out spare columns and shorten texts to fit `width`, unless that is INT_MAX.
void output_fit_tables(int width);

// Prints the members of one object, a line for each, after their headings. Skips those that are null.
void output_record(const json_t *object, const Column *columns);

// Prints a table, and sets `widths`, one for each column. It may give the least that they are to be.
void output_table(const json_t *rows, const Column *columns, int *widths);

// Prints one more row of such a table.
void output_row(const json_t *row, const Column *columns, const int *widths);

// The same two steps for cells that are texts already. `widths` comes with the widest cell of each column.
void output_headings(const Column *columns, int *widths);
void output_cells(const char *const *cells, const Column *columns, const int *widths);

// Applies --filter, --sort and --limit to `rows`. Then prints them as JSON, or else as a table, or `if_empty` in place
// of one without rows.
void output_list(json_t *rows, const Invocation *invocation, const Column *columns, const char *if_empty);

// Prints an empty line and a table, if there are rows.
void output_section(const json_t *rows, const Column *columns);

enum { COLUMN_LIMIT = 12 };
