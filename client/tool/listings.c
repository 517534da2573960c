#include "client/tool/listings.h"

#include "base/utf8.h"
#include "client/tool/glyphs.h"
#include "client/tool/query.h"
#include "client/tool/rows.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

// Whatever a damaged listing holds, each row has all its cells, and they end within the copy.
static void add_layer(Arena *arena, Rows *rows, sqlite3_stmt *layer, int width, const char *part) {
    const char *key = arena_format(arena, "%s", database_text(layer, 0));
    const char *name = arena_format(arena, "%s", database_text(layer, 1));
    const char *listing = database_text(layer, 2);
    size_t length = (size_t)sqlite3_column_bytes(layer, 2);
    if (!memmem(listing, length, part, strlen(part))) return;
    const char *at = arena_copy(arena, listing, length + 1), *end = at + length;
    while (at < end) {
        const char **row = ARENA_ARRAY(arena, const char *, width - CELL_LAYER_KEY) - CELL_LAYER_KEY;
        row[CELL_LAYER_KEY] = key;
        row[CELL_LAYER_NAME] = name;
        for (int i = 0; i < width; i++) {
            row[i] = at;
            at = MIN(at + strlen(at) + 1, end);
        }
        VECTOR_PUSH(arena, rows, row);
    }
}

Rows listings_read(Arena *arena, const ListingKind *kind, const char *key, const char *part) {
    const char *sql = arena_format(arena,
                                   "SELECT key, " SQL_LAYER_NAME ", (SELECT %s FROM listings WHERE key = layers.key)"
                                   " FROM layers WHERE key = ?",
                                   kind->name);
    json_auto_t *layers = QUERY_ROWS(
        "SELECT key FROM layers WHERE key = coalesce(?, key) ORDER BY jdk_key IS NOT NULL, title", SQL_TEXT(key));
    Rows rows = {0};
    EACH_ROW (layer, layers) {
        SQL_QUERY(listing, sql, SQL_TEXT(member_text(layer, "key")));
        if (database_step(listing)) add_layer(arena, &rows, listing, kind->width, part);
    }
    query_check();
    return rows;
}

// The text in standard UTF-8, with `?` for a NUL.
static const char *shown_text(Arena *arena, const char *text) {
    size_t length = strlen(text);
    if (glyphs_are_plain(text, length)) return text;
    char *standard = arena_allocate(arena, length + 1);
    for (size_t i = 0, count = utf8_to_standard(text, standard); i < count; i++)
        if (!standard[i]) standard[i] = '?';
    return standard;
}

typedef struct Pattern {
    const char *glob;
    const char *literal;  // A part that every match has, which is much quicker to look for.
} Pattern;

static Pattern pattern_of(Arena *arena, const char *glob) {
    const char *start = glob + strspn(glob, "*?");
    return (Pattern){glob, arena_format(arena, "%.*s", (int)strcspn(start, "*?[\\"), start)};
}

static bool matches(Arena *arena, Pattern pattern, const char *cell) {
    const char *text = shown_text(arena, cell);
    return strstr(text, pattern.literal) && fnmatch(pattern.glob, text, 0) == 0;
}

static bool some_text_matches(Arena *arena, Pattern pattern, const ListingKind *kind, Row row) {
    for (int i = 0; kind->columns[i].heading; i++)
        if (kind->columns[i].format == FORMAT_TEXT && matches(arena, pattern, row[kind->cells[i]])) return true;
    return false;
}

static void keep_matching(Arena *arena, Rows *rows, const ListingKind *kind, const Invocation *invocation) {
    Pattern first = pattern_of(arena, invocation->operand ?: ""), any = pattern_of(arena, invocation->filter ?: "");
    uint32_t kept = 0;
    VECTOR_EACH (row, rows) {
        if ((!invocation->operand || matches(arena, first, **row)) &&
            (!invocation->filter || some_text_matches(arena, any, kind, *row)))
            rows->items[kept++] = *row;
    }
    rows->count = kept;
}

typedef struct SortItem {
    const char *text;
    Row row;
} SortItem;

// The larger of two numbers comes first, and so does "yes".
static bool comes_before(const SortItem *a, const SortItem *b, bool is_text) {
    if (is_text) return a->text != b->text && strcmp(a->text, b->text) < 0;
    size_t a_length = strlen(a->text), b_length = strlen(b->text);
    return a_length != b_length ? a_length > b_length : strcmp(a->text, b->text) > 0;
}

