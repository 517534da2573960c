#include "base/arena.h"
#include "client/tool/inspector_link.h"
#include "client/tool/listings.h"
#include "client/tool/query.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define ALL_PARTS "layout,vtable,constants,methods,bytecode,code"

static const char *parts_wanted(const Invocation *invocation) {
    if (!invocation->show) return invocation->method ? "bytecode,code" : ALL_PARTS;
    AUTO_FREE char *parts = text_format("%s", invocation->show);
    for (char *rest = parts, *part; (part = strsep(&rest, ","));) {
        AUTO_FREE char *word = text_format(",%s,", part);
        if (!strstr("," ALL_PARTS ",", word)) tool_fail(EXIT_USAGE, "--show takes some of " ALL_PARTS);
    }
    return invocation->show;
}

static const char *simple_name(const char *name) { return strrchr(name, '.') ? strrchr(name, '.') + 1 : name; }

static _Noreturn void fail_unknown(const char *name) {
    static Arena arena;
    Rows classes = listings_read(&arena, &class_listing, NULL, "");
    const char *simple = simple_name(name);
    VECTOR_EACH (row, &classes) {
        const char *other = (*row)[CELL_NAME];
        if (strcasecmp(simple_name(other), simple) == 0 && strcmp(other, name) != 0)
            tool_fail(EXIT_FAILURE, "no class `%s` is in the cache; did you mean `%s`?", name, other);
    }
    tool_fail(EXIT_FAILURE, "no class `%s` is in the cache; see `carafe classes`", name);
}

// The layers that have the class, the last used first. An application sees those of its JDK too, compiled in its way.
// Ends the tool if there is none.
static json_t *layers_with(const char *name, const char *app) {
    SCRATCH_ARENA(arena);
    Rows classes = listings_read(&arena, &class_listing, NULL, name);
    const char *keys = "";
    VECTOR_EACH (row, &classes) {
        if (strcmp((*row)[CELL_NAME], name) == 0) keys = arena_format(&arena, "%s %s", keys, (*row)[CELL_LAYER_KEY]);
    }
    json_t *layers = QUERY_ROWS("SELECT key, jdk_key, " SQL_LAYER_NAME " AS name FROM layers"
                                " WHERE instr(?1, key) AND key = coalesce(?2, key)"
                                "  OR key = ?2 AND checksum IS NOT NULL AND instr(?1, jdk_key) ORDER BY used_at DESC",
                                SQL_TEXT(keys), SQL_TEXT(app));
    if (json_array_size(layers)) return layers;
    json_decref(layers);
    fail_unknown(name);
}

static json_t *users_among(const json_t *layers) {
    json_t *users = json_array();
    EACH_ROW (layer, layers) {
        json_auto_t *apps = QUERY_ROWS("SELECT title FROM layers WHERE jdk_key IS NOT NULL AND ? IN (key, jdk_key)"
                                       " ORDER BY used_at DESC",
                                       SQL_TEXT(member_text(layer, "key")));
        EACH_ROW (app, apps) json_array_append(users, json_object_get(app, "title"));
    }
    return users;
}

static void join_member(json_t *klass, const char *member, const char *separator) {
    SCRATCH_ARENA(arena);
    const char *text = NULL;
    EACH_ROW (item, json_object_get(klass, member))
        text = arena_format(&arena, "%s%s%s", text ?: "", text ? separator : "", json_string_value(item));
    json_object_set_new(klass, member, text ? json_string(text) : json_null());
}

static void print_summary(json_t *klass) {
    static const Column lines[] = {
        {"Class", "declaration", FORMAT_TEXT},
        {"Extends", "superclasses", FORMAT_TEXT},
        {"Implements", "interfaces", FORMAT_TEXT},
        {"Source", "source", FORMAT_TEXT},
        {"Module", "module", FORMAT_TEXT},
        {"Loader", "loader", FORMAT_TEXT},
        {"Layer", "layer", FORMAT_TEXT},
        {"Used by", "used_by", FORMAT_TEXT},
        {"Class file", "class_file_bytes", FORMAT_BYTES},
        {"Version", "version", FORMAT_COUNT},
        {"Verified", "verified", FORMAT_YES_NO},
        {"Initialized", "initialized", FORMAT_YES_NO},
        {"Instance size", "instance_size", FORMAT_BYTES},
        {0},
    };
    join_member(klass, "superclasses", " < ");
    join_member(klass, "interfaces", ", ");
    join_member(klass, "used_by", ", ");
    output_record(klass, lines);
}

