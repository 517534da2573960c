#include "client/tool/rows.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

typedef struct SortItem {
    const json_t *value;
    json_t *row;
    size_t place;
} SortItem;

static int compare_values(const json_t *a, const json_t *b) {
    if (json_is_string(a) && json_is_string(b)) return strcmp(json_string_value(a), json_string_value(b));
    if (json_is_string(a) || json_is_string(b)) return json_is_string(b) - json_is_string(a);
    double x = json_is_number(a) ? json_number_value(a) : json_is_true(a) - 1.0;
    double y = json_is_number(b) ? json_number_value(b) : json_is_true(b) - 1.0;
    return (x < y) - (x > y);
}

static int compare_items(const void *one, const void *other) {
    const SortItem *a = one, *b = other;
    return compare_values(a->value, b->value) ?: (a->place > b->place) - (a->place < b->place);
}

void rows_sort(json_t *rows, const char *member) {
    size_t count = json_array_size(rows);
    AUTO_FREE SortItem *items = checked_allocation(calloc(count + 1, sizeof(SortItem)));
    EACH_ROW (row, rows) items[row_index] = (SortItem){json_object_get(row, member), json_incref(row), row_index};
    qsort(items, count, sizeof(SortItem), compare_items);
    for (size_t i = 0; i < count; i++) json_array_set_new(rows, i, items[i].row);
}

const Column *column_named(const char *name, const Column *columns) {
    for (const Column *column = columns; column->heading; column++)
        if (strcasecmp(column->heading, name) == 0 || strcmp(column->member, name) == 0) return column;
    fputs("carafe: --sort takes one of:", stderr);
    for (const Column *column = columns; column->heading; column++) fprintf(stderr, " %s", column->member);
    fputc('\n', stderr);
    exit(EXIT_USAGE);
}

static bool matches(json_t *row, const char *glob) {
    for (void *member = json_object_iter(row); member; member = json_object_iter_next(row, member)) {
        const char *text = json_string_value(json_object_iter_value(member));
        if (text && fnmatch(glob, text, 0) == 0) return true;
    }
    return false;
}

static void keep_first(json_t *rows, size_t count) {
    while (json_array_size(rows) > count) json_array_remove(rows, json_array_size(rows) - 1);
}

void rows_select(json_t *rows, const Invocation *invocation, const Column *columns) {
    if (invocation->filter) {
        size_t kept = 0;
        EACH_ROW (row, rows) {
            if (matches(row, invocation->filter)) json_array_set(rows, kept++, row);
        }
        keep_first(rows, kept);
    }
    if (invocation->sort) rows_sort(rows, column_named(invocation->sort, columns)->member);
    if (invocation->limit > 0) keep_first(rows, (size_t)invocation->limit);
}
