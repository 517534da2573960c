// The parser, the verifier, the class writer and the image, on the JDK's own classes and on damaged copies of them.
#include "tests/unit/unit.h"

#include "base/table.h"
#include "classfile/class_writer.h"
#include "classfile/jimage.h"
#include "verifier/verifier.h"
#include <stdlib.h>
#include <string.h>

static Arena arena = {.source = 1 + SECTION_STATE};
static const ParseOptions strictly = {.trusted = true};

// Between them these have every kind of constant that javac writes, switches, handlers, records and annotations.
static const char *const samples[] = {
    "java/util/Optional",
    "java/util/UUID",
    "java/util/concurrent/TimeUnit",
    "java/util/StringJoiner",
    "java/util/concurrent/FutureTask",
    "sun/nio/fs/UnixUserPrincipals$User",
    "jdk/net/UnixDomainPrincipal",
    "java/util/Comparator",
};

static const char *package_of(Arena *scratch, const char *name) {
    const char *last_slash = strrchr(name, '/');
    return arena_format(scratch, "%.*s", last_slash ? (int)(last_slash - name) : 0, name);
}

static Bytes image_class(const char *name) {
    SCRATCH_ARENA(scratch);
    const char *module = jimage_package_module(package_of(&scratch, name));
    return module ? jimage_find(module, arena_format(&scratch, "%s.class", name)) : (Bytes){0};
}

// A verifier's host whose classes are the image's files.
static const void *load(UNUSED void *context, const Symbol *name) {
    static Table loaded;
    const ClassFile *file = table_get(&loaded, name);
    ClassError error;
    if (!file && (file = classfile_parse(&arena, image_class(name->text), &strictly, &error)))
        table_put(&loaded, &arena, name, file);
    return file;
}

static const ClassFile *file_of(const void *klass) { return klass; }
static const void *super_of(const void *klass) {
    return file_of(klass)->super_name ? load(NULL, file_of(klass)->super_name) : NULL;
}

static bool same_package(const void *one, const void *other) {
    SCRATCH_ARENA(scratch);
    return strcmp(package_of(&scratch, file_of(one)->name->text), package_of(&scratch, file_of(other)->name->text)) ==
           0;
}

static VerifyResult verify(const ClassFile *file, ClassError *error) {
    return verify_class(file, &(VerifierHost){NULL, load, file, file_of, super_of, same_package}, error);
}

// In a block of exactly that size, so that ASan sees a read past it.
static uint8_t *copy_of(Bytes bytes, size_t length) {
    CHECK(bytes.data);
    return memcpy(checked_allocation(malloc(MAX(length, 1))), bytes.data, MIN(length, bytes.length));
}

static const MethodInfo *method_named(const ClassFile *file, const char *name) {
    const MethodInfo *method = file->methods;
    while (method->name != symbol_of(name)) method++;
    return method;
}

START_TEST(image_finds_exactly_its_resources) {
    ck_assert_uint_eq(read_u32(jimage_find("java.base", "java/lang/Object.class").data), 0xcafebabe);
    ck_assert_ptr_nonnull(jimage_find("java.base", "module-info.class").data);
    const char *absent[] = {"", "java/lang/Object", "java/lang/Object.class2", "java/lang", "java.lang/Object.class"};
    for (size_t i = 0; i < COUNT_OF(absent); i++) ck_assert_ptr_null(jimage_find("java.base", absent[i]).data);
    ck_assert_ptr_null(jimage_find("java.sql", "java/lang/Object.class").data);
}
END_TEST

START_TEST(image_knows_which_module_has_a_package) {
    ck_assert_str_eq(jimage_package_module("java/lang"), "java.base");
    ck_assert_str_eq(jimage_package_module("java/util/logging"), "java.logging");
    const char *absent[] = {"", "java", "java.lang", "no/such"};
    for (size_t i = 0; i < COUNT_OF(absent); i++) ck_assert_ptr_null(jimage_package_module(absent[i]));
}
END_TEST

START_TEST(hints_count_only_in_trusted_classes) {
    ClassError error;
    Bytes bytes = image_class("jdk/internal/reflect/Reflection");
    const ClassFile *trusted = classfile_parse(&arena, bytes, &strictly, &error);
    const ClassFile *other = classfile_parse(&arena, bytes, &(ParseOptions){0}, &error);
    ck_assert(method_named(trusted, "getCallerClass")->hints & HINT_CALLER_SENSITIVE);
    ck_assert_uint_eq(method_named(other, "getCallerClass")->hints, 0);
}
END_TEST

