// The class-file parser and the verifier. Other classes come from the JDK's image.
#include "base/options.h"
#include "base/table.h"
#include "classfile/jimage.h"
#include "tests/fuzz/fuzz.h"
#include "verifier/verifier.h"

#include <string.h>

static Arena lasting = {.source = 1 + SECTION_CONSTANT};
static Table jdk_classes;

static const ClassFile *jdk_class(const Symbol *name) {
    const ClassFile *file = table_get(&jdk_classes, name);
    if (file) return file;
    AUTO_FREE char *path = text_format("%s.class", name->text);
    Bytes bytes = jimage_find("java.base", path);
    ClassError error;
    file = bytes.data ? classfile_parse(&lasting, bytes, &(ParseOptions){.trusted = true}, &error) : NULL;
    if (file) table_put(&jdk_classes, &lasting, name, (void *)file);
    return file;
}

// A class that the JDK lacks is taken to be some class, so that verification goes on.
static const ClassFile *any_class(const Symbol *name) {
    return jdk_class(name) ?: jdk_class(SYMBOL("java/lang/Exception"));
}

static const void *load(void *context, const Symbol *name) {
    const ClassFile *current = context;
    return name == current->name ? current : any_class(name);
}

static const ClassFile *file_of(const void *klass) { return klass; }

static const void *super_of(const void *klass) {
    const Symbol *name = file_of(klass)->super_name;
    return name ? any_class(name) : NULL;
}

static bool same_package(const void *one, const void *other) { return one == other; }

static void read_debugging_tables(const ClassFile *file) {
    for (AttributeCursor each = attributes_of(file->attributes); attributes_next(file, &each);)
        attribute_find(file, file->attributes, each.name);
    for (const MethodInfo *method = file->methods; method < file->methods + file->method_count; method++) {
        if (method->code) classfile_line_number(file, method, method->code_length - 1U);
    }
}

int LLVMFuzzerInitialize(UNUSED int *count, UNUSED char ***arguments) {
    address_space_reserve();
    options.jdk_home = CARAFE_DEFAULT_JDK;
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length) {
    SCRATCH_ARENA(arena);
    ClassError error = {0};
    const ClassFile *file =
        classfile_parse(&arena, (Bytes){data, length}, &(ParseOptions){.trusted = length % 2}, &error);
    CHECK(file || error.error_class);
    if (!file) return 0;
    read_debugging_tables(file);
    VerifierHost host = {(void *)file, load, file, file_of, super_of, same_package};
    if (file->major_version >= JAVA_6 && verify_class(file, &host, &error) == VERIFY_REJECTED) CHECK(error.error_class);
    return 0;
}