static void print_part(const char *title, const json_t *rows, const Column *columns) {
    if (!json_array_size(rows)) return;
    putchar('\n');
    output_text(STYLE_ACCENT, "%s", title);
    output_section(rows, columns);
}

static void print_method(const json_t *method) {
    static const Column locals[] = {{"SLOT", "slot", FORMAT_COUNT},
                                    {"FROM", "from", FORMAT_COUNT},
                                    {"TO", "to", FORMAT_COUNT},
                                    {"VARIABLE", "variable", FORMAT_TEXT},
                                    {0}};
    static const Column bytecode[] = {{"LINE", "line", FORMAT_COUNT},
                                      {"BCI", "bci", FORMAT_COUNT},
                                      {"BYTECODE", "opcode", FORMAT_TEXT},
                                      {"", "operands", FORMAT_TEXT},
                                      {0}};
    static const Column handlers[] = {{"FROM", "from", FORMAT_COUNT},
                                      {"TO", "to", FORMAT_COUNT},
                                      {"HANDLER", "handler", FORMAT_COUNT},
                                      {"CATCHES", "catches", FORMAT_TEXT},
                                      {0}};
    static const Column code[] = {{"ADDRESS", "address", FORMAT_TEXT},
                                  {"MACHINE CODE", "instruction", FORMAT_TEXT},
                                  {"", "note", FORMAT_TEXT},
                                  {0}};
    if (!json_object_get(method, "bytecode") && !json_object_get(method, "machine_code")) return;
    putchar('\n');
    output_text(STYLE_ACCENT, "%s", member_text(method, "declaration"));
    putchar('\n');
    output_section(json_object_get(method, "locals"), locals);
    output_section(json_object_get(method, "bytecode"), bytecode);
    output_section(json_object_get(method, "handlers"), handlers);
    output_section(json_object_get(method, "machine_code"), code);
    if (json_is_null(json_object_get(method, "code_bytes"))) puts("\nThe layer has no machine code for it.");
}

static void print_class(json_t *klass, const char *parts) {
    static const Column fields[] = {{"OFFSET", "offset", FORMAT_COUNT},
                                    {"SIZE", "size", FORMAT_COUNT},
                                    {"TYPE", "type", FORMAT_TEXT},
                                    {"FIELD", "name", FORMAT_TEXT},
                                    {0}};
    static const Column vtable[] = {{"SLOT", "slot", FORMAT_COUNT}, {"METHOD", "method", FORMAT_TEXT}, {0}};
    static const Column constants[] = {{"INDEX", "index", FORMAT_COUNT},
                                       {"KIND", "kind", FORMAT_TEXT},
                                       {"RESOLVED", "resolved", FORMAT_YES_NO},
                                       {"VALUE", "value", FORMAT_TEXT},
                                       {0}};
    static const Column methods[] = {
        {"BYTECODE", "bytecode_bytes", FORMAT_BYTES}, {"CODE", "code_bytes", FORMAT_BYTES},
        {"STACK", "max_stack", FORMAT_COUNT},         {"LOCALS", "max_locals", FORMAT_COUNT},
        {"METHOD", "declaration", FORMAT_TEXT},       {0}};
    print_summary(klass);
    print_part("Instance layout", json_object_get(klass, "layout"), fields);
    print_part("Static fields", json_object_get(klass, "statics"), fields);
    print_part("Vtable", json_object_get(klass, "vtable"), vtable);
    print_part("Constant pool", json_object_get(klass, "constants"), constants);
    if (strstr(parts, "methods")) print_part("Methods", json_object_get(klass, "methods"), methods);
    EACH_ROW (method, json_object_get(klass, "methods")) print_method(method);
}

int command_class(Invocation invocation) {
    const char *parts = parts_wanted(&invocation);
    query_open();
    AUTO_FREE char *app = query_app_key(invocation.app);
    json_auto_t *layers = layers_with(invocation.operand, app);
    const json_t *layer = json_array_get(layers, 0);
    json_auto_t *klass = INSPECTOR_ASK(layer, invocation.operand, parts, invocation.method ?: "*");
    if (invocation.method && !json_array_size(json_object_get(klass, "methods")))
        tool_fail(EXIT_FAILURE, "%s has no method `%s`", invocation.operand, invocation.method);
    json_object_set(klass, "layer", json_object_get(layer, "name"));
    json_object_set_new(klass, "used_by", users_among(layers));
    output_in_bulk();
    output_fit_tables(INT_MAX);  // No part of a constant or an instruction is to be lost.
    if (invocation.json)
        output_json(klass);
    else
        print_class(klass, parts);
    return EXIT_SUCCESS;
}