START_TEST(attribute_too_new_for_its_file_is_absent) {
    Bytes bytes = image_class("java/util/Map$Entry");
    AUTO_FREE uint8_t *copy = copy_of(bytes, bytes.length);
    for (int version = JAVA_9; version <= JAVA_17; version++) {
        copy[7] = (uint8_t)version;
        ClassError error;
        const ClassFile *file = classfile_parse(&arena, (Bytes){copy, bytes.length}, &strictly, &error);
        ck_assert_uint_eq(attribute_find(file, file->attributes, SYMBOL("NestHost")).length,
                          version >= JAVA_11 ? 2 : 0);
    }
}
END_TEST

START_TEST(module_descriptor_is_no_class) {
    ClassError error;
    ck_assert_ptr_null(classfile_parse(&arena, jimage_find("java.base", "module-info.class"), &strictly, &error));
    ck_assert_str_eq(error.error_class, "java/lang/NoClassDefFoundError");
}
END_TEST

START_TEST(class_of_any_other_length_is_rejected) {
    Bytes whole = image_class(samples[_i]);
    for (size_t length = 0; length <= whole.length + 1; length++) {
        SCRATCH_ARENA(scratch);
        AUTO_FREE uint8_t *copy = copy_of(whole, length);
        ClassError error;
        const ClassFile *file = classfile_parse(&scratch, (Bytes){copy, length}, &strictly, &error);
        const char *expected = length < whole.length ? "Truncated class file" : "Extra bytes";
        if (length == whole.length ? !file : file || strncmp(error.message, expected, strlen(expected)) != 0)
            ck_abort_msg("%s at length %zu: %s", samples[_i], length, file ? "accepted" : error.message);
    }
}
END_TEST

START_TEST(library_classes_and_those_they_name_verify) {
    const ClassFile *sample = load(NULL, symbol_of(samples[_i]));
    for (uint32_t i = 1; i < sample->constant_count; i++) {
        if (constant_tag(sample, i) != CONSTANT_CLASS || constant_symbol(sample, i)->text[0] == '[') continue;
        ClassError error;
        ck_assert_msg(verify(load(NULL, constant_symbol(sample, i)), &error) == VERIFY_PASSED, "%s", error.message);
    }
}
END_TEST

START_TEST(damaged_classes_get_a_verdict) {
    Bytes whole = image_class(samples[_i]);
    unsigned seed = (unsigned)_i, malformed = 0, verdicts[VERIFY_ABORTED + 1] = {0};
    for (int round = 0; round < 2000; round++) {
        SCRATCH_ARENA(scratch);
        AUTO_FREE uint8_t *copy = copy_of(whole, whole.length);
        for (int changes = 1 + round % 3; changes; changes--) {
            uint8_t *byte = &copy[(size_t)rand_r(&seed) % whole.length];
            *byte = (uint8_t)(round % 2 ? rand_r(&seed) : *byte + rand_r(&seed) % 5 - 2);
        }
        ClassError error;
        const ClassFile *file = classfile_parse(&scratch, (Bytes){copy, whole.length}, &strictly, &error);
        if (file) verdicts[verify(file, &error)]++;
        malformed += !file;
    }
    ck_assert(malformed && verdicts[VERIFY_PASSED] && verdicts[VERIFY_REJECTED]);
}
END_TEST

static const ClassFile *finish(ClassWriter *w) {
    ClassError error;
    const ClassFile *file = classfile_parse(&arena, writer_finish(w), &strictly, &error);
    ck_assert_msg(file, "%s", error.message);
    return file;
}

static const struct {
    const char *descriptor, *code, *message;
} faults[] = {
    {"()V", "\x04", "Control flow falls through code end"},
    {"()V", "\xfe", "Bad instruction"},
    {"()V", "\x57\xb1", "Operand stack underflow"},
    {"()V", "\x09\x09\xb1", "Operand stack overflow"},
    {"()V", "\x09\x57\xb1", "Bad type on operand stack"},
    {"(F)V", "\x1a\xb1", "Bad local variable type"},
    {"(J)V", "\x04\x3c\x1e\xb1", "Bad local variable type"},
    {"()V", "\x04\x3b\xb1", "Local variable table overflow"},
    {"()V", "\xa7\xff\xff", "Expecting a stackmap frame at branch target -1"},
    {"()V", "\xb1\xb1", "Expecting a stack map frame"},
    {"()V", "\x12\x01\xb1", "Illegal type at constant pool entry 1 in class p.Sample"},
    {"([I)V", "\x2a\x04\x33\xb1", "Bad type on operand stack in baload"},
    {"()I", "\xb1", "Method expects a return value"},
    {"(Ljava/lang/Number;)Ljava/lang/Long;", "\x2a\xb0", "Bad return type"},
    {"([I)[Ljava/lang/Object;", "\x2a\xb0", "Bad return type"},
};

