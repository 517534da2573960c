// The targets are linked with --wrap for the functions that are named __wrap_ here.
#include "tests/fuzz/fuzz.h"
#include "wire/message.h"

#include <dirent.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <unistd.h>

#define WRAPPER(declaration, name) declaration __asm__("__wrap_" name)
#define ORIGINAL(declaration, name) declaration __asm__("__real_" name)

WRAPPER(_Noreturn void wrapped_exit(int status), "exit");
WRAPPER(_Noreturn void wrapped_quick_exit(int status), "_exit");
WRAPPER(int wrapped_open(const char *path, int flags, mode_t mode), "open");
WRAPPER(DIR *wrapped_opendir(const char *path), "opendir");
WRAPPER(int wrapped_rename(const char *from, const char *to), "rename");
ORIGINAL(int original_rename(const char *from, const char *to), "rename");
ORIGINAL(_Noreturn void original_exit(int status), "exit");
ORIGINAL(_Noreturn void original_quick_exit(int status), "_exit");
ORIGINAL(int original_open(const char *path, int flags, ...), "open");
ORIGINAL(DIR *original_opendir(const char *path), "opendir");

static jmp_buf refusal;
static _Thread_local bool is_trying;
static _Thread_local Bytes replacement;

bool fuzz_try(void (*action)(Bytes input), Bytes input) {
    if (setjmp(refusal)) return false;
    is_trying = true;
    action(input);
    is_trying = false;
    return true;
}

static void catch_refusal(int status) {
    if (!is_trying || status != 1) return;
    is_trying = false;
    longjmp(refusal, 1);
}

void wrapped_exit(int status) {
    catch_refusal(status);
    original_exit(status);
}

void wrapped_quick_exit(int status) {
    catch_refusal(status);
    original_quick_exit(status);
}

int fuzz_file(Bytes content) {
    int file = memfd_create("input", MFD_CLOEXEC);
    CHECK(file >= 0 && write_fully(file, content) && lseek(file, 0, SEEK_SET) == 0);
    return file;
}

void fuzz_replace_files(Bytes content) { replacement = content; }

int wrapped_open(const char *path, int flags, mode_t mode) {
    return replacement.data ? fuzz_file(replacement) : original_open(path, flags, mode);
}

DIR *wrapped_opendir(const char *path) { return replacement.data ? NULL : original_opendir(path); }

int wrapped_rename(const char *from, const char *to) { return replacement.data ? 0 : original_rename(from, to); }
