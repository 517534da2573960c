// What the commands print. Each gathers its facts as JSON, and then prints either that or a view of it for people.
#pragma once

#include "base/common.h"

#include <jansson.h>

typedef enum Format {
    FORMAT_TEXT,
    FORMAT_KEY,  // Shortened.
    FORMAT_YES_NO,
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
} Column;

// A JSON string, even if `text` is not UTF-8.
json_t *output_string(const char *text);

void output_json(const json_t *value);

// Prints the members of one object, a line for each, after their headings. Skips those that are null.
void output_record(const json_t *object, const Column *columns);

// Prints `rows` as JSON, or else as a table, or `if_empty` in place of one without rows.
void output_list(const json_t *rows, bool json, const Column *columns, const char *if_empty);

// Prints an empty line and a table, if there are rows.
void output_section(const json_t *rows, const Column *columns);
