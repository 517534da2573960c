#include "diagnostics/agent.h"

#include "base/options.h"
#include "runtime/backtrace.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/loading.h"

static Class *load_agent(Thread *t) {
    Method *load = KNOWN_METHOD("jdk/internal/module/Modules", "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;");
    Ref name = string_new(t, "jdk.management.agent");
    if (name) call_static(t, load, name);
    return t->exception ? NULL : class_load(t, loader_builtin(LOADER_BOOT), SYMBOL("jdk/internal/agent/Agent"));
}

Value agent_call(Thread *t, const char *name, const char *descriptor, const char *text) {
    Class *agent = load_agent(t);
    Ref argument = agent && text ? string_new(t, text) : 0;
    if (!agent || t->exception) return NO_VALUE;
    Method *method = class_declared_method(agent, symbol_of(name), symbol_of(descriptor));
    if (method) return call_static(t, method, argument);
    exception_throw(t, "java/lang/NoSuchMethodError", "%s", name);
    return NO_VALUE;
}

bool agent_start_if_asked(Thread *t) {
    VECTOR_EACH (property, &options.properties) {
        if (!text_starts_with(property->name, "com.sun.management")) continue;
        agent_call(t, "startAgent", "()V", NULL);
        if (!t->exception) return true;
        throwable_print(stderr, exception_take(t));
        return false;
    }
    return true;
}
