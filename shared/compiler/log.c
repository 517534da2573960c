#include "compiler/log.h"

#include "base/options.h"
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define METHOD_FORMAT "%s.%s%s"
#define METHOD_NAME(method) (method)->holder->name->text, (method)->name->text, (method)->descriptor->text

static FILE *perf_map;

bool method_matches(const Method *method, const char *pattern) {
    AUTO_FREE char *name = text_format("%s.%s", method->holder->name->text, method->name->text);
    return fnmatch(pattern, name, 0) == 0;
}

static void add_to_perf_map(const Code *code, UNUSED void *context) {
    fprintf(perf_map,
            "%x %x "
            "%s" METHOD_FORMAT "\n",
            narrow(code->start), code->size, address_is_layered(code) ? "shared " : "", METHOD_NAME(code->method));
}

// `perf` consults the map only for memory that no file is behind.
static void make_layer_code_anonymous(void) {
    uint8_t *start = section_start(SECTION_CODE);
    size_t size = (size_t)(section_top(SECTION_CODE) - start);
    void *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED) return;
    memcpy(copy, start, size);
    CHECK(mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, start) == start);
    CHECK(mprotect(start, size, PROT_READ | PROT_EXEC) == 0);
}

void log_start(void) {
    if (!options.perf_map) return;
    AUTO_FREE char *path = text_format("/tmp/perf-%d.map", getpid());
    perf_map = fopen(path, "we");
    if (!perf_map) return;
    make_layer_code_anonymous();
    fprintf(perf_map, "%x %x stubs\n", STUBS_BASE, RUNTIME_TABLE_BASE - STUBS_BASE);
    code_visit_all(add_to_perf_map, NULL);
    fflush(perf_map);
}

void log_compiled(const Code *code, int64_t nanos) {
    if (perf_map) {
        add_to_perf_map(code, NULL);
        fflush(perf_map);
    }
    if (!options.print_compilation) return;
    AUTO_FREE char *entry = code->entry_bci == CODE_METHOD_ENTRY ? NULL : text_format(" from %d", code->entry_bci);
    fprintf(stderr, "compiled    " METHOD_FORMAT "%s: %u bytes at %p, %ld us\n", METHOD_NAME(code->method),
            entry ? entry : "", code->size, (const void *)code->start, (long)(nanos / 1000));
}

void log_declined(const Method *method, const char *why) {
    if (options.print_compilation) fprintf(stderr, "declined    " METHOD_FORMAT ": %s\n", METHOD_NAME(method), why);
}

void log_invalidated(const Code *code) {
    if (options.print_compilation) fprintf(stderr, "invalidated " METHOD_FORMAT "\n", METHOD_NAME(code->method));
}

void log_deoptimization(const Code *code, const ResumeFrame *innermost, const char *why) {
    if (!options.print_compilation) return;
    fprintf(stderr, "deoptimized " METHOD_FORMAT ": %s in " METHOD_FORMAT " at %u\n", METHOD_NAME(code->method), why,
            METHOD_NAME(innermost->method), innermost->bci);
}
