// The VM's natives and exports, against the installed JDK.
#include "base/options.h"
#include "classfile/jimage.h"
#include "jni/functions.h"
#include "jni/start.h"
#include "jni/x86_64/c_call.h"
#include "runtime/boxing.h"
#include "tests/unit/unit.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

#define EACH_TABLE(table)                                                                                              \
    for (const NativeClass *const *table = __start_carafe_natives; table < __stop_carafe_natives; table++)

static const ClassFile *parse_from_image(Arena *arena, const char *name) {
    const char *module = jimage_package_module(arena_format(arena, "%.*s", (int)(strrchr(name, '/') - name), name));
    ck_assert_msg(module, "no module has the package of %s", name);
    Bytes bytes = jimage_find(module, arena_format(arena, "%s.class", name));
    ck_assert_msg(bytes.data, "the JDK has no %s", name);
    ClassError error;
    const ClassFile *file = classfile_parse(arena, bytes, &(ParseOptions){.trusted = true}, &error);
    ck_assert_msg(file, "%s", error.message);
    return file;
}

static bool declares_native(const ClassFile *file, const NativeMethod *row) {
    for (const MethodInfo *method = file->methods; method < file->methods + file->method_count; method++)
        if (method->name == symbol_of(row->name) && method->descriptor == symbol_of(row->descriptor))
            return method->access & ACC_NATIVE;
    return false;
}

static size_t count_rows(const char *class_name, const NativeMethod *wanted) {
    size_t count = 0;
    EACH_TABLE(table) {
        for (const NativeMethod *row = (*table)->methods; row < (*table)->methods + (*table)->count; row++)
            count += !strcmp((*table)->name, class_name) && !strcmp(row->name, wanted->name) &&
                     !strcmp(row->descriptor, wanted->descriptor);
    }
    return count;
}

START_TEST(each_row_is_the_only_one_for_a_native_method_of_the_jdk) {
    SCRATCH_ARENA(arena);
    EACH_TABLE(table) {
        const char *name = (*table)->name;
        const ClassFile *file = parse_from_image(&arena, name);
        for (const NativeMethod *row = (*table)->methods; row < (*table)->methods + (*table)->count; row++) {
            ck_assert_msg(declares_native(file, row), "%s has no native %s%s", name, row->name, row->descriptor);
            ck_assert_msg(!row->function != !row->jni_function, "%s.%s needs exactly one function", name, row->name);
            ck_assert_msg(count_rows(name, row) == 1, "%s.%s is bound twice", name, row->name);
        }
    }
}
END_TEST

static int is_another_vm(struct dl_phdr_info *library, UNUSED size_t size, UNUSED void *context) {
    return strstr(library->dlpi_name, "libjvm.so") != NULL;
}

START_TEST(core_libraries_find_all_their_imports_in_this_program) {
    static const char *const names[] = {"java",           "net", "nio", "zip", "verify", "extnet", "management",
                                        "management_ext", "rmi"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        AUTO_FREE char *path = text_format("%s/lib/lib%s.so", options.jdk_home, names[i]);
        void *library = dlopen(path, RTLD_NOW);
        ck_assert_msg(library, "%s", dlerror());
    }
    ck_assert(!dl_iterate_phdr(is_another_vm, NULL));
}
END_TEST

START_TEST(function_table_has_no_gap) {
    jni_start();
    void *entries[sizeof jni_functions / sizeof(void *)];
    memcpy(entries, &jni_functions, sizeof entries);
    for (size_t i = offsetof(JniFunctions, GetVersion) / sizeof(void *); i < COUNT_OF(entries); i++)
        ck_assert_msg(entries[i], "JNI function %zu is missing", i);
}
END_TEST

enum { MOST_ARGUMENTS = 12 };

// Weighs each argument by its place, and fails unless the stack is aligned as the convention demands.
static int64_t weigh(int64_t count, ...) {
    ck_assert_uint_eq((uintptr_t)__builtin_frame_address(0) % 16, 0);
    va_list arguments;
    va_start(arguments, count);
    int64_t sum = 0;
    for (int64_t place = 1; place <= count; place++) sum += place * va_arg(arguments, int64_t);
    va_end(arguments);
    return sum;
}

START_TEST(c_call_passes_any_number_of_arguments_in_order) {
    for (int64_t count = 0; count <= MOST_ARGUMENTS; count++) {
        uint64_t stack[MOST_ARGUMENTS];
        CArguments arguments;
        c_arguments_start(&arguments, stack);
        c_arguments_add_integer(&arguments, (uint64_t)count);
        for (int64_t place = 1; place <= count; place++) c_arguments_add_integer(&arguments, (uint64_t)place);
        ck_assert_int_eq(c_call(weigh, &arguments).integer, count * (count + 1) * (2 * count + 1) / 6);
    }
}
END_TEST

START_TEST(values_widen_as_the_language_allows) {
    static const char *const targets[] = {"ZZ", "BBSIJFD", "SSIJFD", "CCIJFD", "IIJFD", "JJFD", "FFD", "DD"};
    for (size_t from = 0; from < COUNT_OF(targets); from++) {
        for (const char *to = "ZBSCIJFD"; *to; to++) {
            Value value = NO_VALUE;
            bool widens = value_widen(&value, (BasicType)targets[from][0], (BasicType)*to);
            ck_assert_msg(widens == (strchr(targets[from] + 1, *to) != NULL), "%c to %c", targets[from][0], *to);
        }
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("natives");
    TCase *tests = tcase_create("natives");
    tcase_add_test(tests, each_row_is_the_only_one_for_a_native_method_of_the_jdk);
    tcase_add_test(tests, core_libraries_find_all_their_imports_in_this_program);
    tcase_add_test(tests, function_table_has_no_gap);
    tcase_add_test(tests, c_call_passes_any_number_of_arguments_in_order);
    tcase_add_test(tests, values_widen_as_the_language_allows);
    suite_add_tcase(suite, tests);
    return suite;
}
