// Talks to the daemon as a job does, without a VM. Prints how it found each layer, and whether its report was queued.
//
//   mock_job JDK_HOME [app=NAME] [hints=TEXT] [padding=BYTES] [class-path=FILE] [stale=jdk|app] [key=KEY] [hello=]
//            [crashed=]
#include "wire/cache.h"
#include "wire/message.h"
#include "wire/notify.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static char **words;

static char *setting(const char *name, char *fallback) {
    size_t length = strlen(name);
    for (char **word = words; *word; word++)
        if (strncmp(*word, name, length) == 0 && (*word)[length] == '=') return *word + length + 1;
    return fallback;
}

static Wire__LayerUse try_layer(const char *kind, const char *key) {
    Wire__LayerUse use = WIRE__LAYER_USE__NOT_TRIED;
    AUTO_CLOSE int layer = layer_open(key, &use, NULL);
    if (layer >= 0 && strcmp(setting("stale", ""), kind) == 0) use = WIRE__LAYER_USE__STALE;
    printf("%s ", protobuf_c_enum_descriptor_get_value(&wire__layer_use__descriptor, use)->name);
    return use;
}

static bool send_report(Wire__Report report) {
    Wire__Miss miss = WIRE__MISS__INIT;
    miss.class_name = "mock.Missed";
    miss.reason = "not in a layer";
    Wire__Phase phase = WIRE__PHASE__INIT;
    phase.name = "boot";
    phase.nanoseconds = 1500000;
    report.misses = &(Wire__Miss *){&miss};
    report.phases = &(Wire__Phase *){&phase};
    report.n_misses = report.n_phases = 1;
    report.classes_loaded = 100;
    report.classes_cached = report.app_layer == WIRE__LAYER_USE__USED ? 99 : 0;
    AUTO_FREE char *hints = text_format("%s%*s", setting("hints", ""), atoi(setting("padding", "0")), "");
    report.hints = (ProtobufCBinaryData){strlen(hints), (uint8_t *)hints};
    return notify_report(&report);
}

int main(int argc, char **argv) {
    CHECK(argc >= 2);
    words = argv + 2;
    Key jdk_key = key_of(argv[1], strlen(argv[1]));
    Wire__Jdk jdk = WIRE__JDK__INIT;
    jdk.home = argv[1];
    jdk.key = jdk_key.text;
    Wire__Report report = WIRE__REPORT__INIT;
    report.jdk = &jdk;
    report.jdk_layer = try_layer("jdk", jdk.key);
    report.crashed = setting("crashed", NULL) != NULL;
    report.needs_jdk_layer = report.jdk_layer != WIRE__LAYER_USE__USED;

    Wire__App app = WIRE__APP__INIT;
    app.title = setting("app", "");
    AUTO_FREE char *identity = text_format("%s %s", jdk.key, app.title);
    Key app_key = key_of(identity, strlen(identity));
    app.key = setting("key", app_key.text);
    app.class_path = &(char *){setting("class-path", "/nowhere")};
    app.n_class_path = 1;
    if (*app.title) {
        report.app = &app;
        report.app_layer = try_layer("app", app_key.text);
    }

    Wire__Hello hello = WIRE__HELLO__INIT;
    hello.jdk = &jdk;
    hello.needs_jdk_layer = report.needs_jdk_layer;
    puts((setting("hello", NULL) ? notify_hello(&hello) : send_report(report)) ? "sent" : "lost");
    CHECK(waitpid(-1, NULL, WNOHANG | __WALL) < 0 && errno == ECHILD);
    return EXIT_SUCCESS;
}