static const ClassFile *class_with_code(const char *descriptor, const char *code) {
    ClassWriter w;
    writer_start(&w, &arena, ACC_SUPER, "p/Sample");
    writer_begin_method(&w, ACC_STATIC, "run", symbol_of(descriptor));
    for (; *code; code++) VECTOR_PUSH(&arena, &w.code, (uint8_t)*code);
    w.max_stack = 2;
    writer_end_method(&w);
    return finish(&w);
}

START_TEST(each_fault_has_its_message) {
    ClassError error;
    ck_assert_int_eq(verify(class_with_code(faults[_i].descriptor, faults[_i].code), &error), VERIFY_REJECTED);
    ck_assert_str_eq(error.error_class, "java/lang/VerifyError");
    ck_assert_ptr_nonnull(strstr(error.message, "Location:\n    p/Sample.run"));
    *strchr(error.message, '\n') = 0;
    ck_assert_str_eq(error.message, faults[_i].message);
}
END_TEST

START_TEST(verifier_loads_only_what_it_must) {
    ClassError error;
    const char *passing[] = {"(LAbsent;)LAbsent;", "(LAbsent;)Ljava/lang/Object;", "(LAbsent;)Ljava/lang/Runnable;"};
    for (size_t i = 0; i < COUNT_OF(passing); i++)
        ck_assert_int_eq(verify(class_with_code(passing[i], "\x2a\xb0"), &error), VERIFY_PASSED);
    ck_assert_int_eq(verify(class_with_code("(LAbsent;)Ljava/lang/Number;", "\x2a\xb0"), &error), VERIFY_ABORTED);
}
END_TEST

START_TEST(written_code_verifies_with_the_limits_worked_out) {
    ClassWriter w;
    writer_start(&w, &arena, ACC_SUPER, "p/Sample");
    writer_begin_method(&w, ACC_STATIC, "run", SYMBOL("(J)J"));
    emit_load(&w, TYPE_LONG, 0);
    for (int i = 0; i < 200; i++) {
        uint32_t local = writer_new_local(&w, TYPE_LONG);
        emit_store(&w, TYPE_LONG, local);
        emit_long(&w, i % 2);
        emit_load(&w, TYPE_LONG, local);
        emit(&w, OP_ladd);
    }
    emit_return(&w, TYPE_LONG);
    writer_end_method(&w);
    const ClassFile *file = finish(&w);
    ClassError error;
    ck_assert_int_eq(verify(file, &error), VERIFY_PASSED);
    ck_assert_uint_eq(file->methods[0].max_stack, 4);
    ck_assert_uint_eq(file->methods[0].max_locals, 402);
    ck_assert_uint_lt(file->constant_count, 16);
}
END_TEST

START_TEST(writer_refuses_what_does_not_fit) {
    ClassWriter w;
    writer_start(&w, &arena, ACC_SUPER, memset(arena_allocate(&arena, UINT16_MAX + 2), 'a', UINT16_MAX + 1));
    ck_assert_ptr_null(writer_finish(&w).data);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("classfile");
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, image_finds_exactly_its_resources);
    tcase_add_test(tests, image_knows_which_module_has_a_package);
    tcase_add_test(tests, hints_count_only_in_trusted_classes);
    tcase_add_test(tests, attribute_too_new_for_its_file_is_absent);
    tcase_add_test(tests, module_descriptor_is_no_class);
    tcase_add_loop_test(tests, class_of_any_other_length_is_rejected, 0, COUNT_OF(samples));
    tcase_add_loop_test(tests, library_classes_and_those_they_name_verify, 0, COUNT_OF(samples));
    tcase_add_loop_test(tests, damaged_classes_get_a_verdict, 0, COUNT_OF(samples));
    tcase_add_loop_test(tests, each_fault_has_its_message, 0, COUNT_OF(faults));
    tcase_add_test(tests, verifier_loads_only_what_it_must);
    tcase_add_test(tests, written_code_verifies_with_the_limits_worked_out);
    tcase_add_test(tests, writer_refuses_what_does_not_fit);
    Suite *suite = suite_create("classfile");
    suite_add_tcase(suite, tests);
    return suite;
}
