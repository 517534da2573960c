// The layout and tables of real classes of the JDK, checked against plain walks over their declarations.
#include "heap/heap.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "tests/unit/unit.h"

// These and their supertypes: deep chains, many interfaces, fields of every size, and injected ones.
static const char *const sample_names[] = {
    "java/lang/Class",
    "java/lang/Thread",
    "java/lang/invoke/MemberName",
    "java/lang/ref/SoftReference",
    "java/net/URLClassLoader",
    "java/nio/DirectByteBufferR",
    "java/text/DecimalFormat",
    "java/time/chrono/JapaneseDate",
    "java/util/GregorianCalendar",
    "java/util/concurrent/ConcurrentSkipListMap",
    "java/util/concurrent/ForkJoinPool",
    "java/util/concurrent/LinkedBlockingDeque",
    "java/util/stream/Nodes$IntSpinedNodeBuilder",
    "sun/nio/ch/SocketChannelImpl",
    "sun/nio/ch/InheritedChannel$InheritedSocketChannelImpl",
    "sun/security/ssl/SSLContextImpl$TLS12Context",
    "javax/crypto/AEADBadTagException",
    "java/nio/file/FileSystemLoopException",
    "java/util/IllegalFormatArgumentIndexException",
    "java/nio/channels/ClosedByInterruptException",
};

static void load_samples(void) {
    ck_assert(heap_create(0));
    loading_start();
    for (size_t i = 0; i < COUNT_OF(sample_names); i++) known_class(sample_names[i]);
}

#define EACH_CLASS(klass)                                                                                              \
    for (Class * (klass) = loader_builtin(LOADER_BOOT)->defined; klass; (klass) = (klass)->next_in_loader)

static bool runs_contain(const RefRun *runs, uint32_t count, uint32_t offset) {
    for (uint32_t i = 0; i < count; i++) {
        if (offset >= runs[i].offset && offset < runs[i].offset + runs[i].count * sizeof(Ref)) return true;
    }
    return false;
}

// Marks the bytes of `field` in `used`, and returns how many they are.
static uint32_t claim_bytes(bool *used, const Field *field, uint32_t start, uint32_t end) {
    uint32_t size = type_size(field->type);
    ck_assert_uint_eq(field->offset % size, 0);
    ck_assert(field->offset >= start && field->offset + size <= end);
    for (uint32_t at = field->offset; at < field->offset + size; at++) {
        ck_assert_msg(!used[at], "%s.%s overlaps another field", field->holder->name->text, field->name->text);
        used[at] = true;
    }
    return size;
}

static bool is_traced(const Field *field) {
    bool is_weak = field->holder == known_class("java/lang/ref/Reference") &&
                   (field->name == SYMBOL("referent") || field->name == SYMBOL("discovered"));
    return field->type == TYPE_REFERENCE && !is_weak;
}

START_TEST(instance_fields_are_aligned_disjoint_packed_and_traced) {
    EACH_CLASS (klass) {
        if (!klass->file) continue;
        SCRATCH_ARENA(scratch);
        bool *used = ARENA_ARRAY(&scratch, bool, klass->instance_size);
        uint32_t own_bytes = 0, traced = 0;
        for (const Class *holder = klass; holder; holder = holder->super) {
            for (const Field *field = holder->fields; field < holder->fields + holder->field_count; field++) {
                if (field->access & ACC_STATIC) continue;
                uint32_t size = claim_bytes(used, field, sizeof(Object), klass->instance_size);
                if (holder == klass) own_bytes += size;
                ck_assert(runs_contain(klass->ref_runs, klass->ref_run_count, field->offset) == is_traced(field));
                traced += is_traced(field);
            }
        }
        for (uint32_t i = 0; i < klass->ref_run_count; i++) traced -= klass->ref_runs[i].count;
        ck_assert_uint_eq(traced, 0);
        if (klass->super) ck_assert_uint_lt(klass->fields_end - klass->super->fields_end, own_bytes + 8);
    }
}
END_TEST

START_TEST(static_fields_follow_the_fields_of_the_mirror) {
    uint32_t start = known_class("java/lang/Class")->instance_size;
    EACH_CLASS (klass) {
        ck_assert_ptr_eq(mirror_class(class_mirror(klass)), klass);
        ck_assert_uint_ge(klass->mirror_size, start);
        SCRATCH_ARENA(scratch);
        bool *used = ARENA_ARRAY(&scratch, bool, klass->mirror_size);
        for (uint32_t i = 0; i < klass->field_count; i++) {
            const Field *field = &klass->fields[i];
            if (!(field->access & ACC_STATIC)) continue;
            claim_bytes(used, field, start, klass->mirror_size);
            ck_assert(runs_contain(&klass->static_refs, 1, field->offset) == (field->type == TYPE_REFERENCE));
        }
    }
}
END_TEST

static bool is_subtype_by_walking(const Class *klass, const Class *super) {
    if (klass == super) return true;
    if (klass->component && super->component) return is_subtype_by_walking(klass->component, super->component);
    for (uint32_t i = 0; i < klass->interface_count; i++) {
        if (is_subtype_by_walking(klass->interfaces[i], super)) return true;
    }
    return klass->super && is_subtype_by_walking(klass->super, super);
}

START_TEST(subtype_checks_agree_with_the_declarations) {
    EACH_CLASS (klass) {
        if (klass->type != TYPE_VOID) class_array_of(class_array_of(klass));
    }
    EACH_CLASS (klass) {
        EACH_CLASS (super) {
            if (class_is_subtype(klass, super) != is_subtype_by_walking(klass, super))
                ck_abort_msg("wrong for %s and %s", klass->name->text, super->name->text);
        }
    }
}
END_TEST

START_TEST(tables_of_supertypes_stay_small) {
    EACH_CLASS (klass)
        ck_assert_uint_le(klass->supers_mask / sizeof(SuperEntry) + 1, 2 + 8 * klass->all_interface_count);
}
END_TEST

// Holds for what javac makes, where no package-private method is hidden from an overrider.
START_TEST(dispatch_selects_what_lookup_finds) {
    EACH_CLASS (receiver) {
        if (receiver->access & ACC_ABSTRACT) continue;
        EACH_CLASS (super) {
            for (uint32_t i = 0; i < super->method_count && class_is_subtype(receiver, super); i++) {
                Method *method = &super->methods[i];
                if ((method->access & (ACC_PUBLIC | ACC_STATIC)) != ACC_PUBLIC || method->name->text[0] == '<')
                    continue;
                Method *selected = class_select_method(receiver, method);
                ck_assert_ptr_eq(selected, class_find_method(receiver, method->name, method->descriptor));
                ck_assert(!(selected->access & ACC_ABSTRACT));
            }
        }
    }
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("samples");
    tcase_add_checked_fixture(tests, load_samples, NULL);
    tcase_add_test(tests, instance_fields_are_aligned_disjoint_packed_and_traced);
    tcase_add_test(tests, static_fields_follow_the_fields_of_the_mirror);
    tcase_add_test(tests, subtype_checks_agree_with_the_declarations);
    tcase_add_test(tests, tables_of_supertypes_stay_small);
    tcase_add_test(tests, dispatch_selects_what_lookup_finds);
    Suite *suite = suite_create("class_layout");
    suite_add_tcase(suite, tests);
    return suite;
}
