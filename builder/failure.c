#include "builder/failure.h"

#include "proto/builder.pb-c.h"
#include "runtime/backtrace.h"
#include "runtime/exception.h"
#include "wire/message.h"
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void build_fail(const char *format, ...) {
    char reason[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof(reason), format, arguments);
    va_end(arguments);
    Wire__BuildResult result = WIRE__BUILD_RESULT__INIT;
    result.error = reason;
    _exit(message_write(STDOUT_FILENO, &result.base) ? 0 : 1);
}

void build_check(Thread *t, const char *what) {
    if (!t->exception) return;
    const char *name = object_class(t->exception)->name->text;
    throwable_print(stderr, exception_take(t));
    build_fail("%s threw %s", what, name);
}