// Unlike qsort, it is stable, and does next to nothing for the stretches that are in order already: each layer's rows.
static void merge_sort(SortItem *items, size_t count, SortItem *spare, bool is_text) {
    if (count < 2) return;
    size_t half = count / 2;
    merge_sort(items, half, spare, is_text);
    merge_sort(items + half, count - half, spare, is_text);
    if (!comes_before(&items[half], &items[half - 1], is_text)) return;
    memcpy(spare, items, half * sizeof *items);
    for (size_t left = 0, right = half; left < half;) {
        SortItem *out = &items[left + right - half];
        *out = right < count && comes_before(&items[right], &spare[left], is_text) ? items[right++] : spare[left++];
    }
}

static void sort_by(Arena *arena, Rows rows, int cell, bool is_text) {
    SortItem *items = ARENA_ARRAY(arena, SortItem, rows.count + rows.count / 2 + 1);
    for (uint32_t i = 0; i < rows.count; i++) items[i] = (SortItem){rows.items[i][cell], rows.items[i]};
    merge_sort(items, rows.count, items + rows.count, is_text);
    for (uint32_t i = 0; i < rows.count; i++) rows.items[i] = items[i].row;
}

static void print_table(Arena *arena, Rows rows, const ListingKind *kind) {
    int widths[COLUMN_LIMIT] = {0};
    VECTOR_EACH (row, &rows) {
        for (int i = 0; kind->columns[i].heading; i++) {
            int length = (int)strlen((*row)[kind->cells[i]]);
            widths[i] = MAX(widths[i], length);
        }
    }
    output_headings(kind->columns, widths);
    VECTOR_EACH (row, &rows) {
        const char *cells[COLUMN_LIMIT];
        for (int i = 0; kind->columns[i].heading; i++) cells[i] = shown_text(arena, (*row)[kind->cells[i]]);
        output_cells(cells, kind->columns, widths);
    }
}

static void print_json_text(Arena *arena, const char *text) {
    size_t length = strlen(text);
    if (glyphs_are_plain(text, length) && !memchr(text, '"', length) && !memchr(text, '\\', length)) {
        putchar_unlocked('"');
        fwrite_unlocked(text, 1, length, stdout);
        putchar_unlocked('"');
        return;
    }
    char *standard = arena_allocate(arena, length + 1);
    json_auto_t *string = json_stringn(standard, utf8_to_standard(text, standard)) ?: output_string(text);
    json_dumpf(string, stdout, JSON_ENCODE_ANY);
}

static void print_json(Arena *arena, Rows rows, const ListingKind *kind) {
    const char *labels[COLUMN_LIMIT];
    for (int i = 0; kind->columns[i].heading; i++)
        labels[i] = arena_format(arena, "%s\"%s\": ", i ? ", " : "\n  {", kind->columns[i].member);
    putchar('[');
    VECTOR_EACH (row, &rows) {
        if (row != rows.items) putchar_unlocked(',');
        for (int i = 0; kind->columns[i].heading; i++) {
            const char *cell = (*row)[kind->cells[i]];
            fputs_unlocked(labels[i], stdout);
            if (kind->columns[i].format == FORMAT_TEXT)
                print_json_text(arena, cell);
            else if (kind->columns[i].format == FORMAT_YES_NO)
                fputs_unlocked(*cell == 'y' ? "true" : "false", stdout);
            else
                fputs_unlocked(cell, stdout);
        }
        putchar_unlocked('}');
    }
    puts(rows.count ? "\n]" : "]");
}

int listings_command(const ListingKind *kind, const Invocation *invocation) {
    SCRATCH_ARENA(arena);
    const Column *order = invocation->sort ? column_named(invocation->sort, kind->columns) : NULL;
    query_open();
    AUTO_FREE char *app = query_app_key(invocation->app);
    Rows rows = listings_read(&arena, kind, app, "");
    keep_matching(&arena, &rows, kind, invocation);
    sort_by(&arena, rows, 0, true);
    if (order) sort_by(&arena, rows, kind->cells[order - kind->columns], order->format == FORMAT_TEXT);
    if (invocation->limit > 0) rows.count = MIN(rows.count, (uint32_t)invocation->limit);
    output_in_bulk();
    if (invocation->json)
        print_json(&arena, rows, kind);
    else if (rows.count)
        print_table(&arena, rows, kind);
    else
        puts(invocation->operand || invocation->filter ? kind->if_none_matches : kind->if_empty);
    return EXIT_SUCCESS;
}
