#include "builder/classes.h"
#include "client/inspector/inspector.h"
#include "heap/object.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const char *name_of(const Class *klass) { return class_external_name(&inspector_arena, klass); }

static const char *modifiers_text(uint16_t access) {
    static const struct {
        uint16_t flag;
        char word[16];
    } words[] = {{ACC_PUBLIC, "public"},
                 {ACC_PROTECTED, "protected"},
                 {ACC_PRIVATE, "private"},
                 {ACC_ABSTRACT, "abstract"},
                 {ACC_STATIC, "static"},
                 {ACC_FINAL, "final"},
                 {ACC_SYNCHRONIZED, "synchronized"},
                 {ACC_NATIVE, "native"}};
    const char *text = "";
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (access & words[i].flag) text = FORMAT("%s%s ", text, words[i].word);
    return text;
}

static json_t *text_or_null(const Symbol *symbol) { return symbol ? json_from_java(symbol->text) : json_null(); }

static json_t *summarize(const Class *klass) {
    static const char loaders[][12] = {"boot", "platform", "app", "custom"};
    json_t *superclasses = json_array(), *interfaces = json_array();
    for (const Class *super = klass->super; super; super = super->super)
        json_array_append_new(superclasses, json_from_java(name_of(super)));
    for (uint32_t i = 0; i < klass->all_interface_count; i++)
        json_array_append_new(interfaces, json_from_java(name_of(widen(klass->all_interfaces[i]))));
    const char *declaration = FORMAT("%s%s %s", modifiers_text(klass->access & (ACC_PUBLIC | ACC_FINAL)),
                                     class_external_kind(klass), name_of(klass));
    return json_pack("{so so so so so so ss sI si sb sb so}", "name", json_from_java(name_of(klass)), "declaration",
                     json_from_java(declaration), "superclasses", superclasses, "interfaces", interfaces, "source",
                     text_or_null(klass->source), "module", text_or_null(class_module(klass)->name), "loader",
                     loaders[klass->loader->kind], "class_file_bytes", (json_int_t)klass->file->bytes.length, "version",
                     klass->file->major_version, "verified", klass->verified, "initialized",
                     class_is_initialized(klass), "instance_size",
                     class_is_interface(klass) ? json_null() : json_integer(klass->instance_size));
}

static void add_slice(json_t *rows, size_t offset, size_t size, const char *type, const char *name) {
    json_array_append_new(rows, json_pack("{sI sI so so}", "offset", (json_int_t)offset, "size", (json_int_t)size,
                                          "type", json_from_java(type), "name", json_from_java(name)));
}

static void add_field(json_t *rows, const Class *klass, const Field *field) {
    const char *origin = !field->info             ? " (the VM's)"
                         : field->holder != klass ? FORMAT(" (from %s)", name_of(field->holder))
                                                  : "";
    add_slice(rows, field->offset, type_size(field->type),
              descriptor_external_type(&inspector_arena, field->descriptor->text),
              FORMAT("%s%s", field->name->text, origin));
}

static int by_offset(const void *a, const void *b) {
    return (int)((const Field *)a)->offset - (int)((const Field *)b)->offset;
}

static json_t *describe_layout(const Class *klass) {
    VECTOR(Field) fields = {0};
    for (const Class *holder = klass; holder; holder = holder->super)
        for (uint32_t i = 0; i < holder->field_count; i++)
            if (!(holder->fields[i].access & ACC_STATIC)) VECTOR_PUSH(&inspector_arena, &fields, holder->fields[i]);
    if (fields.count) qsort(fields.items, fields.count, sizeof(Field), by_offset);
    json_t *rows = json_array();
    add_slice(rows, offsetof(Object, klass), sizeof(Narrow), "", "(header: class)");
    add_slice(rows, offsetof(Object, status), sizeof(uint32_t), "", "(header: lock, hash and age)");
    size_t end = sizeof(Object);
    VECTOR_EACH (field, &fields) {
        if (field->offset > end) add_slice(rows, end, field->offset - end, "", "(padding)");
        add_field(rows, klass, field);
        end = field->offset + type_size(field->type);
    }
    if (klass->instance_size > end) add_slice(rows, end, klass->instance_size - end, "", "(padding)");
    return rows;
}

static json_t *describe_statics(const Class *klass) {
    json_t *rows = json_array();
    for (uint32_t i = 0; i < klass->field_count; i++)
        if (klass->fields[i].access & ACC_STATIC) add_field(rows, klass, &klass->fields[i]);
    return rows;
}

static json_t *describe_vtable(const Class *klass) {
    json_t *rows = json_array();
    for (uint32_t slot = 0; slot < klass->vtable_length; slot++) {
        const char *name = method_external_name(&inspector_arena, widen(klass->vtable[slot]));
        json_array_append_new(rows, json_pack("{si so}", "slot", slot, "method", json_from_java(name)));
    }
    return rows;
}

static bool has_part(const char *parts, const char *part) {
    return strstr(FORMAT(",%s,", parts), FORMAT(",%s,", part));
}

static json_t *describe_method(const Method *method, const char *parts) {
    const Code *code = method->code ?: method->reserve;
    const MethodInfo *info = method->info;
    const char *signature = descriptor_external_method(&inspector_arena, NULL, method->name, method->descriptor);
    json_t *description = json_pack("{so so so si si si so}", "name", text_or_null(method->name), "descriptor",
                                    text_or_null(method->descriptor), "declaration",
                                    json_from_java(FORMAT("%s%s", modifiers_text(method->access), signature)),
                                    "bytecode_bytes", info->code_length, "max_stack", info->max_stack, "max_locals",
                                    info->max_locals, "code_bytes", code ? json_integer(code->size) : json_null());
    if (info->code && has_part(parts, "bytecode")) bytecode_describe(description, method);
    if (code && has_part(parts, "code")) json_object_set_new(description, "machine_code", machine_code_describe(code));
    return description;
}

json_t *class_describe(const Class *klass, const char *parts, const char *method_glob) {
    json_t *description = summarize(klass), *methods = json_array();
    if (has_part(parts, "layout")) {
        json_object_set_new(description, "layout", class_is_interface(klass) ? json_array() : describe_layout(klass));
        json_object_set_new(description, "statics", describe_statics(klass));
    }
    if (has_part(parts, "vtable")) json_object_set_new(description, "vtable", describe_vtable(klass));
    if (has_part(parts, "constants")) json_object_set_new(description, "constants", constants_describe(klass));
    EACH_METHOD (method, klass) {
        if (fnmatch(method_glob, method->name->text, 0) == 0)
            json_array_append_new(methods, describe_method(method, parts));
    }
    json_object_set_new(description, "methods", methods);
    return description;
}
