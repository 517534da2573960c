#include "layer/identity.h"

#include "base/options.h"
#include "compiler/compiler.h"
#include "jdk/boot_heap.h"
#include "layer/module_path.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *copy_text(Arena *arena, const char *text) { return arena_copy(arena, text, strlen(text) + 1); }

Wire__Jdk *identify_jdk(Arena *arena) {
    const char *facts = arena_format(arena, "%llx %s\n%s", (unsigned long long)compiler_cpu_features(),
                                     options.jdk_home, options.java_home);
    Wire__Jdk *jdk = ARENA_NEW(arena, Wire__Jdk);
    wire__jdk__init(jdk);
    jdk->home = copy_text(arena, options.jdk_home);
    jdk->java_home = copy_text(arena, options.java_home);
    jdk->key = copy_text(arena, key_of(facts, strlen(facts)).text);
    return jdk;
}

typedef VECTOR(char *) Texts;

static char *absolute_path(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    if (realpath(*path ? path : ".", resolved)) return copy_text(arena, resolved);
    return *path == '/' || !getcwd(resolved, sizeof(resolved)) ? copy_text(arena, path)
                                                               : arena_format(arena, "%s/%s", resolved, path);
}

// As jdk.internal.loader.ClassLoaders reads the property: an empty entry is the working directory.
static Texts class_path_entries(Arena *arena) {
    Texts entries = {0};
    const char *class_path = options_class_path();
    if (!class_path) return entries;
    char *rest = copy_text(arena, class_path);
    for (const char *entry; (entry = strsep(&rest, ":"));) VECTOR_PUSH(arena, &entries, absolute_path(arena, entry));
    return entries;
}

bool is_module_option(const char *property) { return text_starts_with(property, "jdk.module."); }

Wire__App *identify_application(Arena *arena, const Wire__Jdk *jdk) {
    if (options.launch_mode == LAUNCH_NOTHING) return NULL;
    Texts class_path = class_path_entries(arena);
    Texts module_options = {0};
    VECTOR_EACH (property, &options.properties) {
        if (is_module_option(property->name) && !text_starts_with(property->name, MODULE_PATH_PROPERTY))
            VECTOR_PUSH(arena, &module_options, arena_format(arena, "%s=%s", property->name, property->value));
    }
    const char *module_path = options_property(MODULE_PATH_PROPERTY);
    if (module_path) {
        const char *jars = module_path_jars(arena, module_path) ?: "";
        VECTOR_PUSH(arena, &module_options, arena_format(arena, MODULE_PATH_PROPERTY "=%s", jars));
        VECTOR_PUSH(arena, &module_options,
                    arena_format(arena, MODULE_STAMPS_PROPERTY "=%s", module_path_stamps(arena, jars).text));
    }
    bool is_file = options.launch_mode == LAUNCH_JAR || options.launch_mode == LAUNCH_SOURCE;
    Wire__App *application = ARENA_NEW(arena, Wire__App);
    wire__app__init(application);
    application->title = copy_text(arena, is_file ? basename(options.launch_target) : options.launch_target);
    application->n_class_path = class_path.count;
    application->class_path = class_path.items;
    application->n_module_options = module_options.count;
    application->module_options = module_options.items;
    application->launch_mode = options.launch_mode;
    application->launch_target = is_file ? "" : application->title;  // Every source file runs in the same compiler.
    application->key = copy_text(arena, application_key(jdk, application).text);
    return application;
}

Key application_key(const Wire__Jdk *jdk, const Wire__App *application) {
    Wire__App facts = *application;
    facts.key = jdk->key;
    facts.title = "";
    AUTO_FREE uint8_t *packed = checked_allocation(malloc(wire__app__get_packed_size(&facts)));
    return key_of(packed, wire__app__pack(&facts, packed));
}

static bool may_name_jdk_classes(const AssertionRule *rule) {
    static const char roots[][8] = {"java", "javax", "jdk", "sun", "com.sun"};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        if (text_starts_with(rule->name, roots[i]) || (*rule->name && text_starts_with(roots[i], rule->name)))
            return true;
    }
    return false;
}

const char *obstacle_to_layers(Arena *arena) {
    if (options.java_agents.count) return "an agent may change any class";
    bool asserts = options.system_assertions;
    VECTOR_EACH (rule, &options.assertion_rules) asserts |= rule->enabled && may_name_jdk_classes(rule);
    if (asserts) return "assertions are enabled in the JDK's classes";
    VECTOR_EACH (property, &options.properties) {
        if (text_starts_with(property->name, "jdk.module.patch.") && text_starts_with(property->value, "java.base="))
            return "java.base is patched";
        if (boot_heap_assumes_absent(property->name))
            return arena_format(arena, "the property %s is set", property->name);
    }
    return NULL;
}

const char *obstacle_to_application_layer(Arena *arena) {
    // Each changes where classes come from, or makes module resolution print.
    static const char prefixes[][32] = {"jdk.module.upgrade.path",  "jdk.module.patch.", "jdk.module.validation",
                                        "jdk.module.show",          "jdk.module.boot.",  "jdk.system.module.",
                                        "java.system.class.loader", "jdk.util.jar."};
    const char *module_path = options_property(MODULE_PATH_PROPERTY);
    if (module_path && !module_path_jars(arena, module_path)) return "the module path has more than jars";
    if (options.boot_class_path) return "the boot class path is extended";
    VECTOR_EACH (property, &options.properties) {
        for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
            if (text_starts_with(property->name, prefixes[i]))
                return arena_format(arena, "the property %s is set", property->name);
        }
    }
    return NULL;
}
