#include "method_area/field_layout.h"

#include "method_area/loader.h"
#include <string.h>

enum { HEADER_BYTES = 8 };

typedef struct InjectedField {
    const char *class_name, *name, *descriptor;
} InjectedField;

// The fields that the VM adds to classes of the boot loader. Narrow pointers are ints.
static const InjectedField injected_fields[] = {
    {"java/lang/Class", "vmclass", "I"},
    {"java/lang/Class", "protectionDomain", "Ljava/lang/Object;"},
    {"java/lang/Class", "signers", "Ljava/lang/Object;"},
    {"java/lang/ClassLoader", "vmloader", "I"},
    {"java/lang/Module", "vmmodule", "I"},
    {"java/lang/invoke/MemberName", "vmtarget", "I"},
    {"java/lang/invoke/MemberName", "vmindex", "J"},
};

// Fields are placed from the first group that the next free offset is aligned for, so small ones fill the gaps.
typedef enum Group {
    GROUP_MIRROR_CLASS,  // Must follow the header.
    GROUP_LONG,
    GROUP_REFERENCE,  // Placed all at once, as one run.
    GROUP_INT,
    GROUP_SHORT,
    GROUP_BYTE,
    GROUP_COUNT
} Group;

static const uint8_t group_size[GROUP_COUNT] = {4, 8, 4, 4, 2, 1};

static bool is_injected_into(const InjectedField *row, const Class *klass) {
    return klass->loader->kind == LOADER_BOOT && !strcmp(row->class_name, klass->name->text);
}

static void add_field(Class *klass, const Symbol *name, const Symbol *descriptor, const FieldInfo *info) {
    klass->fields[klass->field_count++] = (Field){.holder = klass,
                                                  .name = name,
                                                  .descriptor = descriptor,
                                                  .info = info,
                                                  .access = info ? info->access : ACC_PRIVATE,
                                                  .type = type_of_descriptor(descriptor->text)};
}

static void make_fields(Class *klass) {
    const ClassFile *file = klass->file;
    uint32_t count = file->field_count;
    for (size_t i = 0; i < COUNT_OF(injected_fields); i++) count += is_injected_into(&injected_fields[i], klass);
    klass->fields = ARENA_ARRAY(&klass->loader->constant, Field, count);
    for (uint32_t i = 0; i < file->field_count; i++) {
        const FieldInfo *info = &file->fields[i];
        add_field(klass, info->name, info->descriptor, info);
        if (info->constant_value) klass->has_constant_statics = true;
    }
    for (const InjectedField *row = injected_fields; klass->field_count < count; row++) {
        if (is_injected_into(row, klass)) add_field(klass, symbol_of(row->name), symbol_of(row->descriptor), NULL);
    }
}

// The two fields of java.lang.ref.Reference that the collector does not simply follow.
static bool is_weak_link(const Field *field) {
    const Class *holder = field->holder;
    return holder->kind == KIND_REFERENCE && holder->super->kind != KIND_REFERENCE &&
           (field->name == SYMBOL("referent") || field->name == SYMBOL("discovered"));
}

static Group group_of(const Field *field) {
    if (!field->info && field->name == SYMBOL("vmclass")) return GROUP_MIRROR_CLASS;
    if (field->type == TYPE_REFERENCE) return is_weak_link(field) ? GROUP_INT : GROUP_REFERENCE;
    switch (type_size(field->type)) {
    case 8: return GROUP_LONG;
    case 4: return GROUP_INT;
    case 2: return GROUP_SHORT;
    default: return GROUP_BYTE;
    }
}

typedef struct Placement {
    Class *klass;
    uint16_t static_flag;        // ACC_STATIC or 0: which fields are being placed.
    uint32_t left[GROUP_COUNT];  // How many of each group have no place yet.
    uint32_t next[GROUP_COUNT];  // Where in klass->fields to look for the next of each.
    uint32_t end;
    RefRun refs;
} Placement;

static bool takes_part(const Placement *placement, const Field *field) {
    return (field->access & ACC_STATIC) == placement->static_flag;
}

static void place_next_of(Placement *placement, Group group) {
    Field *field;
    do field = &placement->klass->fields[placement->next[group]++];
    while (!takes_part(placement, field) || group_of(field) != group);
    field->offset = placement->end;
    placement->end += group_size[group];
    placement->left[group]--;
}

// Places a field, or all references, or skips a byte that nothing fits. Returns false when nothing is left.
static bool place_some(Placement *placement) {
    bool any_left = false;
    for (Group group = 0; group < GROUP_COUNT; group++) {
        if (!placement->left[group]) continue;
        any_left = true;
        if (placement->end % group_size[group]) continue;
        if (group == GROUP_REFERENCE) placement->refs = (RefRun){placement->end, placement->left[group]};
        do place_next_of(placement, group);
        while (group == GROUP_REFERENCE && placement->left[group]);
        return true;
    }
    placement->end += any_left;
    return any_left;
}

static Placement place_fields(Class *klass, uint16_t static_flag, uint32_t start) {
    Placement placement = {.klass = klass, .static_flag = static_flag, .end = start};
    for (uint32_t i = 0; i < klass->field_count; i++) {
        if (takes_part(&placement, &klass->fields[i])) placement.left[group_of(&klass->fields[i])]++;
    }
    while (place_some(&placement)) continue;
    return placement;
}

static void add_ref_run(Class *klass, RefRun run) {
    uint32_t count = klass->ref_run_count;
    RefRun *runs = ARENA_ARRAY(&klass->loader->constant, RefRun, count + 1);
    for (uint32_t i = 0; i < count; i++) runs[i] = klass->ref_runs[i];
    if (count && runs[count - 1].offset + runs[count - 1].count * sizeof(Ref) == run.offset) {
        runs[count - 1].count += run.count;
    } else {
        runs[klass->ref_run_count++] = run;
    }
    klass->ref_runs = runs;
}

void fields_lay_out(Class *klass) {
    make_fields(klass);
    const Class *super = klass->super;
    Placement instance = place_fields(klass, 0, super ? super->fields_end : HEADER_BYTES);
    klass->fields_end = instance.end;
    klass->instance_size = (uint32_t)align_up(instance.end, 8);
    if (super) {
        klass->ref_runs = super->ref_runs;
        klass->ref_run_count = super->ref_run_count;
    }
    if (instance.refs.count) add_ref_run(klass, instance.refs);

    Placement statics = place_fields(klass, ACC_STATIC, 0);
    klass->static_refs = statics.refs;
    klass->mirror_size = (uint32_t)align_up(statics.end, 8);
}

void fields_move_statics(Class *klass, uint32_t start) {
    for (uint32_t i = 0; i < klass->field_count; i++) {
        if (klass->fields[i].access & ACC_STATIC) klass->fields[i].offset += start;
    }
    klass->static_refs.offset += start;
    klass->mirror_size += start;
}
